#pragma once

#include <string>
#include <string_view>

#include "world/world.h"

// Quake's BSP format, version 29 and its wide form BSP2, and GoldSrc's, version 30, which differs in its colours.
namespace mapc {

World readQbsp(std::string_view bytes);
std::string writeQbsp(const World& world);

/// In bytes.
struct QbspSizes {
  int textures;
  int light;
  int visibility;
};
QbspSizes sizesOfLumps(const World& world);

/// The file has one leaf that stands for nearly all solid ones.
struct QbspLeafCounts {
  int all;
  int ofWorld;
};
QbspLeafCounts countStoredLeaves(const World& world);

}  // namespace mapc
