#pragma once

#include "inspect/scene/scene.h"
#include "support/runner.h"

namespace mapc {

/// The light on surfaces that face +x, -x, +y, -y, +z and -z. Linear; 1 shows a texture as it is.
struct AmbientCube {
  std::array<Rgb, 6> sides{Rgb::Zero(), Rgb::Zero(), Rgb::Zero(), Rgb::Zero(), Rgb::Zero(), Rgb::Zero()};

  [[nodiscard]] Rgb facing(const Vec3f& normal) const;
};

/// The light of a scene that is not in lightmaps.
struct SceneLight {
  struct Probe {
    Vec3f position;
    AmbientCube indirect;
  };

  /// Source's own. For a map that has none, one in each open leaf, gathered from the lightmaps.
  std::vector<Probe> probes;
  /// Per instance, an estimate of all the light on a prop: the nearest probe's, and that on the floor below it.
  std::vector<AmbientCube> props;
};

SceneLight lightOf(const Scene& scene, const World& world, DynamicRange range, Runner& runner);

/// For each vertex of each part of each prop, in order: its baked light where the map has that, else the estimate.
std::vector<Rgb> propVertexLight(const Scene& scene, const SceneLight& light, DynamicRange range, PictureShelf& files);

}  // namespace mapc
