#pragma once

#include "pipeline/job.h"
#include "world/level.h"

namespace mapc {

/// Reads the map, and settles the job's game and target.
Level parseLevel(Job& job);

}  // namespace mapc
