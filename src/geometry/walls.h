#pragma once

#include <vector>

#include "geometry/winding.h"

namespace mapc {

/// The space behind some planes. The axial ones, which most are, are kept as a box, and so cost nothing to cut by.
struct Walls {
  Bounds box{Vec3::Constant(-kWorldExtent), Vec3::Constant(kWorldExtent)};
  std::vector<Plane> slanted = {};

  void add(const Plane& plane) {
    const int axis = plane.dominantAxis();
    if (!plane.isAxial()) {
      slanted.push_back(plane);
    } else if (plane.normal[axis] > 0) {
      box.max()[axis] = std::min(box.max()[axis], plane.dist / plane.normal[axis]);
    } else {
      box.min()[axis] = std::max(box.min()[axis], plane.dist / plane.normal[axis] + 0.0);
    }
  }

  /// The part of a plane that is in the space, or on its surface.
  [[nodiscard]] Winding section(const Plane& plane) const {
    Winding winding = sectionOf(box, plane);
    // In a tree the last walls cut the most, which leaves the others nothing to do.
    for (auto wall = slanted.rbegin(); wall != slanted.rend() && !winding.empty(); ++wall) keepBehind(winding, *wall);
    return winding;
  }
};

}  // namespace mapc
