#pragma once

#include <span>
#include <vector>

#include "world/level.h"

// A convex shape is moved against a brush by pushing each of the brush's planes out by the shape's reach. That is
// exact only if the brush has every plane that could separate the two: its own sides, the shape's, and one for each
// pair of a brush edge and a shape edge. The extra ones are bevels.
namespace mapc {

struct CollisionSide {
  Plane plane;
  const Side* side;  ///< Null for a bevel.
};

/// Against a box. The first six are -x, +x, -y, +y, -z and +z, from which Source takes the brush's bounds.
std::vector<CollisionSide> collisionSides(const Brush& brush);

/// Against any shape, given those against a box.
std::vector<CollisionSide> collisionSides(const Brush& brush, const Polytope& shape, std::vector<CollisionSide> sides);

}  // namespace mapc
