#pragma once

#include "pipeline/job.h"
#include "world/world.h"

namespace mapc {

/// Reads a BSP by any compiler, and settles the job's game and target. It is readied for new light where that is asked
/// for.
World openCompiledMap(Job& job);

/// Gives the textures of a compiled Quake or GoldSrc map the pixels and the palette that it leaves to its WADs.
void fetchPictures(World& world, Job& job);

}  // namespace mapc
