#pragma once

#include "geometry/vec.h"

// A level is laid out on square cells. Each room and corridor keeps its walls inside its own cells, so no two brushes
// overlap, and a corridor that passes a room can never graze it. Until the level is turned, all is in whole numbers.
namespace mapc::dungeon {

using Cell = Eigen::Vector2i;
using Rect = Eigen::AlignedBox2i;  ///< Of cells, from min() up to but without max().
using Point = Eigen::Vector3i;
using Box = Eigen::AlignedBox3i;

inline constexpr int kWall = 16;      ///< The thickness of floors and ceilings too.
inline constexpr int kPassage = 128;  ///< The width and height of corridors and doorways.
inline constexpr int kCell = kPassage + 2 * kWall;
inline constexpr int kStorey = 384;  ///< From one floor to the next.

inline Point middleOf(const Cell& cell, int z) {
  return {cell.x() * kCell + kCell / 2, cell.y() * kCell + kCell / 2, z};
}

/// The box with other ends along one axis.
inline Box spanning(Box box, int axis, int from, int to) {
  box.min()[axis] = std::min(from, to);
  box.max()[axis] = std::max(from, to);
  return box;
}

inline std::vector<Cell> cellsOf(const Rect& rect) {
  std::vector<Cell> cells;
  for (int y = rect.min().y(); y < rect.max().y(); ++y) {
    for (int x = rect.min().x(); x < rect.max().x(); ++x) cells.emplace_back(x, y);
  }
  return cells;
}

}  // namespace mapc::dungeon
