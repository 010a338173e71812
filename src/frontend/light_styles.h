#pragma once

#include <vector>

#include "world/entity.h"
#include "world/target.h"

namespace mapc {

/// Gives each name that lights carry a style of its own, through which the game switches them.
/// A name that has a style among `earlier`, the entities of an existing BSP, keeps it.
void assignLightStyles(std::vector<Entity>& entities, const std::vector<Entity>& earlier, const Target& target,
                       Diagnostics& diagnostics);

}  // namespace mapc
