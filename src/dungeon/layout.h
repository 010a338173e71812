#pragma once

#include "dungeon/lattice.h"
#include "dungeon/options.h"

namespace mapc::dungeon {

/// A gap in a wall, kPassage wide and high. The space beyond has its twin.
struct Doorway {
  Cell cell;
  int axis = 0;  ///< That the wall faces along.
  int end = 0;   ///< 0 for the wall at the lower end of that axis, 1 for the other.
  int z = 0;     ///< Of its sill.
};

/// A box of air with brushes of its own all round it.
struct Space {
  enum class Kind { Room, Corridor, Stairs };

  Kind kind = Kind::Room;
  Rect cells;
  int depth = 0;  ///< Its floor, from 0 at the top. Stairs belong to the floor that they lead down from.
  int level = 0;  ///< The height that is walked at; of stairs, at their foot.
  int top = 0;
  std::vector<Doorway> doorways = {};  ///< In order along each wall. Of stairs, the head and then the foot.
  bool isOpenToSky = false;
  bool hasTerrain = false;

  /// Terrain lies in a pit, whose floor seals the level.
  [[nodiscard]] Box air() const;
  [[nodiscard]] Box gapOf(const Doorway& doorway) const;
};

struct Layout {
  int floors = 0;
  Rect area;  ///< That all floors lie in.
  std::vector<Space> spaces;
  int firstRoom = 0;  ///< In `spaces`: where the way through starts, at the top,
  int lastRoom = 0;   ///< and where it ends, at the bottom.
};

/// Rooms, corridors and stairs, centred on the origin and within `reach` of it along each axis once they are turned.
/// It takes as many floors as that needs. Nothing where no number will do.
std::optional<Layout> layOut(const Options& options, double reach);

}  // namespace mapc::dungeon
