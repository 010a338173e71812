// The geometry of one step of portal flow, compiled once for each vector instruction set.
// Highway includes this file repeatedly, and toggles HWY_TARGET_TOGGLE in between.
#if defined(MAPC_BEAM_GEOMETRY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MAPC_BEAM_GEOMETRY_INL_H
#undef MAPC_BEAM_GEOMETRY_INL_H
#else
#define MAPC_BEAM_GEOMETRY_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "pvs/clip_table.h"
#include "pvs/flow_graph.h"

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using CornerLanes = hn::CappedTag<float, kPolygonCorners>;
using DirectionLanes = hn::CappedTag<float, kDirections>;
using Floats = hn::Vec<CornerLanes>;

template <class D>
HWY_INLINE uint32_t bitsOf(D d, hn::Mask<D> mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(d, mask, bytes.data());
  return hn::MaxLanes(d) > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
}

HWY_INLINE Floats dotLanes(Floats x, Floats y, Floats z, const Vec3f& v, Floats added) {
  const CornerLanes d;
  return hn::MulAdd(x, hn::Set(d, v.x()), hn::MulAdd(y, hn::Set(d, v.y()), hn::MulAdd(z, hn::Set(d, v.z()), added)));
}

/// Lane i gets values[indices[i]].
HWY_INLINE Floats pick(const std::array<float, kPolygonCorners>& values, const uint8_t* indices) {
  const CornerLanes d;
  const auto wide =
      hn::PromoteTo(hn::RebindToSigned<CornerLanes>(), hn::LoadU(hn::Rebind<uint8_t, CornerLanes>(), indices));
#if HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE
  return hn::TableLookupLanes(hn::Load(d, values.data()), hn::IndicesFromVec(d, wide));
#else
  return hn::GatherIndex(d, values.data(), wide);
#endif
}

/// Where a polygon's corners lie relative to a plane.
struct CornerSides {
  alignas(32) std::array<float, kPolygonCorners> distances;
  uint32_t inFront = 0;  ///< A bit for each that is clear of the plane on this side.
  uint32_t behind = 0;

  HWY_INLINE CornerSides(const LanePolygon& polygon, const FlowPlane& plane) {
    const CornerLanes d;
    for (size_t i = 0; i < kPolygonCorners; i += hn::Lanes(d)) {
      const Floats distance = dotLanes(hn::Load(d, &polygon.x[i]), hn::Load(d, &polygon.y[i]),
                                       hn::Load(d, &polygon.z[i]), plane.normal, hn::Set(d, -plane.dist));
      hn::Store(distance, d, &distances[i]);
      inFront |= bitsOf(d, hn::Gt(distance, hn::Set(d, kFlowEpsilon))) << i;
      behind |= bitsOf(d, hn::Lt(distance, hn::Set(d, -kFlowEpsilon))) << i;
    }
  }
};

/// Whether keepInFront() would leave anything.
HWY_INLINE bool reachesInFront(const LanePolygon& polygon, const FlowPlane& plane) {
  const CornerSides sides(polygon, plane);
  return sides.inFront != 0 || sides.behind == 0;
}

/// Keeps what is in front of the plane, and returns whether anything is. A polygon that lies on the plane stays,
/// and so does one that would get too many corners: both err towards visible.
HWY_INLINE bool keepInFront(LanePolygon& polygon, const FlowPlane& plane) {
  const CornerLanes d;
  const auto [distances, inFront, behind] = CornerSides(polygon, plane);
  if (behind == 0) return true;
  if (inFront == 0) return false;
  const uint32_t top = 1U << polygon.count;
  const ClipRecipe& recipe = kClipRecipes[top | (inFront & (top - 1))];
  if (recipe.count == 0) return true;

  const LanePolygon old = polygon;
  for (size_t i = 0; i < kPolygonCorners; i += hn::Lanes(d)) {
    const uint8_t* from = &recipe.from[i];
    const uint8_t* to = &recipe.to[i];
    const Floats start = pick(distances, from);
    const Floats share = hn::Div(start, hn::Max(hn::Sub(start, pick(distances, to)), start));
    hn::Store(hn::MulAdd(hn::Sub(pick(old.x, to), pick(old.x, from)), share, pick(old.x, from)), d, &polygon.x[i]);
    hn::Store(hn::MulAdd(hn::Sub(pick(old.y, to), pick(old.y, from)), share, pick(old.y, from)), d, &polygon.y[i]);
    hn::Store(hn::MulAdd(hn::Sub(pick(old.z, to), pick(old.z, from)), share, pick(old.z, from)), d, &polygon.z[i]);
  }
  polygon.count = recipe.count;
  return true;
}

