#pragma once

#include <vector>

#include "world/entity.h"
#include "world/target.h"

namespace mapc {

/// Gives each name that lights carry a style of its own, through which the game switches them, and likewise what else
/// can be switched. A name that has a style among `earlier`, the entities of an existing BSP, keeps it.
/// Entities that only a compiler knows become lights that the game does. Doing it twice changes nothing more.
void assignLightStyles(std::vector<Entity>& entities, const std::vector<Entity>& earlier, const Target& target,
                       Diagnostics& diagnostics);

}  // namespace mapc
