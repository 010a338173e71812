#pragma once

#include <functional>
#include <optional>

#include "geometry/ray_scene.h"
#include "world/terrain_mesh.h"
#include "world/world.h"

namespace mapc {

/// The opaque faces of a world as the game shows them, to look at along rays.
class DrawnFaces {
 public:
  explicit DrawnFaces(const World& world);

  struct Hit {
    int face;
    std::array<double, 2> place;  ///< In the face's luxel space,
    std::array<double, 2> texel;  ///< and in its texture.
    float blend;                  ///< The share of terrain's second texture.
    Vec3f point;
    Vec3f normal;
  };

  /// What each ray sees. Faces are seen through from behind, as in the game, and wherever `isClear` says so.
  [[nodiscard]] std::array<std::optional<Hit>, kPacketSize> trace(
      RayPacket& packet, LaneMask lanes, const std::function<bool(const Hit&)>& isClear = {}) const;

  /// Linear, with every style on. 1 shows a texture as it is.
  [[nodiscard]] Rgb lightAt(const Hit& hit, DynamicRange range) const;

  /// The outline of a face, where it is in the world.
  [[nodiscard]] Winding rimOf(int face) const;

 private:
  [[nodiscard]] Hit hitOf(const RayPacket& packet, int lane) const;

  const World& world_;
  std::vector<Eigen::Isometry3d> toModels_;
  std::vector<int> models_;            ///< Per face.
  std::vector<TerrainMesh> terrains_;  ///< Per displacement,
  std::vector<int> firstTriangles_;    ///< and where it is in the scene.
  RayScene scene_;
};

}  // namespace mapc
