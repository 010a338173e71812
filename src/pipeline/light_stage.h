#pragma once

#include "pipeline/job.h"
#include "radiosity/light_account.h"
#include "world/world.h"

namespace mapc {

/// Reports the mistakes in lights that can be found before there is any geometry.
void checkLights(const std::vector<Entity>& entities, Job& job);

/// Bakes the light of the world's entities, and of the textures in the game's and the map's .rad files.
void lightWorld(World& world, Job& job);

/// Why the luxel nearest to each point has its colour, by the bake that lightWorld() would do. The world keeps its
/// light, which it must have in `range`. None where the lights have an error.
std::vector<LuxelAccount> explainLight(World& world, DynamicRange range, std::span<const Vec3> points, bool listsMissed,
                                       Job& job);

}  // namespace mapc
