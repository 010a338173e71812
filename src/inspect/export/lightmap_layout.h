#pragma once

#include "inspect/scene/atlas.h"
#include "inspect/scene/face_lightmaps.h"
#include "inspect/scene/scene.h"

namespace mapc {

/// Whether a part goes into an exported level. The sky and what the game never draws do not.
bool isExported(const Scene& scene, const Scene::Part& part);

/// Where each exported face's lightmap is in the atlases.
struct LightmapLayout {
  /// Throws std::invalid_argument where a lightmap does not fit the side.
  LightmapLayout(const Scene& scene, const World& world, DynamicRange range, int side, int padding);

  struct Luxel {
    int face = -1;  ///< -1 in a gap.
    int number = 0;
  };

  /// What each pixel of a page shows, row by row from the top.
  [[nodiscard]] std::vector<Luxel> luxelsOf(int page) const;
  /// From 0 to 1 across and down the face's page.
  [[nodiscard]] Vec2f coordinatesOf(int face, const Vec2f& luxel) const;

  int padding;
  std::vector<FaceLightmaps> faces;
  Atlas atlas;  ///< With a place for each face.
};

}  // namespace mapc
