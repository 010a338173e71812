#pragma once

#include "frontend/map_file.h"
#include "frontend/texture_shelf.h"
#include "world/level.h"

namespace mapc {

/// A map by the rules of Quake or GoldSrc, with textures from WADs.
Level readWadLevel(MapFile map, TextureShelf& shelf, const Target& target, Diagnostics& diagnostics);

}  // namespace mapc
