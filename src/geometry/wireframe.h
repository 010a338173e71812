#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/winding.h"

namespace mapc {

/// A bounded convex space, kept as corners and edges. It is several times quicker to cut than a Polytope, and has no
/// facets to give.
class Wireframe {
 public:
  struct Edge {
    std::array<uint32_t, 2> ends;   ///< In corners().
    std::array<uint32_t, 2> walls;  ///< Those that meet in it.
  };

  Wireframe() = default;
  explicit Wireframe(const Bounds& box);

  [[nodiscard]] bool empty() const { return corners_.empty(); }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// Three edges end in each, so where more walls meet, several corners are in one place.
  [[nodiscard]] std::span<const Vec3> corners() const { return corners_; }
  [[nodiscard]] std::span<const Edge> edges() const { return edges_; }

  /// How far inside the point is; negative outside.
  [[nodiscard]] double depthOf(const Vec3& point) const;
  /// The least and greatest distance from the plane.
  [[nodiscard]] std::pair<double, double> distancesTo(const Plane& plane) const {
    return mapc::distancesTo(plane, corners_);
  }
  /// The part behind a plane.
  [[nodiscard]] Wireframe behind(const Plane& plane) const;
  /// The parts in front of a plane and behind it.
  [[nodiscard]] std::array<Wireframe, 2> split(const Plane& plane) const {
    return {behind(plane.flipped()), behind(plane)};
  }

 private:
  std::vector<Vec3> corners_;
  std::vector<Edge> edges_;
  std::vector<Plane> walls_;  ///< Facing out.
  Bounds bounds_;
};

}  // namespace mapc
