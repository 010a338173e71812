#pragma once

#include <vector>

#include "geometry/bounds_tree.h"
#include "radiosity/prop_shadows.h"
#include "radiosity/receiver.h"
#include "radiosity/screens.h"

namespace mapc {

/// A convex solid that casts shadows.
struct ShadowBrush {
  Eigen::AlignedBox3f bounds;           ///< With kMargin added.
  std::vector<Eigen::Vector4f> planes;  ///< Normal and negated distance.
  bool isCell = false;                  ///< A leaf of a tree, which may fill very little of its box.
  bool isPorous = false;                ///< It is an entity's, and light enters it wherever it has no face.

  /// A sample this near a brush would be shadowed by it at random.
  static constexpr float kMargin = 0.1F;

  [[nodiscard]] bool buries(const Vec3f& point) const;
  /// Whether a straight line between two points passes through it.
  [[nodiscard]] bool parts(const Vec3f& from, const Vec3f& to) const;
  /// Whether it buries any part of a convex polygon.
  [[nodiscard]] bool buriesAnyOf(std::span<const Vec3f> corners) const;
};

/// What light meets in a world. Read-only once it is built.
class LitScene {
 public:
  /// A polygon's tag is its receiver, or kBlack, or for sky kSky less its texture.
  static constexpr int kBlack = -1;
  static constexpr int kSky = -2;
  static constexpr bool isSky(int tag) { return tag <= kSky; }

  LitScene(const World& source, const LightPlan& lightPlan);

  const World& world;
  const LightPlan& plan;
  Tree tree;
  std::vector<LitTerrain> terrains;
  std::vector<Receiver> receivers;  ///< The backs of translucent faces come last.
  RayScene rays;                    ///< What stops all light.
  Screens screens;
  PropShadows props;
  std::vector<int> skyClusters;  ///< Those with a sky face.

  /// Finds what each ray sees first.
  void look(RayPacket& packet, LaneMask lanes) const {
    rays.intersect(packet, lanes);
    if (!screens.empty()) screens.stop(packet, lanes);
  }

  /// The same from a surface, whose rays see no sky where the 3D skybox has scenery.
  void lookOut(RayPacket& packet, LaneMask lanes, int prop = -1, RaySpread spread = RaySpread::Together) const;
  /// The same as if there were no props, as a model that stands in one needs.
  void lookPastProps(RayPacket& packet, LaneMask lanes) const {
    (plan.props.empty() ? rays : bareRays_).intersect(packet, lanes);
  }
  /// Of rays that have reached the sky, those that pass all of the 3D skybox's scenery.
  [[nodiscard]] LaneMask clearOfScenery(const RayPacket& packet, LaneMask lanes) const;

  /// The tag of what a traced ray hit. A ray that leaves the map went out by its leak, or by a hairline crack.
  [[nodiscard]] int tagHit(const RayPacket& packet, int lane) const {
    const int triangle = packet.triangle[lane];
    if (triangle >= 0) return rays.tagOf(triangle);
    if (triangle == kScenery) return kBlack;
    return triangle == -1 ? beyond_ : screens.tagOfStop(triangle);
  }

  [[nodiscard]] bool hitsTerrain(const RayPacket& packet, int lane) const {
    const int tag = tagHit(packet, lane);
    return tag >= 0 && receivers[tag].terrain != nullptr;
  }

  /// What an archive of samples or patches points into.
  [[nodiscard]] std::tuple<std::span<const ShadowBrush>, std::span<const Receiver>> pools() const {
    return {brushes_, receivers};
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
  /// The cluster whose PVS holds all that a point can light, or kNoCluster where there is no telling.
  [[nodiscard]] int clusterLitFrom(const Vec3f& point) const;

 private:
  /// In place of the triangle of a ray that scenery stopped.
  static constexpr int kScenery = std::numeric_limits<int>::min();

  struct Skybox {
    SkyCamera camera;
    int area;
    Eigen::AlignedBox3f bounds;
  };

  [[nodiscard]] int areaAt(const Vec3f& point) const { return world.leaves[tree.leafAt(point.cast<double>())].area; }
  void findSkyboxes();
  void addBrushes(int model, std::vector<Bounds>& boxes);
  void addCells(int model, const ModelRules& rules, std::vector<Bounds>& boxes);
  void addSolid(std::span<const Plane> planes, const Bounds& bounds, bool isCell, std::vector<Bounds>& boxes);
  void addHiddenSide(Winding side, const Vec3& normal, int tag);
  void addFaces();
  /// `receiver` is -1 where the face is none.
  void addFace(int index, int model, int receiver);
  /// `winding` is where `placement` puts the face.
  void addShadow(const World::Face& face, Winding winding, const Eigen::Isometry3d& placement, const Shadow& shadow,
                 int tag);
  void addTerrain(const World::Face& face, const Shadow& shadow, int tag);
  void addCopy(const ModelCopy& copy);

  void findClusters();

  int beyond_;
  RayScene bareRays_;
  std::vector<Skybox> skyboxes_;
  std::vector<ShadowBrush> brushes_;
  BoundsTree brushTree_;
  BoundsTree receiverTree_;
};

}  // namespace mapc
