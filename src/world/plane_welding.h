#pragma once

#include "world/level.h"

namespace mapc {

/// Gives all sides that were meant to lie on one plane the very same plane and PlaneId.
/// Returns the brushes with a side that moved, which need shaping again.
std::vector<int> weldPlanes(std::vector<Brush>& brushes);

}  // namespace mapc
