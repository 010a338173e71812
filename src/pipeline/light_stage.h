#pragma once

#include "pipeline/job.h"
#include "world/world.h"

namespace mapc {

/// The dynamic ranges that the job is to bake for this world.
std::vector<DynamicRange> rangesToBake(const World& world, const Job& job);

/// Bakes the light of the world's entities, and of the textures in the game's and the map's .rad files.
void lightWorld(World& world, Job& job);

}  // namespace mapc
