#pragma once

#include "support/runner.h"
#include "world/level.h"
#include "world/target.h"
#include "world/world.h"

namespace mapc {

/// A world that can only be looked at, for a level that does not build: the exposed polygons as faces, the terrain, and
/// the entities with the static props among them. It has no tree.
World sketchOf(const Level& level, const Target& target, Runner& runner);

}  // namespace mapc
