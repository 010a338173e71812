#pragma once

#include <string>

#include "dungeon/dungeon.h"
#include "dungeon/turn.h"

namespace mapc::dungeon {

/// What both file formats write alike: the level's points, directions and keys, once it is turned.
class Notation {
 public:
  struct Side {
    std::array<std::string, 3> corners;
    std::array<std::string, 2> textureAxes;
  };

  explicit Notation(const Dungeon& dungeon) : family_(dungeon.family), degrees_(dungeon.degrees), turn_(degrees_) {}

  [[nodiscard]] std::string of(const Point& point) const;
  [[nodiscard]] Side of(const Brush& brush, int side) const;
  [[nodiscard]] std::vector<Entity::Pair> keysOf(const Thing& thing) const;

 private:
  Family family_;
  double degrees_;
  Turn turn_;
};

}  // namespace mapc::dungeon
