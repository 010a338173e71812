#pragma once

#include <optional>

#include "world/level.h"

namespace mapc {

/// Gives all sides that were meant to lie on one plane the very same plane and PlaneId.
/// Returns the brushes with a side that moved, which need shaping again.
/// A narrow side fits planes of many slopes, and one of them may slice the rest of its brush. No side takes a plane
/// that cuts in deeper than `deepestCut`. Stored maps keep the planes that the front end gets with no such limit.
std::vector<int> weldPlanes(std::vector<Brush>& brushes, std::optional<double> deepestCut = std::nullopt);

}  // namespace mapc