/// The extent of what a polygon covers of the portal that it lies in.
HWY_INLINE void measureExtent(const LanePolygon& polygon, const FlowPortal& portal, const Directions& directions,
                              Extent& extent) {
  const CornerLanes d;
  alignas(32) std::array<float, kPolygonCorners> us;
  alignas(32) std::array<float, kPolygonCorners> vs;
  for (size_t i = 0; i < kPolygonCorners; i += hn::Lanes(d)) {
    const Floats x = hn::Sub(hn::Load(d, &polygon.x[i]), hn::Set(d, portal.origin.x()));
    const Floats y = hn::Sub(hn::Load(d, &polygon.y[i]), hn::Set(d, portal.origin.y()));
    const Floats z = hn::Sub(hn::Load(d, &polygon.z[i]), hn::Set(d, portal.origin.z()));
    hn::Store(dotLanes(x, y, z, portal.u, hn::Zero(d)), d, &us[i]);
    hn::Store(dotLanes(x, y, z, portal.v, hn::Zero(d)), d, &vs[i]);
  }
  const DirectionLanes wide;
  for (size_t i = 0; i < kDirections; i += hn::Lanes(wide)) {
    const auto dx = hn::Load(wide, &directions.x[i]);
    const auto dy = hn::Load(wide, &directions.y[i]);
    auto reach = hn::Set(wide, -1e30F);
    for (int c = 0; c < kPolygonCorners; ++c)
      reach = hn::Max(reach, hn::MulAdd(dx, hn::Set(wide, us[c]), hn::Mul(dy, hn::Set(wide, vs[c]))));
    hn::Store(hn::Min(reach, hn::Load(wide, &portal.whole.reach[i])), wide, &extent.reach[i]);
  }
}

/// The polygon that an Extent stands for: an edge per lane, with the corner at which it ends.
struct alignas(64) Outline {
  using Lanes = std::array<float, kDirections>;
  Lanes x, y, z;
  Lanes outwardX, outwardY, outwardZ;  ///< The edge's normal, in the portal's plane.
  Lanes reach;                         ///< Of the edge along that normal, from the portal's origin.
  Vec3f origin;
  int count;
};

