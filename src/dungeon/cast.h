#pragma once

#include "world/entity.h"
#include "world/target.h"

namespace mapc::dungeon {

/// A class of entity, and the keys that it needs. One without a name stands for what a game does not have.
struct Part {
  std::string_view className = {};
  std::vector<Entity::Pair> keys = {};
  std::vector<Entity::Pair> outputs = {};
};

/// What one game calls the things in a dungeon.
struct Cast {
  Part start = {"info_player_start"};
  Part companion = {};              ///< Further starts beside the first.
  std::vector<Part> teams = {};     ///< None, or the starts of two teams, which take the place of the others.
  Part duellist = {};               ///< Starts that are spread over the level.
  std::vector<Part> kit = {};       ///< Up to three things in the first room.
  std::vector<Part> monsters = {};  ///< From the weakest.
  Part potion = {};
  Part ammunition = {};
  Part prize = {};  ///< In the last room.
  std::vector<Part> logic = {};
  int playerOrigin = 0;   ///< Its height above the feet.
  int monsterOrigin = 0;  ///< The same.
};

Cast castOf(const Target& target);

}  // namespace mapc::dungeon
