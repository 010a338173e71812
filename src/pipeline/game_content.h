#pragma once

#include "assets/wad_search.h"
#include "pipeline/job.h"

namespace mapc {

/// Where Valve's tools look: the variable that Hammer sets, then the folders above the map.
std::optional<std::filesystem::path> gameFolderFor(const BuildOptions& options);

/// Gives the job the files of its game.
void loadContent(Family family, Job& job);

/// Those that a Quake or GoldSrc map takes its textures from.
WadSet wadsOf(const Entity& worldspawn, Job& job);

}  // namespace mapc
