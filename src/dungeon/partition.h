#pragma once

#include <array>

#include "dungeon/dice.h"
#include "dungeon/lattice.h"

namespace mapc::dungeon {

struct Partition {
  struct Split {
    Rect area;
    int axis = 0;
    int at = 0;
    std::array<int, 2> joined{};  ///< A room from each half, for a corridor to run between.
  };

  std::vector<Rect> rooms;  ///< At least two cells each way, and no two touch.
  std::vector<Split> splits;
};

/// Splits the area until each part has one room. There must be a square of three by three cells for each.
Partition partition(const Rect& area, int rooms, Dice& dice);

/// Of some rooms, the position of the first that is nearest to a cell.
int nearestRoom(std::span<const Rect> rooms, const Cell& cell);

}  // namespace mapc::dungeon
