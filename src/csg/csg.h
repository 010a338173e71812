#pragma once

#include <vector>

#include "support/runner.h"
#include "world/level.h"

namespace mapc {

/// For each model, the parts of its brushes' sides that no other brush covers.
/// Every exposed point of a surface is on exactly one polygon. Detail keeps some that are buried in solids.
std::vector<ModelPolygons> exposePolygons(const Level& level, Runner& runner);

}  // namespace mapc