HWY_INLINE void traceOutline(const Extent& extent, const FlowPortal& portal, const Directions& directions,
                             Outline& outline) {
  constexpr float kCosine = 0.92387953F;  // of the angle between neighbouring directions
  constexpr float kSine = 0.38268343F;
  const DirectionLanes wide;
  // Twice over, so that each direction's neighbours can be loaded; the rest have room for a store past the end.
  using Roomy = std::array<float, size_t{2} * kDirections>;
  alignas(64) Roomy reaches, dxs, dys, outs, alongs;  // NOLINT(readability-isolate-declaration)
  for (size_t i = 0; i < kDirections; i += hn::Lanes(wide)) {
    hn::Store(hn::Load(wide, &extent.reach[i]), wide, &reaches[i]);
    hn::Store(hn::Load(wide, &extent.reach[i]), wide, &reaches[i + kDirections]);
  }
  size_t count = 0;
  for (size_t i = 0; i < kDirections; i += hn::Lanes(wide)) {
    const auto reach = hn::Load(wide, &extent.reach[i]);
    const auto end = hn::Mul(hn::NegMulAdd(reach, hn::Set(wide, kCosine), hn::LoadU(wide, &reaches[i + 1])),
                             hn::Set(wide, 1 / kSine));
    const auto start =
        hn::Mul(hn::MulSub(reach, hn::Set(wide, kCosine), hn::LoadU(wide, &reaches[i + kDirections - 1])),
                hn::Set(wide, 1 / kSine));
    const auto isEdge = hn::Gt(hn::Abs(hn::Sub(end, start)), hn::Set(wide, kFlowEpsilon));
    hn::StoreU(hn::Compress(hn::Load(wide, &directions.x[i]), isEdge), wide, &dxs[count]);
    hn::StoreU(hn::Compress(hn::Load(wide, &directions.y[i]), isEdge), wide, &dys[count]);
    hn::StoreU(hn::Compress(reach, isEdge), wide, &outs[count]);
    hn::StoreU(hn::Compress(end, isEdge), wide, &alongs[count]);
    count += hn::CountTrue(wide, isEdge);
  }
  outline.count = static_cast<int>(count);
  outline.origin = portal.origin;

  const CornerLanes d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto used = hn::FirstN(d, count - i);
    const Floats dx = hn::IfThenElseZero(used, hn::Load(d, &dxs[i]));
    const Floats dy = hn::IfThenElseZero(used, hn::Load(d, &dys[i]));
    const Floats out = hn::IfThenElseZero(used, hn::Load(d, &outs[i]));
    const Floats along = hn::IfThenElseZero(used, hn::Load(d, &alongs[i]));
    const Floats u = hn::NegMulAdd(along, dy, hn::Mul(out, dx));
    const Floats v = hn::MulAdd(along, dx, hn::Mul(out, dy));
    hn::Store(out, d, &outline.reach[i]);
    const std::array corners{&outline.x, &outline.y, &outline.z};
    const std::array outwards{&outline.outwardX, &outline.outwardY, &outline.outwardZ};
    for (int axis = 0; axis < 3; ++axis) {
      const Floats ua = hn::Set(d, portal.u[axis]);
      const Floats va = hn::Set(d, portal.v[axis]);
      hn::Store(hn::MulAdd(u, ua, hn::MulAdd(v, va, hn::Set(d, portal.origin[axis]))), d, &(*corners[axis])[i]);
      hn::Store(hn::MulAdd(dx, ua, hn::Mul(dy, va)), d, &(*outwards[axis])[i]);
    }
  }
}

/// The outline of a polygon in the portal, with its true edges.
HWY_INLINE void traceOutline(const LanePolygon& polygon, const FlowPortal& portal, Outline& outline) {
  const CornerLanes d;
  outline.origin = portal.origin;
  outline.count = polygon.count;
  const Vec3f& normal = portal.plane.normal;
  for (size_t i = 0; i < kPolygonCorners; i += hn::Lanes(d)) {
    const uint8_t* next = &kNextCorners[polygon.count][i];
    const auto edgeAlong = [&](const std::array<float, kPolygonCorners>& corners, Outline::Lanes& kept) HWY_ATTR {
      hn::Store(hn::Load(d, &corners[i]), d, &kept[i]);
      return hn::Sub(pick(corners, next), hn::Load(d, &corners[i]));
    };
    const Floats ex = edgeAlong(polygon.x, outline.x);
    const Floats ey = edgeAlong(polygon.y, outline.y);
    const Floats ez = edgeAlong(polygon.z, outline.z);
    const Floats ox = hn::MulSub(ey, hn::Set(d, normal.z()), hn::Mul(ez, hn::Set(d, normal.y())));
    const Floats oy = hn::MulSub(ez, hn::Set(d, normal.x()), hn::Mul(ex, hn::Set(d, normal.z())));
    const Floats oz = hn::MulSub(ex, hn::Set(d, normal.y()), hn::Mul(ey, hn::Set(d, normal.x())));
    const Floats squared = hn::MulAdd(ox, ox, hn::MulAdd(oy, oy, hn::Mul(oz, oz)));
    const auto isEdge = hn::Gt(squared, hn::Set(d, kFlowEpsilon * kFlowEpsilon));
    const Floats scale = hn::IfThenElseZero(isEdge, hn::Div(hn::Set(d, 1), hn::Sqrt(squared)));
    const Floats x = hn::Mul(ox, scale);
    const Floats y = hn::Mul(oy, scale);
    const Floats z = hn::Mul(oz, scale);
    // Rounding turns a short edge, so its reach is taken from all the corners.
    Floats reach = hn::Set(d, -1e30F);
    for (int c = 0; c < kPolygonCorners; ++c)
      reach = hn::Max(reach,
                      dotLanes(x, y, z, Vec3f(polygon.x[c], polygon.y[c], polygon.z[c]) - portal.origin, hn::Zero(d)));
    hn::Store(x, d, &outline.outwardX[i]);
    hn::Store(y, d, &outline.outwardY[i]);
    hn::Store(z, d, &outline.outwardZ[i]);
    // No plane turns about an edge that is infinitely far in.
    hn::Store(hn::IfThenElse(isEdge, reach, hn::Set(d, -1e20F)), d, &outline.reach[i]);
  }
}

