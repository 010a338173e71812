#include "classic_flow.h"

#include "pvs/sight_chain.h"
#include "world/tree.h"

namespace mapc::test {
namespace {

struct Walk {
  const PortalGraph& graph;
  BitMatrix::Row seen;

  void enter(int cluster, const PortalSight& lines) const {
    setBit(seen, cluster);
    for (const Portal& portal : graph.portals) {
      for (const int side : {kFront, kBack}) {
        if (portal.cells[1 - side] != cluster) continue;
        const Plane plane = side == kFront ? portal.plane : portal.plane.flipped();
        if (const std::optional<PortalSight> onward = lines.through(portal.winding, plane))
          enter(portal.cells[side], *onward);
      }
    }
  }
};

}  // namespace

BitMatrix classicFlow(const PortalGraph& graph) {
  BitMatrix seen(graph.clusterCount, graph.clusterCount);
  for (int cluster = 0; cluster < graph.clusterCount; ++cluster) setBit(seen[cluster], cluster);
  for (const Portal& portal : graph.portals) {
    for (const int side : {kFront, kBack}) {
      const Plane plane = side == kFront ? portal.plane : portal.plane.flipped();
      Walk{graph, seen[portal.cells[1 - side]]}.enter(portal.cells[side], {portal.winding, plane, {}, plane});
    }
  }
  return seen;
}

}  // namespace mapc::test
