#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "geometry/plane.h"
#include "geometry/tolerances.h"

namespace mapc {

/// A convex polygon, counter-clockwise seen from its front. Empty where nothing is left of it.
using Winding = std::vector<Vec3>;

/// The part of the plane that is in the box.
Winding sectionOf(const Bounds& box, const Plane& plane);

/// The least and greatest distance of the points from the plane.
inline std::pair<double, double> distancesTo(const Plane& plane, std::span<const Vec3> points) {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  for (const Vec3& point : points) {
    const double distance = plane.distanceTo(point);
    least = std::min(least, distance);
    greatest = std::max(greatest, distance);
  }
  return {least, greatest};
}

/// Where a line meets a plane. Always measured from the front end, so that two windings that share an edge get the very
/// same point.
inline Vec3 crossing(const Vec3& front, double frontDistance, const Vec3& back, double backDistance,
                     const Plane& plane) {
  const double share = frontDistance / (frontDistance - backDistance);
  const auto along = [&](int axis) {
    return std::abs(plane.normal[axis]) == 1 ? plane.dist * plane.normal[axis]
                                             : front[axis] + (back[axis] - front[axis]) * share;
  };
  return {along(0), along(1), along(2)};
}

struct SplitWinding {
  Winding front;
  Winding back;
};

/// A winding that lies on the plane goes to the back.
SplitWinding split(Winding winding, const Plane& plane);

/// Removes what lies in front of the plane.
void keepBehind(Winding& winding, const Plane& plane);

/// Whether a surface that faces `normal` lies on the plane, facing either way, as nearly as touching brushes do.
/// `distances` are its least and greatest from the plane.
inline bool liesOn(std::pair<double, double> distances, const Vec3& normal, const Plane& plane) {
  return std::max(-distances.first, distances.second) <= kContactDistance &&
         std::abs(normal.dot(plane.normal)) >= kParallelCosine;
}

inline bool liesOn(const Winding& winding, const Vec3& normal, const Plane& plane) {
  return liesOn(distancesTo(plane, winding), normal, plane);
}

/// The plane that stands on an edge of a winding with this normal, facing outward.
inline Plane edgePlane(const Winding& winding, size_t edge, const Vec3& normal) {
  return Plane::through(winding[edge],
                        (winding[(edge + 1) % winding.size()] - winding[edge]).cross(normal).normalized());
}

/// The normal scaled by the area.
Vec3 areaVector(const Winding& winding);
inline double area(const Winding& winding) { return areaVector(winding).norm(); }

/// The mean of the points, which lies inside.
Vec3 centre(std::span<const Vec3> points);
inline Bounds boundsOf(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3& point : points) bounds.extend(point);
  return bounds;
}

/// The width of a strip with this area and perimeter: close to the true width where that is small.
double width(const Winding& winding);

/// Removes repeated points and those that lie on the line between their neighbours.
void keepCorners(Winding& winding);

/// The union of two coplanar windings, where they share a whole edge and the union is convex.
std::optional<Winding> joined(const Winding& a, const Winding& b, const Vec3& normal);

}  // namespace mapc
