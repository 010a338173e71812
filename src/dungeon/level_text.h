#pragma once

#include <string>

#include "dungeon/dungeon.h"

namespace mapc::dungeon {

/// As Hammer saves it.
std::string vmfOf(const Dungeon& dungeon);

/// In Valve's format 220, which keeps textures in place on turned brushes.
std::string mapOf(const Dungeon& dungeon);

}  // namespace mapc::dungeon
