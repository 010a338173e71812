#pragma once

#include "support/diagnostics.h"
#include "support/runner.h"
#include "world/world.h"

// GoldSrc draws a translucent brush entity without its lightmaps. With `zhlt_embedlightmap`, each of its faces gets a
// texture of its own that has the steady light multiplied in, one pixel to `zhlt_embedlightmapresolution` texels.
namespace mapc {

/// Appends those textures and their texinfos to a lit world, and fits the faces' lightmaps to the new texinfos.
/// It needs the pictures of the textures in use, embedded or not. Each new texture's name holds the number of the
/// texinfo that it replaces, as SDHLT's do, so texinfos must not be dropped or renumbered afterwards.
void embedLightmaps(World& world, Runner& runner, Diagnostics& diagnostics);

/// Takes out what embedLightmaps or SDHLT put in, before a map is lit again. A face whose lightmap then has
/// other extents is left without one.
void removeEmbeddedLightmaps(World& world);

}  // namespace mapc
