#pragma once

#include <optional>
#include <string>

#include "assets/wad_search.h"
#include "frontend/map_file.h"

namespace mapc {

struct FamilyGuess {
  Family family;
  std::string reason;
};

/// Whether a .map is for Quake or GoldSrc. Nothing where it gives no clue, or its best clues disagree.
std::optional<FamilyGuess> guessFamily(const MapFile& map, const WadSet& wads);

}  // namespace mapc
