#pragma once

#include <Eigen/Geometry>
#include <array>
#include <numbers>

namespace mapc {

using Vec3 = Eigen::Vector3d;   ///< Geometry is built in doubles.
using Vec3f = Eigen::Vector3f;  ///< Files, visibility and light use floats.
using Vec2f = Eigen::Vector2f;
using Bounds = Eigen::AlignedBox3d;

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

inline Bounds grown(const Bounds& bounds, double margin) {
  return {bounds.min().array() - margin, bounds.max().array() + margin};
}

/// A point as a diagnostic carries it. Adding zero turns -0 into 0.
inline std::array<double, 3> placeOf(const Vec3& point) { return {point.x() + 0.0, point.y() + 0.0, point.z() + 0.0}; }

/// The rotation that an entity's "pitch yaw roll" angles stand for. Its columns are forward, left and up.
inline Eigen::Matrix3d rotationOf(const Vec3& angles) {
  return (Eigen::AngleAxisd(radians(angles.y()), Vec3::UnitZ()) *
          Eigen::AngleAxisd(radians(angles.x()), Vec3::UnitY()) * Eigen::AngleAxisd(radians(angles.z()), Vec3::UnitX()))
      .toRotationMatrix();
}

}  // namespace mapc
