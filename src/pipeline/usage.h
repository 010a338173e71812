#pragma once

#include "pipeline/job.h"
#include "world/world.h"

namespace mapc {

/// Records how much of each limit the world uses, and reports as errors those that it passes.
/// Where the target has a roomier form, the job and the world change to that instead.
void checkLimits(World& world, Job& job);

}  // namespace mapc
