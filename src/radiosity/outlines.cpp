#include "radiosity/outlines.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
Edges::Edges(const Winding& corners, const Receiver& receiver) {
  edges_.reserve(corners.size());
  for (size_t i = 0; i < corners.size(); ++i) {
    const Plane edge = edgePlane(corners, i, receiver.normal.cast<double>());
    const Vec3f inward = -edge.normal.cast<float>();
    const Vec2f perLuxel(inward.dot(receiver.stepS), inward.dot(receiver.stepT));
    edges_.push_back(
        {perLuxel, static_cast<float>(-edge.distanceTo(receiver.corner.cast<double>())), perLuxel.lpNorm<1>()});
  }
}

FlatSurface::FlatSurface(const LitScene& scene, const Receiver& receiver) {
  polygons_.emplace_back(receiver.winding, receiver);
  receivers_.push_back(&receiver);
  const Plane plane = Plane::through(receiver.winding.front(), receiver.normal.cast<double>());
  scene.forEachReceiverTouching(receiver.boundsWithin(2, kContactDistance), [&](int index) {
    const Receiver& other = scene.receivers[index];
    if (&other != &receiver && other.normal.dot(receiver.normal) >= kParallelCosine &&
        std::abs(plane.distanceTo(other.winding.front())) <= kSampleLift / 2) {
      polygons_.emplace_back(other.winding, receiver);
      receivers_.push_back(&other);
    }
  });
}

bool FlatSurface::holds(const Vec2f& luxel) const {
  return std::ranges::any_of(polygons_,
                             [&](const Edges& edges) { return edges.depthOf(luxel).least >= -kWallClearance / 4; });
}

Vec3f FlatSurface::nearerTo(const Vec2f& luxel, Vec3f sample) const {
  const Vec3f home = receivers_.front()->pointAt(luxel.x(), luxel.y());
  for (size_t i = 1; i < polygons_.size(); ++i) {
    const float distance = (sample - home).norm() - kWallClearance;
    if (-polygons_[i].depthOf(luxel).least >= distance) continue;
    if (const Vec3f other = receivers_[i]->nearestSamplePoint(home); (other - home).norm() < distance) sample = other;
  }
  return sample;
}

}  // namespace mapc
