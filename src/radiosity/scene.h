#pragma once

#include <vector>

#include "geometry/bounds_tree.h"
#include "geometry/ray_scene.h"
#include "radiosity/receiver.h"

namespace mapc {

/// A brush that casts shadows.
struct ShadowBrush {
  Eigen::AlignedBox3f bounds;           ///< With kMargin added.
  std::vector<Eigen::Vector4f> planes;  ///< Normal and negated distance.

  /// A sample this near a brush would be shadowed by it at random.
  static constexpr float kMargin = 0.1F;

  [[nodiscard]] bool buries(const Vec3f& point) const;
};

/// What light meets in a world. Read-only once it is built.
class LitScene {
 public:
  /// A polygon's tag in `rays` is its receiver, or one of these.
  static constexpr int kSky = -1;
  static constexpr int kBlack = -2;

  explicit LitScene(const World& source);

  const World& world;
  Tree tree;
  std::vector<Receiver> receivers;
  RayScene rays;
  std::vector<int> skyClusters;  ///< Those with a sky face.

  /// The tag of what a traced ray hit. A ray that leaves the map went out by its leak, or by a hairline crack.
  [[nodiscard]] int tagHit(const RayPacket& packet, int lane) const {
    return packet.triangle[lane] < 0 ? beyond_ : rays.tagOf(packet.triangle[lane]);
  }

  [[nodiscard]] std::vector<const ShadowBrush*> brushesTouching(const Bounds& box) const;
  template <class Visit>
  void forEachReceiverTouching(const Bounds& box, const Visit& visit) const {
    receiverTree_.forEachTouching(box, visit);
  }
  [[nodiscard]] bool isBuried(const Vec3f& point) const;
  [[nodiscard]] int clusterAt(const Vec3f& point) const {
    return tree.leaves[tree.leafAt(point.cast<double>())].cluster;
  }

 private:
  void addShadowBrushes(const World::Model& model, const Eigen::Isometry3d& placement, std::vector<Bounds>& boxes);
  void addFaces(int model, const Entity* entity, const std::vector<int>& firstCorners);
  void findClusters();

  int beyond_;
  std::vector<ShadowBrush> brushes_;
  BoundsTree brushTree_;
  BoundsTree receiverTree_;
};

}  // namespace mapc
