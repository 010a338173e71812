#pragma once

#include <optional>
#include <vector>

#include "world/bit_matrix.h"
#include "world/portal_graph.h"

// How sight gets from one cluster to another, a pair at a time. Slow beside the beams, but exact.
namespace mapc {

/// The lines from one portal through a chain of others, as the textbook flow bounds them. Planes face the way of sight.
struct PortalSight {
  Winding source;
  Plane sourcePlane;
  Winding pass;  ///< The part of the last portal that they reach. Empty where that is the source.
  Plane passPlane;

  /// Those of them that also pass the next portal, if any.
  [[nodiscard]] std::optional<PortalSight> through(Winding next, const Plane& plane) const;
};

struct SightChain {
  enum class Kind {
    Straight,   ///< The line between the two points passes the portals.
    Sightline,  ///< The line between `ends`, in the same clusters, does.
    Sliver,     ///< Some lines do, too few to pick one.
    Route,      ///< No line passes any chain. This is a way to walk.
    Undecided,  ///< The same, but the search for a line was cut short.
    None,       ///< No portals join the clusters.
  };

  Kind kind;
  std::vector<int> portals = {};
  std::array<Vec3, 2> ends = {Vec3::Zero(), Vec3::Zero()};
};

/// `points` are in the two `clusters`. Lines are looked for only through the clusters that are set in `allowed`.
SightChain findSightChain(const PortalGraph& graph, const std::array<int, 2>& clusters,
                          const std::array<Vec3, 2>& points, const std::vector<bool>& allowed);

}  // namespace mapc
