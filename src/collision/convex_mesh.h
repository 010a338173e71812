#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/polytope.h"

namespace mapc {

/// A closed convex surface of triangles, counter-clockwise from outside. Empty where there is no volume.
struct ConvexMesh {
  std::vector<Vec3> points;
  std::vector<std::array<int, 3>> triangles;
  /// For edge e of triangle t, which starts at the triangle's corner e, the edge 3t' + e' that runs back along it.
  std::vector<int> twins;

  /// The triangle's normal, scaled by twice its area.
  [[nodiscard]] Vec3 crossOf(size_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return (points[b] - points[a]).cross(points[c] - points[a]);
  }
};

ConvexMesh meshOf(const Polytope& solid);
ConvexMesh hullOf(std::span<const Vec3> points);

/// Of solids of even density.
struct MassProperties {
  double volume = 0;
  double area = 0;
  Vec3 centre = Vec3::Zero();
  Vec3 secondMoments = Vec3::Zero();  ///< The mean square of each coordinate about the centre.
};

MassProperties massPropertiesOf(std::span<const ConvexMesh* const> meshes);

}  // namespace mapc
