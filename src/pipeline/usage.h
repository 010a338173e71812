#pragma once

#include "pipeline/job.h"
#include "world/world.h"

namespace mapc {

/// Records how much of each limit the world uses, and reports as errors those that it passes.
void checkLimits(const World& world, Job& job);

}  // namespace mapc
