#pragma once

#include "inspect/export/glb_builder.h"
#include "inspect/export/lightmap_layout.h"
#include "inspect/scene/scene_light.h"

namespace mapc {

/// A cube's colours, facing +x, -x, +y, -y, +z and -z of glTF.
nlohmann::json gltfCubeOf(const AmbientCube& cube);

struct LevelParts {
  const World& world;
  const Scene& scene;
  const SceneLight& light;
  const LightmapLayout& layout;
  std::span<const int> occlusionTextures;  ///< Per atlas.
  double metresPerUnit;
};

/// Adds the materials and meshes, and a node for each instance and each entity with a place. Returns the nodes.
std::vector<int> addLevel(const LevelParts& level, Runner& runner, GlbBuilder& glb);

}  // namespace mapc
