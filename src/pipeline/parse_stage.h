#pragma once

#include "pipeline/job.h"
#include "world/level.h"
#include "world/world.h"

namespace mapc {

/// Where Valve's tools look: the variable that Hammer sets, then the folders above the map.
std::optional<std::filesystem::path> gameFolderFor(const BuildOptions& options);

/// Reads the map, and settles the job's game and target.
Level parseLevel(Job& job);

/// The same for a BSP by any compiler, which is readied for new light where that is asked for.
World openCompiledMap(Job& job);

/// Gives the textures of a compiled Quake or GoldSrc map the pixels and the palette that it leaves to its WADs.
void fetchPictures(World& world, Job& job);

}  // namespace mapc
