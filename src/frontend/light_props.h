#pragma once

#include "assets/search_paths.h"
#include "world/entity.h"
#include "world/light_plan.h"

namespace mapc {

/// Whether a GoldSrc entity asks for its studio model to cast a shadow.
bool castsModelShadow(const Entity& entity);

/// Adds the models of those entities to a plan. One that cannot be read is left out, with a warning.
void addModelShadows(const std::vector<Entity>& entities, SearchPaths& content, LightPlan& plan,
                     Diagnostics& diagnostics);

}  // namespace mapc
