#pragma once

#include <vector>

#include "world/world.h"

namespace mapc {

/// Reports as errors the changes from the world's entities to `entities` that its baked light does not show.
void checkBakedLight(const std::vector<Entity>& entities, const World& world, Diagnostics& diagnostics);

}  // namespace mapc
