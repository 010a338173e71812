#pragma once

#include "world/world.h"

namespace mapc {

/// How many pages of 128 by 128 luxels Quake or GoldSrc packs the world's lightmaps into when it loads it.
int countLightmapPages(const World& world);

}  // namespace mapc
