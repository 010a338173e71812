#include "classic_flow.h"

#include "world/tree.h"

namespace mapc::test {
namespace {

constexpr double kGrazing = 0.05;

/// Keeps the part in front of the plane, unless that only grazes it.
void keepClearOf(Winding& winding, const Plane& plane) {
  if (distancesTo(plane, winding).second <= kGrazing) winding.clear();
  keepBehind(winding, plane.flipped());
}

/// Cuts `target` by each plane through an edge of `a` and a corner of `b` that has the two on opposite sides.
void cutBySeparators(const Winding& a, const Winding& b, bool keepSideOfB, Winding& target) {
  for (size_t i = 0; i < a.size(); ++i) {
    for (const Vec3& corner : b) {
      const Vec3 normal = (a[(i + 1) % a.size()] - a[i]).cross(corner - a[i]);
      if (normal.norm() < 1e-3) continue;
      for (const Plane& plane :
           {Plane::through(corner, normal.normalized()), Plane::through(corner, -normal.normalized())}) {
        const auto [leastA, greatestA] = distancesTo(plane, a);
        const auto [leastB, greatestB] = distancesTo(plane, b);
        if (greatestA < 1e-4 && leastB > -1e-4 && leastA < -kGrazing && greatestB > kGrazing)
          keepClearOf(target, keepSideOfB ? plane : plane.flipped());
      }
    }
  }
}

void cutToSight(const Winding& from, const Winding& through, Winding& target) {
  cutBySeparators(from, through, true, target);
  cutBySeparators(through, from, false, target);
}

struct Walk {
  const PortalGraph& graph;
  Plane sourcePlane;
  BitMatrix::Row seen;

  /// `pass` is empty in the first cluster, all of which the source sees.
  void enter(int cluster, const Winding& source, const Winding& pass, const Plane& passPlane) const {
    setBit(seen, cluster);
    for (const Portal& portal : graph.portals) {
      for (const int side : {kFront, kBack}) {
        if (portal.cells[1 - side] != cluster) continue;
        const Plane plane = side == kFront ? portal.plane : portal.plane.flipped();
        Winding target = portal.winding;
        Winding narrowed = source;
        keepClearOf(target, sourcePlane);
        keepClearOf(target, passPlane);
        keepClearOf(narrowed, plane.flipped());
        if (!pass.empty() && !narrowed.empty()) cutToSight(narrowed, pass, target);
        if (!pass.empty() && !target.empty()) cutToSight(target, pass, narrowed);
        if (!target.empty() && !narrowed.empty()) enter(portal.cells[side], narrowed, target, plane);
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
      Walk{graph, plane, seen[portal.cells[1 - side]]}.enter(portal.cells[side], portal.winding, {}, plane);
    }
  }
  return seen;
}

}  // namespace mapc::test
