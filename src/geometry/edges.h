#pragma once

#include <algorithm>
#include <limits>

#include "geometry/winding.h"

namespace mapc {

/// How far a point is beyond the edge that it is farthest beyond, seen along the winding's normal. Negative inside.
inline double distanceBeyondEdges(const Winding& winding, const Vec3& normal, const Vec3& point) {
  double farthest = -std::numeric_limits<double>::infinity();
  for (size_t edge = 0; edge < winding.size(); ++edge)
    farthest = std::max(farthest, edgePlane(winding, edge, normal).distanceTo(point));
  return farthest;
}

}  // namespace mapc
