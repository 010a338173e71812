#pragma once

#include "dungeon/layout.h"
#include "dungeon/thing.h"
#include "world/family.h"

namespace mapc::dungeon {

/// Lights for every space that has a ceiling, redder with depth, and a sun if any has none.
std::vector<Thing> lampsOf(const Layout& layout, Family family);

/// Quake has its sun, and its settings for all light, among the keys of worldspawn.
std::vector<Entity::Pair> worldLightOf(const Options& options, Family family);

}  // namespace mapc::dungeon
