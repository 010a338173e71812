#pragma once

#include <vector>

#include "world/light_plan.h"
#include "world/world.h"

namespace mapc {

/// A normal for each corner of each face, in order: those that the world stores, or else as the plan smooths them.
std::vector<Vec3f> cornerNormalsOf(const World& world, const LightPlan& plan);

}  // namespace mapc
