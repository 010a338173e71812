#include "pvs/flow_graph.h"

#include <algorithm>
#include <numbers>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// The edge that most of the outline is parallel or square to, so that extents fit the portal as well as they can.
Vec3 mainDirection(const Winding& winding) {
  Vec3 best = Vec3::UnitX();
  double most = -1;
  for (size_t i = 0; i < winding.size(); ++i) {
    const Vec3 along = (winding[(i + 1) % winding.size()] - winding[i]).normalized();
    double aligned = 0;
    for (size_t j = 0; j < winding.size(); ++j) {
      const Vec3 edge = winding[(j + 1) % winding.size()] - winding[j];
      const double cosine = std::abs(edge.normalized().dot(along));
      if (cosine > 0.9999 || cosine < 0.01) aligned += edge.norm();
    }
    if (aligned > most) std::tie(most, best) = std::pair(aligned, along);
  }
  return best;
}

/// Removes edges by extending their neighbours, each time the one that adds least area.
Winding withFewCorners(Winding winding, const Vec3& normal) {
  while (winding.size() > kPolygonCorners) {
    const auto at = [&](size_t i) -> Vec3& { return winding[i % winding.size()]; };
    size_t best = 0;
    Vec3 bestCorner = at(1);
    double least = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < winding.size(); ++i) {
      const Vec3 before = at(i + 1) - at(i);
      const Vec3 edge = at(i + 2) - at(i + 1);
      const Vec3 after = at(i + 3) - at(i + 2);
      const double turn = before.cross(after).dot(normal);
      if (turn <= 0) continue;
      const Vec3 extension = before * edge.cross(after).dot(normal) / turn;
      if (const double added = extension.cross(edge).norm(); added < least) {
        least = added;
        best = i;
        bestCorner = at(i + 1) + extension;
      }
    }
    at(best + 1) = bestCorner;
    winding.erase(winding.begin() + static_cast<std::ptrdiff_t>((best + 2) % winding.size()));
  }
  return winding;
}

FlowPortal flowPortalOf(const Portal& portal) {
  const Vec3 origin = centre(portal.winding);
  const Vec3 u = mainDirection(portal.winding);
  const Vec3 v = portal.plane.normal.cross(u);
  FlowPortal flow{{},
                  {},
                  {portal.plane.normal.cast<float>(), static_cast<float>(portal.plane.dist)},
                  origin.cast<float>(),
                  u.cast<float>(),
                  v.cast<float>()};
  const Directions& directions = extentDirections();
  for (size_t i = 0; i < kDirections; ++i) {
    const Vec3 direction = directions.x[i] * u + directions.y[i] * v;
    flow.whole.reach[i] =
        static_cast<float>(distancesTo(Plane::through(flow.origin.cast<double>(), direction), portal.winding).second);
  }
  const Winding corners = withFewCorners(portal.winding, portal.plane.normal);
  flow.polygon.count = countOf(corners);
  for (size_t i = 0; i < kPolygonCorners; ++i) {
    const Vec3f corner = corners[std::min(i, corners.size() - 1)].cast<float>();
    flow.polygon.x[i] = corner.x();
    flow.polygon.y[i] = corner.y();
    flow.polygon.z[i] = corner.z();
  }
  return flow;
}

}  // namespace

const Directions& extentDirections() {
  static const Directions kEvenlySpaced = [] {
    Directions directions{};
    for (int i = 0; i < kDirections; ++i) {
      const double angle = 2 * std::numbers::pi * i / kDirections;
      directions.x[i] = static_cast<float>(std::cos(angle));
      directions.y[i] = static_cast<float>(std::sin(angle));
    }
    return directions;
  }();
  return kEvenlySpaced;
}

FlowGraph::FlowGraph(const PortalGraph& graph) : exitRuns_(graph.clusterCount) {
  for (const Portal& portal : graph.portals) {
    portals_.push_back(flowPortalOf(portal));
    for (const int cluster : portal.cells) {
      exits_.push_back({countOf(targets_), cluster});
      targets_.push_back(cluster);
    }
  }
  std::ranges::stable_sort(exits_, {}, [&](Passage exit) { return clusterBehind(exit); });
  for (int i = 0; i < countOf(exits_); ++i) {
    Range& run = exitRuns_[clusterBehind(exits_[i])];
    if (run.count++ == 0) run.first = i;
  }
}

}  // namespace mapc
