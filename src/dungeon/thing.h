#pragma once

#include <string_view>

#include "dungeon/lattice.h"
#include "world/entity.h"

namespace mapc::dungeon {

/// An entity without brushes, before the level is turned.
struct Thing {
  enum class Role { Start, Monster, Potion, Supply, Light, Logic };

  Role role = Role::Logic;
  std::string_view className;
  int depth = 0;
  Point origin;
  std::optional<int> yaw = {};
  std::vector<Entity::Pair> keys = {};
  std::vector<Entity::Pair> outputs = {};
};

}  // namespace mapc::dungeon
