#pragma once

#include "pipeline/job.h"
#include "world/world.h"

namespace mapc {

/// Reports the mistakes in lights that can be found before there is any geometry.
void checkLights(const std::vector<Entity>& entities, Job& job);

/// Bakes the light of the world's entities, and of the textures in the game's and the map's .rad files.
void lightWorld(World& world, Job& job);

}  // namespace mapc
