#include "portals/opening.h"

#include <algorithm>
#include <map>

#include "geometry/bounds_tree.h"
#include "geometry/edges.h"
#include "geometry/tolerances.h"
#include "support/disjoint_sets.h"
#include "support/indices.h"

namespace mapc {
namespace {

/// Whether a point is in a pane, and clear of its edges, which may be those of a wall.
bool holds(const Portal& pane, const Vec3& point) {
  return distanceBeyondEdges(pane.winding, areaVector(pane.winding).normalized(), point) <= -kContactDistance &&
         std::abs(pane.plane.distanceTo(point)) < kOnPlane;
}

void measure(Opening& opening) {
  Vec3 middle = Vec3::Zero();
  for (const Portal& pane : opening.panes) {
    opening.area += area(pane.winding);
    opening.bounds.extend(boundsOf(pane.winding));
    for (size_t i = 2; i < pane.winding.size(); ++i) {
      const Winding triangle{pane.winding[0], pane.winding[i - 1], pane.winding[i]};
      middle += area(triangle) * centre(triangle);
    }
  }
  middle /= opening.area;
  const auto nearTheMiddle = [&](const Portal& pane) {
    for (const double share : {0.0, 1.0 / 32, 1.0 / 8, 1.0 / 2}) {
      Vec3 point = middle + share * (centre(pane.winding) - middle);
      if (holds(pane, point)) return point;
    }
    return centre(pane.winding);
  };
  const auto nearest = std::ranges::min_element(
      opening.panes, {}, [&](const Portal& pane) { return (nearTheMiddle(pane) - middle).squaredNorm(); });
  opening.place = nearTheMiddle(*nearest);
  opening.paneAtPlace = static_cast<int>(nearest - opening.panes.begin());
}

}  // namespace

Vec3 Opening::facing() const {
  Vec3 sum = Vec3::Zero();
  for (const Portal& pane : panes) sum += mapc::area(pane.winding) * pane.plane.normal;
  return sum / area;
}

std::array<double, 2> Opening::size() const {
  const auto extentAlong = [&](const Vec3& way) {
    Eigen::AlignedBox1d extent;
    for (const Portal& pane : panes) {
      for (const Vec3& point : pane.winding) extent.extend(Eigen::Matrix<double, 1, 1>(way.dot(point)));
    }
    return extent.volume();
  };
  const Portal& largest = panes.front();
  std::array best{kWorldExtent, kWorldExtent};
  for (size_t edge = 0; edge < largest.winding.size(); ++edge) {
    const Vec3 across = edgePlane(largest.winding, edge, largest.plane.normal).normal;
    const double first = extentAlong(across);
    const double second = extentAlong(across.cross(largest.plane.normal));
    if (first * second < best[0] * best[1]) best = {std::max(first, second), std::min(first, second)};
  }
  return best;
}

std::vector<Opening> groupIntoOpenings(std::vector<Portal> panes) {
  std::ranges::stable_sort(panes, std::greater(), [](const Portal& pane) { return area(pane.winding); });
  std::vector<Bounds> boxes;
  for (const Portal& pane : panes) boxes.push_back(grown(boundsOf(pane.winding), kNarrowestOpening));
  const BoundsTree near(boxes);
  DisjointSets sets(panes.size());
  for (int pane = 0; pane < countOf(panes); ++pane)
    near.forEachTouching(boxes[pane], [&](int other) { sets.join(pane, other); });

  std::map<int, Opening> groups;
  for (int pane = 0; pane < countOf(panes); ++pane) groups[sets.find(pane)].panes.push_back(std::move(panes[pane]));
  std::vector<Opening> openings;
  for (auto& [first, opening] : groups) measure(openings.emplace_back(std::move(opening)));
  std::ranges::stable_sort(openings, std::greater(), &Opening::area);
  return openings;
}

}  // namespace mapc
