#pragma once

#include <map>
#include <string>

#include "dungeon/brush.h"
#include "world/family.h"

// The textures of a dungeon. They are drawn here, so that it needs nothing from a game.
namespace mapc::dungeon {

/// Beside the map. For Source it is a game folder, and never the map's own, where a gameinfo.txt would hide the real
/// one.
inline constexpr std::string_view kContentFolder = "dungeon-content";

/// As a map names it.
std::string textureOf(Surface surface, Family family);
/// That of the box of pictures round the level. Empty for Quake, which draws the sky's texture itself.
std::string_view skyNameOf(Family family);
/// From the map's folder.
std::string wadPathOf(Family family);

/// Each file by its path from the map's folder. They are the same for every level.
std::map<std::string, std::string> contentOf(Family family);

}  // namespace mapc::dungeon