/// The space that lines through one polygon and then another can reach: in front of all of its planes.
class Wedge {
 public:
  /// The first polygon is given by its edges, and by the corners of what lies behind the second's plane.
  /// Both planes face the way that the lines run.
  HWY_INLINE Wedge(const Outline& firstEdges, const LanePolygon& firstCorners, const FlowPlane& firstPlane,
                   const Outline& second, const FlowPlane& secondPlane) {
    addSeparators(firstEdges, firstPlane, second, 1);
    addSeparators(second, secondPlane.flipped(), firstCorners, -1);
  }

  /// Which planes cut the polygon, or nothing where one of them shuts it out.
  [[nodiscard]] HWY_INLINE bool admits(const LanePolygon& polygon, uint32_t& cutting) const {
    const CornerLanes d;
    uint32_t shutting = 0;
    cutting = 0;
    for (size_t i = 0; i < count_; i += hn::Lanes(d)) {
      const Floats x = hn::Load(d, &x_[i]);
      const Floats y = hn::Load(d, &y_[i]);
      const Floats z = hn::Load(d, &z_[i]);
      const Floats offset = hn::Neg(hn::Load(d, &dist_[i]));
      Floats least = hn::Set(d, 1e30F);
      Floats greatest = hn::Neg(least);
      // Most portals have four corners.
      for (int first = 0; first < polygon.count; first += 4) {
        for (int c = first; c < first + 4; ++c) {
          const Floats distance = dotLanes(x, y, z, {polygon.x[c], polygon.y[c], polygon.z[c]}, offset);
          least = hn::Min(least, distance);
          greatest = hn::Max(greatest, distance);
        }
      }
      shutting |= bitsOf(d, hn::Le(greatest, hn::Set(d, kFlowEpsilon)));
      cutting |= bitsOf(d, hn::Lt(least, hn::Set(d, -kFlowEpsilon))) << i;
    }
    return shutting == 0;
  }

  /// Cuts the polygon by those planes, and returns whether anything is left.
  HWY_INLINE bool clip(LanePolygon& polygon, uint32_t cutting) const {
    for (; cutting != 0; cutting &= cutting - 1) {
      const int i = std::countr_zero(cutting);
      if (!keepInFront(polygon, {{x_[i], y_[i], z_[i]}, dist_[i]})) return false;
    }
    return true;
  }

