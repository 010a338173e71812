#include "geometry/winding.h"

#include <algorithm>
#include <limits>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// Always measured from the front end, so that two windings that share an edge get the very same point.
Vec3 crossing(const Vec3& front, double frontDistance, const Vec3& back, double backDistance, const Plane& plane) {
  Vec3 point = front + (back - front) * (frontDistance / (frontDistance - backDistance));
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(plane.normal[axis]) == 1) point[axis] = plane.dist * plane.normal[axis];
  }
  return point;
}

/// Cuts a winding that has points on both sides. `front` may be null.
void cut(const Winding& winding, const Plane& plane, Winding* front, Winding& back) {
  if (front != nullptr) front->reserve(winding.size() + 1);
  back.reserve(winding.size() + 1);
  const Vec3* previous = &winding.back();
  double before = plane.distanceTo(*previous);
  for (const Vec3& point : winding) {
    const double here = plane.distanceTo(point);
    if (std::min(before, here) < -kOnPlane && std::max(before, here) > kOnPlane) {
      back.push_back(before > 0 ? crossing(*previous, before, point, here, plane)
                                : crossing(point, here, *previous, before, plane));
      if (front != nullptr) front->push_back(back.back());
    }
    if (here >= -kOnPlane && front != nullptr) front->push_back(point);
    if (here <= kOnPlane) back.push_back(point);
    previous = &point;
    before = here;
  }
}

/// How far `corner` lies outside the line from `before` to `after`; negative where it makes a dent.
double bulge(const Vec3& before, const Vec3& corner, const Vec3& after, const Vec3& normal) {
  return (corner - before).dot((after - before).cross(normal).normalized());
}

}  // namespace

Winding windingOf(const Plane& plane) {
  const Vec3 u = plane.normal.unitOrthogonal() * kWorldExtent;
  const Vec3 v = plane.normal.cross(u);
  const Vec3 middle = plane.normal * plane.dist;
  return {middle - u - v, middle + u - v, middle + u + v, middle - u + v};
}

std::pair<double, double> distancesTo(const Plane& plane, std::span<const Vec3> points) {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  for (const Vec3& point : points) {
    const double distance = plane.distanceTo(point);
    least = std::min(least, distance);
    greatest = std::max(greatest, distance);
  }
  return {least, greatest};
}

SplitWinding split(Winding winding, const Plane& plane) {
  const auto [least, greatest] = distancesTo(plane, winding);
  if (greatest <= kOnPlane) return {{}, std::move(winding)};
  if (least >= -kOnPlane) return {std::move(winding), {}};
  SplitWinding parts;
  cut(winding, plane, &parts.front, parts.back);
  return parts;
}

void keepBehind(Winding& winding, const Plane& plane) {
  const auto [least, greatest] = distancesTo(plane, winding);
  if (greatest <= kOnPlane) return;
  Winding back;
  if (least < -kOnPlane) cut(winding, plane, nullptr, back);
  winding = std::move(back);
}

bool liesOn(const Winding& winding, const Vec3& normal, const Plane& plane) {
  if (std::abs(normal.dot(plane.normal)) < kParallelCosine) return false;
  const auto [least, greatest] = distancesTo(plane, winding);
  return least >= -kContactDistance && greatest <= kContactDistance;
}

Vec3 areaVector(const Winding& winding) {
  Vec3 sum = Vec3::Zero();
  for (size_t i = 2; i < winding.size(); ++i) sum += (winding[i - 1] - winding[0]).cross(winding[i] - winding[0]);
  return sum / 2;
}

Vec3 centre(std::span<const Vec3> points) {
  Vec3 sum = Vec3::Zero();
  for (const Vec3& point : points) sum += point;
  return sum / static_cast<double>(points.size());
}

Bounds boundsOf(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3& point : points) bounds.extend(point);
  return bounds;
}

double width(const Winding& winding) {
  double perimeter = 0;
  for (size_t i = 0; i < winding.size(); ++i) perimeter += (winding[i] - winding[(i + 1) % winding.size()]).norm();
  return perimeter > 0 ? 2 * area(winding) / perimeter : 0;
}

void keepCorners(Winding& winding) {
  for (size_t i = 0; i < winding.size() && winding.size() >= 3;) {
    const Vec3& before = winding[(i + winding.size() - 1) % winding.size()];
    const Vec3 chord = winding[(i + 1) % winding.size()] - before;
    if (chord.cross(winding[i] - before).squaredNorm() <=
        kCollinearDistance * kCollinearDistance * chord.squaredNorm()) {
      winding.erase(winding.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      ++i;
    }
  }
  if (winding.size() < 3) winding.clear();
}

std::optional<Winding> joined(const Winding& a, const Winding& b, const Vec3& normal) {
  const auto same = [](const Vec3& p, const Vec3& q) {
    return (p - q).squaredNorm() <= kCollinearDistance * kCollinearDistance;
  };
  const auto at = [](const Winding& winding, size_t i) -> const Vec3& { return winding[i % winding.size()]; };
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) {
      // a runs along the shared edge from i to i + 1, and b runs back along it from j to j + 1.
      if (!same(a[i], at(b, j + 1)) || !same(at(a, i + 1), b[j])) continue;
      if (bulge(at(a, i + a.size() - 1), a[i], at(b, j + 2), normal) < -kCollinearDistance ||
          bulge(at(b, j + b.size() - 1), b[j], at(a, i + 2), normal) < -kCollinearDistance) {
        return std::nullopt;
      }
      Winding both;
      both.reserve(a.size() + b.size() - 2);
      for (size_t k = 1; k < a.size(); ++k) both.push_back(at(a, i + k));
      for (size_t k = 1; k < b.size(); ++k) both.push_back(at(b, j + k));
      keepCorners(both);
      if (both.empty()) return std::nullopt;
      return both;
    }
  }
  return std::nullopt;
}

}  // namespace mapc
