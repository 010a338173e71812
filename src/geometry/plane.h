#pragma once

#include <utility>

#include "geometry/vec.h"

namespace mapc {

/// The points with normal . p = dist. The front is the side that the unit normal points to.
struct Plane {
  Vec3 normal = Vec3::UnitZ();
  double dist = 0;

  static Plane through(const Vec3& point, const Vec3& normal) { return {normal, normal.dot(point)}; }

  [[nodiscard]] double distanceTo(const Vec3& point) const { return normal.dot(point) - dist; }

  /// The least and greatest distance of any point in the box.
  [[nodiscard]] std::pair<double, double> distancesTo(const Bounds& box) const {
    const double middle = distanceTo(box.center());
    const double reach = 0.5 * normal.cwiseAbs().dot(box.sizes());
    return {middle - reach, middle + reach};
  }

  /// Subtracting from zero, unlike negating, never gives -0.
  [[nodiscard]] Plane flipped() const { return {Vec3::Zero() - normal, 0 - dist}; }

  [[nodiscard]] Plane moved(const Eigen::Isometry3d& motion) const {
    const Vec3 turned = motion.linear() * normal;
    return {turned, dist + turned.dot(motion.translation())};
  }

  [[nodiscard]] int dominantAxis() const {
    int axis = 0;
    normal.cwiseAbs().maxCoeff(&axis);
    return axis;
  }

  [[nodiscard]] bool isAxial() const { return (normal.array() == 0).count() == 2; }

  /// Of a plane and its opposite, the one that trees and files use.
  [[nodiscard]] bool isCanonical() const { return normal[dominantAxis()] > 0; }
  [[nodiscard]] Plane canonical() const { return isCanonical() ? *this : flipped(); }

  bool operator==(const Plane& other) const { return dist == other.dist && normal == other.normal; }
};

}  // namespace mapc
