#pragma once

#include <vector>

#include "support/runner.h"
#include "world/level.h"
#include "world/target.h"

namespace mapc {

/// For each model, the parts of its brushes' sides that no other brush covers.
/// Every exposed point of a surface is on exactly one polygon. Detail that is not in the tree keeps some that are
/// buried in solids.
std::vector<ModelPolygons> exposePolygons(const Level& level, const GeometryRules& rules, Runner& runner);

}  // namespace mapc
