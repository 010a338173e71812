#include "geometry/winding.h"

#include <boost/container/small_vector.hpp>

namespace mapc {
namespace {

/// Cuts a winding that has points on both sides, and leaves in it what is behind. `front` may be null.
void cut(Winding& winding, const Plane& plane, Winding* front) {
  // Which side a point is on cannot be predicted, so each is written to both, and counted only where it belongs.
  // Rounding may make a winding cross the plane more than twice.
  const size_t most = 2 * winding.size();
  boost::container::small_vector<Vec3, 48> room(2 * most, boost::container::default_init);
  Vec3* ahead = room.data();
  Vec3* behind = ahead + most;
  const Vec3* previous = &winding.back();
  double before = plane.distanceTo(*previous);
  for (const Vec3& point : winding) {
    const double here = plane.distanceTo(point);
    if (std::min(-std::min(before, here), std::max(before, here)) > kOnPlane) {
      *ahead++ = *behind++ = before > 0 ? crossing(*previous, before, point, here, plane)
                                        : crossing(point, here, *previous, before, plane);
    }
    *ahead = *behind = point;
    ahead += here >= -kOnPlane ? 1 : 0;
    behind += here <= kOnPlane ? 1 : 0;
    previous = &point;
    before = here;
  }
  if (front != nullptr) front->assign(room.data(), ahead);
  winding.assign(room.data() + most, behind);
}

/// How far `corner` lies outside the line from `before` to `after`; negative where it makes a dent.
double bulge(const Vec3& before, const Vec3& corner, const Vec3& after, const Vec3& normal) {
  return (corner - before).dot((after - before).cross(normal).normalized());
}

}  // namespace

Winding sectionOf(const Bounds& box, const Plane& plane) {
  // The box's outline along the plane's main axis, laid on the plane. Only two of its sides can cut that.
  const int axis = plane.dominantAxis();
  const int u = (axis + (plane.normal[axis] > 0 ? 1 : 2)) % 3;
  const int v = 3 - axis - u;
  if (std::min(box.sizes()[u], box.sizes()[v]) <= kOnPlane) return {};
  Winding winding(4);
  for (int corner = 0; corner < 4; ++corner) {
    Vec3& point = winding[corner];
    point[u] = (corner == 1 || corner == 2 ? box.max() : box.min())[u];
    point[v] = (corner >= 2 ? box.max() : box.min())[v];
    point[axis] = (plane.dist - plane.normal[u] * point[u] - plane.normal[v] * point[v]) / plane.normal[axis] + 0.0;
  }
  keepBehind(winding, Plane{Vec3::Unit(axis), box.min()[axis]}.flipped());
  keepBehind(winding, {Vec3::Unit(axis), box.max()[axis]});
  return winding;
}

SplitWinding split(Winding winding, const Plane& plane) {
  const auto [least, greatest] = distancesTo(plane, winding);
  if (greatest <= kOnPlane) return {{}, std::move(winding)};
  if (least >= -kOnPlane) return {std::move(winding), {}};
  SplitWinding parts{{}, std::move(winding)};
  cut(parts.back, plane, &parts.front);
  return parts;
}

void keepBehind(Winding& winding, const Plane& plane) {
  const auto [least, greatest] = distancesTo(plane, winding);
  if (greatest <= kOnPlane) return;
  least < -kOnPlane ? cut(winding, plane, nullptr) : winding.clear();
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
