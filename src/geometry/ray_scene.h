#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "geometry/winding.h"

namespace mapc {

inline constexpr int kPacketSize = 16;

/// Up to kPacketSize rays, a lane each. They trace fastest when they start near each other and run alike.
/// The layout is Embree's, so that tracing copies nothing.
struct alignas(64) RayPacket {
  using Lanes = std::array<float, kPacketSize>;
  using Ids = std::array<int32_t, kPacketSize>;

  std::array<Lanes, 3> origin;
  Lanes near;
  std::array<Lanes, 3> direction;
  Lanes time;
  Lanes far;  ///< In lengths of `direction`. After RayScene::intersect, where the ray hit.
  Ids mask, id, flags;
  std::array<Lanes, 3> hitNormal;  ///< Not normalised; points to the front of the polygon.
  Lanes hitU, hitV;
  Ids triangle;  ///< After RayScene::intersect, -1 where the ray hit nothing.
  Ids geometry, instance;
  Ids instancePart;  ///< Only Embree 4.3 and later write this.

  void set(int lane, const Vec3f& from, const Vec3f& along, float length) {
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis][lane] = from[axis];
      direction[axis][lane] = along[axis];
    }
    far[lane] = length;
  }

  [[nodiscard]] Vec3f originOf(int lane) const { return {origin[0][lane], origin[1][lane], origin[2][lane]}; }
  [[nodiscard]] Vec3f directionOf(int lane) const {
    return {direction[0][lane], direction[1][lane], direction[2][lane]};
  }
  [[nodiscard]] Vec3f hitPoint(int lane) const { return originOf(lane) + far[lane] * directionOf(lane); }
  [[nodiscard]] Vec3f hitNormalOf(int lane) const {
    return {hitNormal[0][lane], hitNormal[1][lane], hitNormal[2][lane]};
  }
  [[nodiscard]] bool hitFront(int lane) const { return directionOf(lane).dot(hitNormalOf(lane)) < 0; }
};

/// A bit per lane of a packet.
using LaneMask = uint32_t;
constexpr LaneMask firstLanes(int count) { return (1U << count) - 1; }

/// A hint of how the rays of a packet run.
enum class RaySpread { Apart, Together };

/// Polygons to trace rays against, each with a number of the caller's choosing. The only user of Embree.
class RayScene {
 public:
  RayScene();
  ~RayScene();
  RayScene(const RayScene&) = delete;
  RayScene& operator=(const RayScene&) = delete;

  void add(const Winding& polygon, int tag);
  /// For a mesh: adds vertices, and returns the number by which addTriangle() knows the first.
  int addVertices(std::span<const Vec3f> vertices);
  void addTriangle(const std::array<int, 3>& corners, int tag);
  /// Starts as a copy of what another has been given so far.
  void copy(const RayScene& other);

  /// Call once, after the last add() and before the first ray.
  void commit();

  /// Finds the nearest hit of each ray in `lanes`.
  void intersect(RayPacket& packet, LaneMask lanes, RaySpread spread = RaySpread::Together) const;
  /// The rays among `lanes` that hit nothing.
  [[nodiscard]] LaneMask unblocked(RayPacket& packet, LaneMask lanes, RaySpread spread = RaySpread::Apart) const;

  /// Triangles are numbered in the order that they were added.
  [[nodiscard]] int triangleCount() const { return static_cast<int>(tags_.size()); }
  [[nodiscard]] int tagOf(int triangle) const { return tags_[triangle]; }

 private:
  struct Embree;
  std::unique_ptr<Embree> embree_;
  std::vector<Vec3f> vertices_;
  std::vector<std::array<uint32_t, 3>> triangles_;
  std::vector<int> tags_;
};

}  // namespace mapc
