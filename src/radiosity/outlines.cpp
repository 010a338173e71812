#include "radiosity/outlines.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

Plane edgePlane(const Winding& corners, size_t edge, const Receiver& receiver) {
  const Vec3 along = corners[(edge + 1) % corners.size()] - corners[edge];
  return Plane::through(corners[edge], along.cross(receiver.normal.cast<double>()).normalized());
}

}  // namespace

Edges::Edges(const Winding& corners, const Receiver& receiver) {
  edges_.reserve(corners.size());
  for (size_t i = 0; i < corners.size(); ++i) {
    const Plane edge = edgePlane(corners, i, receiver);
    const Vec3f inward = -edge.normal.cast<float>();
    const Vec2f perLuxel(inward.dot(receiver.stepS), inward.dot(receiver.stepT));
    edges_.push_back(
        {perLuxel, static_cast<float>(-edge.distanceTo(receiver.corner.cast<double>())), perLuxel.lpNorm<1>()});
  }
}

FlatSurface::FlatSurface(const LitScene& scene, const Receiver& receiver) {
  polygons_.emplace_back(receiver.winding, receiver);
  const Plane plane = Plane::through(receiver.winding.front(), receiver.normal.cast<double>());
  scene.forEachReceiverTouching(receiver.boundsWithin(2, kContactDistance), [&](int index) {
    const Receiver& other = scene.receivers[index];
    if (&other != &receiver && other.normal.dot(receiver.normal) >= kParallelCosine &&
        std::abs(plane.distanceTo(other.winding.front())) <= kSampleLift / 2) {
      polygons_.emplace_back(other.winding, receiver);
    }
  });
}

bool FlatSurface::holds(const Vec2f& luxel) const {
  return std::ranges::any_of(polygons_,
                             [&](const Edges& edges) { return edges.depthOf(luxel).least >= -kWallClearance / 4; });
}

InnerOutline::InnerOutline(const Receiver& receiver) {
  const Winding& corners = receiver.winding;
  const double inset = std::min<double>(kWallClearance, width(corners) / 4);
  Winding inner = corners;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Plane edge = edgePlane(corners, i, receiver);
    keepBehind(inner, {edge.normal, edge.dist - inset});
  }
  if (inner.empty()) inner.push_back(centre(corners));
  corners_.reserve(inner.size());
  for (const Vec3& point : inner) corners_.emplace_back(point.cast<float>() + kSampleLift * receiver.normal);
}

Vec3f InnerOutline::nearestTo(const Vec3f& point) const {
  Vec3f nearest = corners_.front();
  const Vec3f* from = &corners_.back();
  for (const Vec3f& to : corners_) {
    const Vec3f along = to - *from;
    const Vec3f onEdge =
        *from + along * std::clamp(along.dot(point - *from) / (along.squaredNorm() + 1e-12F), 0.0F, 1.0F);
    if ((onEdge - point).squaredNorm() < (nearest - point).squaredNorm()) nearest = onEdge;
    from = &to;
  }
  return nearest;
}

}  // namespace mapc
