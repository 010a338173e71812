#pragma once

#include "pipeline/job.h"
#include "world/world.h"

namespace mapc {

/// Records how much of each limit the world uses, and reports as errors those that it passes.
/// Where the target has a roomier form, the job and the world change to that instead.
void checkLimits(World& world, Job& job);

/// How much the world has of each thing that the target limits.
std::vector<Usage> usagesOf(const World& world, const Target& target);

/// Of a count that is over its limit.
std::string wordsForExcess(const Usage& usage, const Target& target);

/// An error for each of the target's limits that the world passes.
std::vector<Diagnostic> passedLimits(const World& world, const Target& target, const std::string& file);

}  // namespace mapc
