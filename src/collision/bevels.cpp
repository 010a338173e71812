#include "collision/bevels.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// Planes this nearly parallel part by under 0.1 units across a player's box.
constexpr double kSameDirection = 0.999999;

/// Whether a plane does the work of a bevel on `edge`, if that has any. Along a long edge even the least angle opens a
/// gap.
bool hasDirection(const std::vector<CollisionSide>& sides, const Vec3& normal, std::span<const Vec3> edge = {}) {
  return std::ranges::any_of(sides, [&](const CollisionSide& side) {
    return side.plane.normal.dot(normal) > kSameDirection && distancesTo(side.plane, edge).first >= -kContactDistance;
  });
}

std::vector<Vec3> cornersOf(const Brush& brush) {
  std::vector<Vec3> corners;
  corners.reserve(6 * brush.sides.size());
  for (const Side& side : brush.sides) corners.insert(corners.end(), side.winding.begin(), side.winding.end());
  return corners;
}

void addEdgeBevels(const Brush& brush, std::span<const Vec3> shapeEdges, std::vector<CollisionSide>& sides) {
  const std::vector<Vec3> corners = cornersOf(brush);
  for (const Side& side : brush.sides) {
    for (size_t i = 0; i < side.winding.size(); ++i) {
      const std::array ends{side.winding[i], side.winding[(i + 1) % side.winding.size()]};
      const Vec3 edge = ends[1] - ends[0];
      if (edge.norm() < kNarrowestOpening) continue;
      // The side across this edge runs along it the other way, and so tries the opposite normals.
      const Vec3 along = edge.normalized();
      for (const Vec3& other : shapeEdges) {
        const Vec3 across = along.cross(other);
        // Every axial plane is there already.
        if (across.squaredNorm() < 1e-6 || (across.array() == 0).count() == 2) continue;
        const Vec3 normal = across.normalized();
        const Vec3& beyond = side.winding[(i + 2) % side.winding.size()];
        if (normal.dot(beyond - side.winding[i]) > kCollinearDistance || hasDirection(sides, normal, ends)) continue;
        const double support = distancesTo({normal, 0}, corners).second;
        if (support - normal.dot(side.winding[i]) <= kCollinearDistance) sides.push_back({{normal, support}, nullptr});
      }
    }
  }
}

}  // namespace

std::vector<CollisionSide> collisionSides(const Brush& brush) {
  std::vector<CollisionSide> sides;
  sides.reserve(brush.sides.size() + 6);
  for (int axis = 0; axis < 3; ++axis) {
    sides.push_back({Plane{Vec3::Unit(axis), brush.bounds.min()[axis]}.flipped(), nullptr});
    sides.push_back({Plane{Vec3::Unit(axis), brush.bounds.max()[axis]}, nullptr});
  }
  for (const Side& side : brush.sides) {
    if (side.plane.isAxial()) {
      sides[2 * side.plane.dominantAxis() + (side.plane.isCanonical() ? 1 : 0)] = {side.plane, &side};
    } else {
      sides.push_back({side.plane, &side});
    }
  }
  if (sides.size() > 6) addEdgeBevels(brush, std::array<Vec3, 3>{Vec3::UnitX(), Vec3::UnitY(), Vec3::UnitZ()}, sides);
  return sides;
}

std::vector<CollisionSide> collisionSides(const Brush& brush, const Polytope& shape, std::vector<CollisionSide> sides) {
  if (std::ranges::all_of(shape.facets(), [](const Polytope::Facet& facet) { return facet.plane.isAxial(); }))
    return sides;
  const std::vector<Vec3> corners = cornersOf(brush);
  std::vector<Vec3> edges;
  for (const auto& [plane, winding] : shape.facets()) {
    const Vec3 normal = plane.flipped().normal;
    if (!hasDirection(sides, normal)) sides.push_back({{normal, distancesTo({normal, 0}, corners).second}, nullptr});
    for (size_t i = 0; i < winding.size(); ++i)
      edges.push_back((winding[(i + 1) % winding.size()] - winding[i]).normalized());
  }
  addEdgeBevels(brush, edges, sides);
  return sides;
}

}  // namespace mapc
