#pragma once

#include "support/diagnostics.h"
#include "world/level.h"
#include "world/target.h"

namespace mapc {

/// Cuts each side's winding from the brush's planes, and removes the sides that do not touch the brush.
/// Returns false, and says why, where the planes enclose no solid that the target can hold.
bool shapeBrush(Brush& brush, const Level& level, const Target& target, Diagnostics& diagnostics);

/// Gives all sides that were meant to lie on one plane the very same plane and PlaneId.
/// Returns the brushes with a side that moved, which need shaping again.
std::vector<int> weldPlanes(std::vector<Brush>& brushes);

}  // namespace mapc
