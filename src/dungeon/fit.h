#pragma once

#include "dungeon/dungeon.h"

namespace mapc::dungeon {

/// Throws MapError where the level would pass one of the target's limits, saying about how many rooms would not.
void requireFit(const Dungeon& dungeon, int rooms, const Target& target);

}  // namespace mapc::dungeon
