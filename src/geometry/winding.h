#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/plane.h"

namespace mapc {

/// A convex polygon, counter-clockwise seen from its front. Empty where nothing is left of it.
using Winding = std::vector<Vec3>;

/// A square that stands for the whole plane.
Winding windingOf(const Plane& plane);

/// The least and greatest distance of the points from the plane.
std::pair<double, double> distancesTo(const Plane& plane, std::span<const Vec3> points);

struct SplitWinding {
  Winding front;
  Winding back;
};

/// A winding that lies on the plane goes to the back.
SplitWinding split(Winding winding, const Plane& plane);

/// Removes what lies in front of the plane.
void keepBehind(Winding& winding, const Plane& plane);

/// Whether a winding that faces `normal` lies on the plane, facing either way, as nearly as touching brushes do.
bool liesOn(const Winding& winding, const Vec3& normal, const Plane& plane);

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
Bounds boundsOf(std::span<const Vec3> points);

/// The width of a strip with this area and perimeter: close to the true width where that is small.
double width(const Winding& winding);

/// Removes repeated points and those that lie on the line between their neighbours.
void keepCorners(Winding& winding);

/// The union of two coplanar windings, where they share a whole edge and the union is convex.
std::optional<Winding> joined(const Winding& a, const Winding& b, const Vec3& normal);

}  // namespace mapc
