#pragma once

#include <cmath>
#include <numbers>

#include "geometry/plane.h"

namespace mapc {

/// Point `index` of `count` that lie evenly within an angle, in radians, of +z.
inline Vec3 spiralPoint(int index, int count, double angle) {
  const double z = 1 - (1 - std::cos(angle)) * (index + 0.5) / count;
  const double turn = 2 * std::numbers::pi * std::numbers::phi * index;
  return {std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn), z};
}

}  // namespace mapc
