#pragma once

#include "inspect/export/lightmap_layout.h"

namespace mapc {

/// One page of lightmaps, as the files that docs/export.md describes.
struct AtlasImages {
  struct SwitchedLight {
    int style;
    Rgb colour;  ///< Where its mask is full.
  };

  struct Mask {
    std::string png;
    std::vector<SwitchedLight> lights;  ///< In red, green and blue.
  };

  std::string hdr;
  std::string colour;
  Rgb scale;
  Rgb bias;
  std::string direction;
  std::string occlusion;
  std::vector<Mask> masks;
};

/// `directions` are by face and luxel.
AtlasImages imagesOf(const LightmapLayout& layout, int page, std::span<const std::vector<Vec3f>> directions);

}  // namespace mapc
