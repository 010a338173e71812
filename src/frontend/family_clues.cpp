#include "frontend/family_clues.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/light_parts.h"
#include "support/indices.h"
#include "support/text.h"

namespace mapc {

std::optional<FamilyGuess> guessFamily(const MapFile& map, const WadSet& wads) {
  const std::string game = lowerCase(map.game.substr(0, map.game.find_last_not_of(' ') + 1));
  if (game == "quake" || game == "half-life")
    return FamilyGuess{game == "quake" ? Family::Quake : Family::GoldSrc,
                       fmt::format("as the editor saved it for {}", map.game)};

  const std::vector<Wad>& found = wads.listed.empty() ? wads.spare : wads.listed;
  const auto quakeWads = std::ranges::count(found, Family::Quake, &Wad::family);
  if (quakeWads == countOf(found) && quakeWads > 0)
    return FamilyGuess{Family::Quake, "as its textures are in WAD2 files"};
  if (quakeWads == 0 && !found.empty()) return FamilyGuess{Family::GoldSrc, "as its textures are in WAD3 files"};

  const auto anyLight = [&](const auto& holds) {
    return std::ranges::any_of(map.entities,
                               [&](const MapEntity& each) { return isLightClass(each.entity) && holds(each.entity); });
  };
  const bool hasQuakeLight =
      anyLight([](const Entity& light) { return light.number("light") && light.value("_light").empty(); });
  const bool hasGoldSrcLight =
      anyLight([](const Entity& light) { return !light.value("_light").empty() && !light.number("_light"); });
  if (hasQuakeLight == hasGoldSrcLight) return std::nullopt;
  return FamilyGuess{hasQuakeLight ? Family::Quake : Family::GoldSrc, "as its lights have that game's keys"};
}

}  // namespace mapc
