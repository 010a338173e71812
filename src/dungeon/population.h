#pragma once

#include <map>

#include "dungeon/cast.h"
#include "dungeon/ground.h"
#include "dungeon/thing.h"

namespace mapc::dungeon {

/// Starts, monsters and items, each on the floor of a room. `grounds` is by the position of a space in the layout.
std::vector<Thing> populate(const Layout& layout, const std::map<int, Ground>& grounds, const Cast& cast, Dice& dice);

}  // namespace mapc::dungeon