 private:
  /// Turns a plane about each edge of one polygon until it meets the other, which `toward` faces.
  /// In terms of the distance u out from the edge and the height h above `toward`, that is the least slope u / h
  /// of any of the other's corners. `sign` is 1 to keep the other polygon's side, and -1 to keep the edge's.
  template <class Corners>
  HWY_INLINE void addSeparators(const Outline& edges, const FlowPlane& toward, const Corners& other, float sign) {
    constexpr float kNoSlope = 1e7F;
    const CornerLanes d;
    alignas(32) Outline::Lanes xs, ys, zs, heights, inverses;  // NOLINT(readability-isolate-declaration)
    uint32_t raised = 0;
    for (size_t i = 0; i < static_cast<size_t>(other.count); i += hn::Lanes(d)) {
      const Floats x = hn::Sub(hn::Load(d, &other.x[i]), hn::Set(d, edges.origin.x()));
      const Floats y = hn::Sub(hn::Load(d, &other.y[i]), hn::Set(d, edges.origin.y()));
      const Floats z = hn::Sub(hn::Load(d, &other.z[i]), hn::Set(d, edges.origin.z()));
      const Floats height = dotLanes(x, y, z, toward.normal, hn::Zero(d));
      hn::Store(x, d, &xs[i]);
      hn::Store(y, d, &ys[i]);
      hn::Store(z, d, &zs[i]);
      hn::Store(height, d, &heights[i]);
      hn::Store(hn::Div(hn::Set(d, 1), hn::Max(height, hn::Set(d, kFlowEpsilon))), d, &inverses[i]);
      raised |= bitsOf(d, hn::Gt(height, hn::Set(d, 2 * kFlowEpsilon))) << i;
    }
    const uint32_t corners = (1U << other.count) - 1;

    for (size_t i = 0; i < static_cast<size_t>(edges.count); i += hn::Lanes(d)) {
      const Floats mx = hn::Load(d, &edges.outwardX[i]);
      const Floats my = hn::Load(d, &edges.outwardY[i]);
      const Floats mz = hn::Load(d, &edges.outwardZ[i]);
      const Floats inward = hn::Neg(hn::Load(d, &edges.reach[i]));
      Floats slope = hn::Set(d, kNoSlope);
      for (uint32_t rest = raised & corners; rest != 0; rest &= rest - 1) {
        const int c = std::countr_zero(rest);
        slope = hn::Min(slope, hn::Mul(dotLanes(mx, my, mz, {xs[c], ys[c], zs[c]}, inward), hn::Set(d, inverses[c])));
      }
      auto separates = hn::And(hn::FirstN(d, edges.count - i), hn::Lt(slope, hn::Set(d, kNoSlope)));
      // A corner on or below the plane has no slope. The separator holds only if it does not cut that corner off.
      for (uint32_t rest = ~raised & corners; rest != 0; rest &= rest - 1) {
        const int c = std::countr_zero(rest);
        const Floats clearance =
            hn::NegMulAdd(slope, hn::Set(d, std::abs(heights[c]) <= 2 * kFlowEpsilon ? 0 : heights[c]),
                          dotLanes(mx, my, mz, {xs[c], ys[c], zs[c]}, inward));
        separates = hn::And(separates, hn::Gt(clearance, hn::Set(d, -2 * kFlowEpsilon)));
      }

      const Floats scale = hn::IfThenElseZero(
          separates, hn::Mul(hn::ApproximateReciprocalSqrt(hn::MulAdd(slope, slope, hn::Set(d, 1))), hn::Set(d, sign)));
      const Floats nx = hn::Mul(scale, hn::NegMulAdd(slope, hn::Set(d, toward.normal.x()), mx));
      const Floats ny = hn::Mul(scale, hn::NegMulAdd(slope, hn::Set(d, toward.normal.y()), my));
      const Floats nz = hn::Mul(scale, hn::NegMulAdd(slope, hn::Set(d, toward.normal.z()), mz));
      hn::Store(nx, d, &x_[count_]);
      hn::Store(ny, d, &y_[count_]);
      hn::Store(nz, d, &z_[count_]);
      // A lane with no separator holds a plane that everything is in front of.
      hn::Store(hn::IfThenElse(separates, dotLanes(nx, ny, nz, edges.origin, hn::Neg(hn::Mul(scale, inward))),
                               hn::Set(d, -1)),
                d, &dist_[count_]);
      count_ += hn::Lanes(d);
    }
  }

  alignas(32) std::array<float, size_t{2} * kDirections> x_, y_, z_, dist_;
  size_t count_ = 0;
};

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
