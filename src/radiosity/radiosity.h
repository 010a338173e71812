#pragma once

#include "support/runner.h"
#include "world/light_plan.h"
#include "world/quality.h"
#include "world/target.h"
#include "world/world.h"

namespace mapc {

/// Lightmaps and, where the plan lists lights, those and ambient cubes. Uses the world's PVS where it has one.
Lighting bakeLighting(const World& world, const LightPlan& plan, Quality quality, const Target& target, Runner& runner,
                      Diagnostics& diagnostics);

}  // namespace mapc
