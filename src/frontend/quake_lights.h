#pragma once

#include "world/light_plan.h"
#include "world/world.h"

namespace mapc {

/// Adds the lights of a Quake map's entities and worldspawn, with their slides and dirt, to a plan that has its
/// models.
/// `ownerOfFace` has the entity or group whose keys each face follows.
void addQuakeLights(const World& world, std::span<const Entity* const> ownerOfFace, LightPlan& plan,
                    Diagnostics& diagnostics);

}  // namespace mapc
