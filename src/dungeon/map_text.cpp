#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dungeon/content.h"
#include "dungeon/level_text.h"
#include "dungeon/notation.h"

namespace mapc::dungeon {

std::string mapOf(const Dungeon& dungeon) {
  const bool isQuake = dungeon.family == Family::Quake;
  const Notation notation(dungeon);
  // TrenchBroom picks the game and the format by these lines.
  std::string text = fmt::format("// Game: {}\n// Format: Valve\n", isQuake ? "Quake" : "Half-Life");
  const auto addEntity = [&](const std::vector<Entity::Pair>& keys, const std::vector<Brush>& brushes) {
    text += "{\n";
    for (const auto& [key, value] : keys) text += fmt::format("\"{}\" \"{}\"\n", key, value);
    for (const Brush& brush : brushes) {
      const std::string texture = textureOf(brush.surface, dungeon.family);
      text += "{\n";
      for (int side = 0; side < brush.sideCount(); ++side) {
        const auto [corners, axes] = notation.of(brush, side);
        text +=
            fmt::format("( {} ) {} [ {} 0 ] [ {} 0 ] 0 1 1\n", fmt::join(corners, " ) ( "), texture, axes[0], axes[1]);
      }
      text += "}\n";
    }
    text += "}\n";
  };

  std::vector<Entity::Pair> world{
      {"classname", "worldspawn"}, {"mapversion", "220"}, {"wad", wadPathOf(dungeon.family)}};
  world.insert(world.end(), dungeon.worldKeys.begin(), dungeon.worldKeys.end());
  addEntity(world, dungeon.world);
  for (const Thing& thing : dungeon.things) addEntity(notation.keysOf(thing), {});
  std::vector<Entity::Pair> detailKeys{{"classname", "func_detail"}};
  // Without this GoldSrc's func_detail is structure.
  if (!isQuake) detailKeys.push_back({"zhlt_detaillevel", "1"});
  for (const Dungeon::Detail& detail : dungeon.details) addEntity(detailKeys, detail.brushes);
  return text;
}

}  // namespace mapc::dungeon
