#pragma once

#include "dungeon/brush.h"
#include "dungeon/dice.h"
#include "dungeon/layout.h"

namespace mapc::dungeon {

/// Detail brushes for a room: arches, pilasters, beams and columns. All that reaches the floor stands on the lines
/// between cells, so the middle of each cell is free and so is the way from one to the next.
std::vector<Brush> ornamentsOf(const Space& room, Dice& dice);

}  // namespace mapc::dungeon
