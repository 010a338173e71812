#pragma once

#include <array>

#include "dungeon/lattice.h"

namespace mapc::dungeon {

enum class Surface { Wall, Floor, Ceiling, Trim, Timber, Earth, Sky, Hidden };
inline constexpr int kSurfaces = 8;

/// A convex brush between two polygons whose corners are joined in order.
struct Brush {
  static constexpr int kPower = 3;

  std::vector<Point> base;
  std::vector<Point> cap;
  Surface surface = Surface::Wall;
  /// Not empty where the top of a box is a displacement: its vertices' heights, in rows along x from the south.
  std::vector<int> lifts = {};

  static Brush ofBox(const Box& box, Surface surface);
  static Brush swept(std::vector<Point> outline, const Point& sweep, Surface surface);

  [[nodiscard]] int sideCount() const { return static_cast<int>(base.size()) + 2; }
  /// Three corners of a side, clockwise from outside. The cap is side 0.
  [[nodiscard]] std::array<Point, 3> cornersOf(int side) const;
  [[nodiscard]] Box bounds() const;
};

/// Outward, where the corners are clockwise from outside.
Vec3 normalOf(const std::array<Point, 3>& corners);

}  // namespace mapc::dungeon
