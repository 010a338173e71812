#pragma once

#include <span>
#include <string>

#include "world/family.h"

namespace mapc {

struct WadLump {
  std::string name;
  std::string bytes;
};

/// A WAD2 for Quake or a WAD3 for GoldSrc, in which every lump is marked as a texture.
std::string writeWad(std::span<const WadLump> lumps, Family family);

}  // namespace mapc
