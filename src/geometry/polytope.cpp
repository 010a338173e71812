#include "geometry/polytope.h"

#include <algorithm>
#include <limits>

namespace mapc {
namespace {

std::array<Plane, 6> planesOf(const Bounds& box) {
  std::array<Plane, 6> planes;
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto i = static_cast<Eigen::Index>(axis);
    planes[2 * axis] = Plane{Vec3::Unit(i), box.min()[i]}.flipped();
    planes[2 * axis + 1] = Plane{Vec3::Unit(i), box.max()[i]};
  }
  return planes;
}

/// A square that stands for the whole plane.
Winding squareOn(const Plane& plane) {
  const Vec3 u = plane.normal.unitOrthogonal() * kWorldExtent;
  const Vec3 v = plane.normal.cross(u);
  const Vec3 middle = plane.normal * plane.dist;
  return {middle - u - v, middle + u - v, middle + u + v, middle - u + v};
}

std::vector<Polytope::Facet> touchingFacets(std::span<const Plane> planes) {
  std::vector<Winding> windings = facetsOf(planes);
  std::vector<Polytope::Facet> facets;
  facets.reserve(planes.size());
  for (size_t i = 0; i < planes.size(); ++i) {
    if (!windings[i].empty()) facets.push_back({planes[i], std::move(windings[i])});
  }
  return facets;
}

}  // namespace

// The rounding here settles which of two sides of one size gives its plane to the other, and planes go into the prints
// that stored maps keep of their brushes. So it must not change.
std::vector<Winding> facetsOf(std::span<const Plane> planes) {
  std::vector<Winding> facets(planes.size());
  for (size_t i = 0; i < planes.size(); ++i) {
    facets[i] = squareOn(planes[i]);
    for (size_t j = 0; j < planes.size() && !facets[i].empty(); ++j) {
      if (j < i && planes[j] == planes[i]) facets[i].clear();
      if (j != i) keepBehind(facets[i], planes[j]);
    }
  }
  return facets;
}

Polytope::Polytope(const Bounds& box) : Polytope(planesOf(box)) {}

Polytope::Polytope(std::span<const Plane> planes) : Polytope(touchingFacets(planes)) {}

Polytope::Polytope(std::vector<Facet> facets) : facets_(std::move(facets)) {
  for (const Facet& facet : facets_) bounds_.extend(boundsOf(facet.winding));
}

Vec3 Polytope::centre() const {
  Vec3 sum = Vec3::Zero();
  for (const Facet& facet : facets_) sum += mapc::centre(facet.winding);
  return sum / static_cast<double>(facets_.size());
}

double Polytope::depthOf(const Vec3& point) const {
  double depth = std::numeric_limits<double>::infinity();
  for (const Facet& facet : facets_) depth = std::min(depth, -facet.plane.distanceTo(point));
  return depth;
}

std::pair<double, double> Polytope::distancesTo(const Plane& plane) const {
  if (plane.isAxial()) return plane.distancesTo(bounds_);
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  for (const Facet& facet : facets_) {
    const auto [low, high] = mapc::distancesTo(plane, facet.winding);
    least = std::min(least, low);
    greatest = std::max(greatest, high);
  }
  return {least, greatest};
}

Winding Polytope::section(const Plane& plane) const {
  Winding winding = sectionOf(grown(bounds_, 1), plane);
  for (const Facet& facet : facets_) keepBehind(winding, facet.plane);
  return winding;
}

std::pair<Polytope, Polytope> Polytope::split(const Plane& plane) && {
  Winding cap = section(plane);
  std::vector<Facet> front;
  std::vector<Facet> back;
  front.reserve(facets_.size() + 1);
  back.reserve(facets_.size() + 1);
  for (Facet& facet : facets_) {
    SplitWinding parts = mapc::split(std::move(facet.winding), plane);
    if (!parts.front.empty()) front.push_back({facet.plane, std::move(parts.front)});
    if (!parts.back.empty()) back.push_back({facet.plane, std::move(parts.back)});
  }
  if (!cap.empty()) {
    front.push_back({plane.flipped(), Winding(cap.rbegin(), cap.rend())});
    back.push_back({plane, std::move(cap)});
  }
  return {Polytope(std::move(front)), Polytope(std::move(back))};
}

}  // namespace mapc
