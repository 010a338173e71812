#pragma once

#include "dungeon/brush.h"
#include "dungeon/layout.h"
#include "dungeon/thing.h"
#include "world/target.h"

namespace mapc::dungeon {

/// A whole level, before it is turned.
struct Dungeon {
  struct Detail {
    int depth = 0;
    std::vector<Brush> brushes;
  };

  Family family = Family::Source;
  double degrees = 0;
  Layout layout;
  std::vector<Entity::Pair> worldKeys = {};
  std::vector<Brush> world = {};
  std::vector<Detail> details = {};  ///< Each is a func_detail.
  std::vector<Thing> things = {};

  [[nodiscard]] std::vector<const Brush*> allBrushes() const;
};

/// The same options give the same level everywhere. Throws MapError where it would not fit the target.
Dungeon generate(const Options& options, const Target& target);

}  // namespace mapc::dungeon
