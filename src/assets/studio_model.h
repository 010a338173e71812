#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "assets/search_paths.h"
#include "world/entity.h"

namespace mapc {

/// How an entity shows a GoldSrc studio model. A choice that the model lacks falls back as it does in the game.
struct StudioPose {
  Eigen::Affine3d placement = Eigen::Affine3d::Identity();
  int body = 0;
  int skin = 0;
  int sequence = 0;  ///< The model stands as in its first frame.

  /// From origin, angles or angle, xform or scale, body, skin and sequence.
  static StudioPose of(const Entity& entity);
};

struct StudioTexture {
  bool isAdditive = false;  ///< Adds to what is behind it, and so hides nothing.
  int width = 0;
  int height = 0;
  std::vector<bool> holes;  ///< By row. Empty unless the texture is masked.
};

/// A model's surface in world space.
struct StudioMesh {
  struct Triangle {
    std::array<Vec3f, 3> corners;  ///< Counter-clockwise from the front.
    std::array<Vec2f, 3> coordinates;
    int texture = 0;
  };

  std::vector<Triangle> triangles;
  std::vector<StudioTexture> textures;
};

/// Reads an MDL of version 10, such as "models/tree.mdl", and the files in which it may keep its textures (treeT.mdl)
/// and its sequences (tree01.mdl). Throws MapError, naming the file: "missing-model" or "damaged-file".
StudioMesh loadStudioModel(SearchPaths& content, std::string_view name, const StudioPose& pose);

}  // namespace mapc
