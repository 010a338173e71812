#pragma once

#include <cmath>

#include "geometry/vec.h"

namespace mapc::dungeon {

/// A rotation about the z axis. Its sine and cosine keep 30 bits, so that its products with whole coordinates are
/// exact: neither a maths library's last bit nor a fused multiply changes a level, and what was coplanar still is.
class Turn {
 public:
  explicit Turn(double degrees)
      : cosine_(shortened(std::cos(radians(degrees)))), sine_(shortened(std::sin(radians(degrees)))) {}

  [[nodiscard]] Vec3 of(const Vec3& v) const {
    return {cosine_ * v.x() - sine_ * v.y(), sine_ * v.x() + cosine_ * v.y(), v.z()};
  }
  [[nodiscard]] Vec3 of(const Eigen::Vector3i& point) const { return of(Vec3(point.cast<double>())); }
  /// How much further along an axis a square then reaches.
  [[nodiscard]] double widening() const { return std::abs(cosine_) + std::abs(sine_); }

 private:
  static double shortened(double value) { return std::round(value * 0x1p30) * 0x1p-30; }

  double cosine_;
  double sine_;
};

}  // namespace mapc::dungeon
