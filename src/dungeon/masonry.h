#pragma once

#include "dungeon/brush.h"
#include "dungeon/layout.h"

namespace mapc::dungeon {

/// A floor, a ceiling, and walls with gaps for the doorways. Those of all spaces seal the level.
std::vector<Brush> shellOf(const Space& space);

std::vector<Brush> stepsOf(const Space& stairs);

}  // namespace mapc::dungeon
