#pragma once

#include <vector>

#include "world/level.h"
#include "world/target.h"
#include "world/world.h"

// What a partial rebuild must know of how a map has changed since its BSP was built. The BSP itself is the record.
namespace mapc {

/// For each of the level's models, the world's that was built from the same brushes.
/// Reports as errors the brushes that were added, changed or removed.
std::vector<int> matchModels(const Level& level, const World& world, Diagnostics& diagnostics);

/// Reports as errors the entities that are now where the BSP has no open space.
void checkOccupants(const Level& level, const World& world, const Target& target, Diagnostics& diagnostics);

}  // namespace mapc
