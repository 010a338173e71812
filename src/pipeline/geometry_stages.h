#pragma once

#include <optional>

#include "pipeline/job.h"
#include "world/level.h"
#include "world/world.h"

namespace mapc {

/// From brushes to a world that the game can load, without vis or light. Nothing where the job stops before that.
/// Writes the .lin file of a leak, and then throws BuildStopped unless leaks are allowed.
std::optional<World> buildGeometry(const Level& level, Job& job);

}  // namespace mapc
