#pragma once

#include <array>
#include <vector>

#include "geometry/winding.h"

namespace mapc {

/// An opening between two convex cells.
struct Portal {
  Plane plane;
  Winding winding;
  std::array<int, 2> cells;  ///< In front of the plane and behind it.
};

/// Portals whose cells are clusters: all that visibility needs to know of a map.
struct PortalGraph {
  int clusterCount = 0;
  std::vector<Portal> portals;
};

}  // namespace mapc
