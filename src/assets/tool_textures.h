#pragma once

#include <string>
#include <string_view>

#include "world/family.h"
#include "world/flags.h"

// In Quake and GoldSrc a texture's name says all there is to say of it. Names here are in lower case.
namespace mapc {

struct TextureRole {
  /// What a brush is for, where that is more than its contents.
  enum class Purpose { Plain, Hint, Clip, BoundingBox, SplitFaces, Region, Antiregion };

  Contents contents = Contents::Solid;
  SurfaceFlags flags = SurfaceFlags::None;
  Purpose purpose = Purpose::Plain;
  /// A brush is what the first of its sides with the highest rank says. Ordinary textures have rank 0.
  int rank = 0;
  int hull = 0;              ///< The one clip hull that a clip is in, from 1; 0 for all.
  bool bevelsBrush = false;  ///< It makes every side of its brush a bevel.
  bool isPassable = false;   ///< It takes its brush out of the clip hulls.

  [[nodiscard]] bool needsPicture() const { return !hasAny(flags, SurfaceFlags::NoDraw | SurfaceFlags::Trigger); }
};

TextureRole roleOfTexture(std::string_view name, Family family);

/// What a texture of a .map is called in Source: a tool's material, or else the same.
std::string materialOfTexture(std::string_view name);
/// What a Source material is called in a family with WADs: a tool texture, or else the last part of its path.
std::string textureOfMaterial(std::string_view name, Family family);

}  // namespace mapc
