#include "bsptree/plane_tally.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bsptree/plane_tally.cpp"  // NOLINT
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using PlaneLanes = hn::CappedTag<float, 16>;
using PerPlane = hn::Vec<PlaneLanes>;
constexpr float kFar = 1e30F;

HWY_INLINE PerPlane distancesOf(const TallyPoint& point, const PlaneTally& tally, size_t first) {
  const PlaneLanes d;
  PerPlane sum = hn::Neg(hn::Load(d, &tally.dist[first]));
  for (size_t axis = 0; axis < 3; ++axis)
    sum = hn::Add(sum, hn::Mul(hn::Load(d, &tally.normal[axis][first]), hn::Set(d, point[axis])));
  return sum;
}

HWY_INLINE void countPolygons(PlaneTally& tally, size_t first, std::span<const CornerGroup> polygons, float margin) {
  const PlaneLanes d;
  PerPlane inFront = hn::Zero(d);
  PerPlane behind = inFront;
  PerPlane cut = inFront;
  PerPlane least = hn::Set(d, kFar);
  PerPlane greatest = hn::Set(d, -kFar);
  for (const CornerGroup& group : polygons) {
    for (const TallyPoint& corner : group.corners) {
      const PerPlane distance = distancesOf(corner, tally, first);
      least = hn::Min(least, distance);
      greatest = hn::Max(greatest, distance);
    }
    // By arithmetic, since where a polygon ends cannot be predicted.
    const PerPlane ends = hn::Set(d, static_cast<float>(group.isLast));
    const PerPlane isAhead = hn::IfThenElseZero(hn::Gt(greatest, hn::Set(d, margin)), ends);
    const PerPlane isBehind = hn::IfThenElseZero(hn::Lt(least, hn::Set(d, -margin)), ends);
    inFront = hn::Add(inFront, isAhead);
    behind = hn::Add(behind, isBehind);
    cut = hn::Add(cut, hn::Min(isAhead, isBehind));
    least = hn::Add(least, hn::Mul(ends, hn::Set(d, kFar)));
    greatest = hn::Sub(greatest, hn::Mul(ends, hn::Set(d, kFar)));
  }
  hn::Store(inFront, d, &tally.inFront[first]);
  hn::Store(behind, d, &tally.behind[first]);
  hn::Store(cut, d, &tally.cut[first]);
}

/// Of the box round the parts of the edges that are on the side which `sign` names.
HWY_INLINE PerPlane squaredLengthOf(std::span<const std::array<TallyPoint, 2>> edges, const PlaneTally& tally,
                                    size_t first, float sign) {
  const PlaneLanes d;
  PerPlane lowX = hn::Set(d, kFar);
  PerPlane lowY = lowX;
  PerPlane lowZ = lowX;
  PerPlane highX = hn::Neg(lowX);
  PerPlane highY = highX;
  PerPlane highZ = highX;
  for (const std::array<TallyPoint, 2>& edge : edges) {
    const PerPlane start = hn::Mul(distancesOf(edge[0], tally, first), hn::Set(d, sign));
    const PerPlane end = hn::Mul(distancesOf(edge[1], tally, first), hn::Set(d, sign));
    const auto counts = hn::Gt(hn::Max(start, end), hn::Zero(d));
    const PerPlane share = hn::Div(start, hn::Sub(start, end));
    const PerPlane from = hn::IfThenZeroElse(hn::Gt(start, hn::Zero(d)), share);
    const PerPlane to = hn::IfThenElse(hn::Gt(end, hn::Zero(d)), hn::Set(d, 1), share);
    for (size_t axis = 0; axis < 3; ++axis) {
      PerPlane& low = axis == 0 ? lowX : axis == 1 ? lowY : lowZ;
      PerPlane& high = axis == 0 ? highX : axis == 1 ? highY : highZ;
      const PerPlane way = hn::Set(d, edge[1][axis] - edge[0][axis]);
      const PerPlane a = hn::Add(hn::Set(d, edge[0][axis]), hn::Mul(from, way));
      const PerPlane b = hn::Add(hn::Set(d, edge[0][axis]), hn::Mul(to, way));
      low = hn::IfThenElse(counts, hn::Min(low, hn::Min(a, b)), low);
      high = hn::IfThenElse(counts, hn::Max(high, hn::Max(a, b)), high);
    }
  }
  const PerPlane x = hn::ZeroIfNegative(hn::Sub(highX, lowX));
  const PerPlane y = hn::ZeroIfNegative(hn::Sub(highY, lowY));
  const PerPlane z = hn::ZeroIfNegative(hn::Sub(highZ, lowZ));
  return hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
}

void tallyInLanes(PlaneTally& tally, std::span<const CornerGroup> polygons, float margin,
                  std::span<const std::array<TallyPoint, 2>> edges) {
  const PlaneLanes d;
  for (size_t first = 0; first < static_cast<size_t>(tally.count); first += hn::Lanes(d)) {
    countPolygons(tally, first, polygons, margin);
    hn::Store(squaredLengthOf(edges, tally, first, 1), d, &tally.squaredLength[0][first]);
    hn::Store(squaredLengthOf(edges, tally, first, -1), d, &tally.squaredLength[1][first]);
  }
}

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapc {

HWY_EXPORT(tallyInLanes);

void tallyPlanes(PlaneTally& tally, std::span<const CornerGroup> polygons, float margin,
                 std::span<const std::array<TallyPoint, 2>> edges) {
  HWY_DYNAMIC_DISPATCH(tallyInLanes)(tally, polygons, margin, edges);
}

}  // namespace mapc
#endif
