#pragma once

#include <vector>

#include "world/light_plan.h"
#include "world/world.h"

namespace mapc {

/// Whether the plan shades two faces as one curve where they meet. `otherMiddle` is in the space of their model.
bool smoothTogether(const World& world, const LightPlan& plan, int face, int other, const Vec3& otherMiddle);

/// A normal for each corner of each face, in order: those that the world stores, or else as the plan smooths them.
std::vector<Vec3f> cornerNormalsOf(const World& world, const LightPlan& plan);

}  // namespace mapc
