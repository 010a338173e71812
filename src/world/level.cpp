#include "world/level.h"

#include <algorithm>

namespace mapc {

bool Brush::contains(const Vec3& point, double margin) const {
  // The box keeps the margin from reaching far beyond a sharp corner.
  return grown(bounds, margin).contains(point) &&
         std::ranges::all_of(sides, [&](const Side& side) { return side.plane.distanceTo(point) <= margin; });
}

Polytope Brush::polytope() const {
  std::vector<Polytope::Facet> facets;
  facets.reserve(sides.size());
  for (const Side& side : sides) facets.push_back({side.plane, side.winding});
  return Polytope(std::move(facets));
}

}  // namespace mapc
