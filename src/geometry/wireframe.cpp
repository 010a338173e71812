// A cut removes the corners that are not clearly behind the plane, and puts a new one on each edge that led to them.
// A wall's edges form a ring, so an even number of them is cut, and the new corners on each wall pair up into new
// edges. That holds whatever rounding does to the distances, so a cell never comes apart.

#include "geometry/wireframe.h"

#include <boost/container/small_vector.hpp>

namespace mapc {
namespace {

constexpr uint32_t kNone = ~0U;

template <class T>
using Scratch = boost::container::small_vector<T, 64>;

}  // namespace

Wireframe::Wireframe(const Bounds& box) : bounds_(box) {
  for (int corner = 0; corner < 8; ++corner) corners_.push_back(box.corner(static_cast<Bounds::CornerType>(corner)));
  for (int axis = 0; axis < 3; ++axis) {
    walls_.push_back(Plane{Vec3::Unit(axis), box.min()[axis]}.flipped());
    walls_.push_back({Vec3::Unit(axis), box.max()[axis]});
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const auto wallAcross = [&](uint32_t other) { return 2 * other + (corner >> other & 1); };
      if ((corner >> axis & 1) == 0)
        edges_.push_back({{corner, corner | 1U << axis}, {wallAcross((axis + 1) % 3), wallAcross((axis + 2) % 3)}});
    }
  }
}

double Wireframe::depthOf(const Vec3& point) const {
  double depth = std::numeric_limits<double>::infinity();
  for (const Plane& wall : walls_) depth = std::min(depth, -wall.distanceTo(point));
  return depth;
}

Wireframe Wireframe::behind(const Plane& plane) const {
  Scratch<double> distances(corners_.size(), boost::container::default_init);
  Scratch<uint32_t> numbers(corners_.size(), boost::container::default_init);
  Wireframe part;
  part.corners_.resize(corners_.size() + edges_.size() / 2 + 1);
  uint32_t kept = 0;
  double greatest = 0;
  for (size_t i = 0; i < corners_.size(); ++i) {
    distances[i] = plane.distanceTo(corners_[i]);
    greatest = std::max(greatest, distances[i]);
    part.corners_[kept] = corners_[i];
    numbers[i] = distances[i] < -kOnPlane ? kept : kNone;
    kept += distances[i] < -kOnPlane ? 1 : 0;
  }
  if (greatest <= kOnPlane) return *this;
  if (kept == 0) return {};
  part.corners_.resize(kept);
  part.edges_.reserve(edges_.size() + 3);
  part.walls_.reserve(walls_.size() + 1);
  part.walls_.push_back(plane);

  Scratch<uint32_t> wallNumbers(walls_.size(), kNone);
  Scratch<uint32_t> unpaired(walls_.size() + 1, kNone);
  for (Edge edge : edges_) {
    if (numbers[edge.ends[0]] == kNone) std::swap(edge.ends[0], edge.ends[1]);
    const auto [inner, outer] = edge.ends;
    if (numbers[inner] == kNone) continue;
    for (uint32_t& wall : edge.walls) {
      if (wallNumbers[wall] == kNone) {
        wallNumbers[wall] = static_cast<uint32_t>(part.walls_.size());
        part.walls_.push_back(walls_[wall]);
      }
      wall = wallNumbers[wall];
    }
    edge.ends = {numbers[inner], numbers[outer]};
    if (edge.ends[1] == kNone) {
      edge.ends[1] = static_cast<uint32_t>(part.corners_.size());
      part.corners_.push_back(distances[outer] <= kOnPlane ? corners_[outer]
                                                           : crossing(corners_[outer], distances[outer],
                                                                      corners_[inner], distances[inner], plane));
      for (const uint32_t wall : edge.walls) {
        if (unpaired[wall] != kNone) part.edges_.push_back({{unpaired[wall], edge.ends[1]}, {wall, 0}});
        unpaired[wall] = unpaired[wall] == kNone ? edge.ends[1] : kNone;
      }
    }
    part.edges_.push_back(edge);
  }
  part.bounds_ = boundsOf(part.corners_);
  return part;
}

}  // namespace mapc
