#include "dungeon/lamps.h"

#include <fmt/format.h>

#include <algorithm>

namespace mapc::dungeon {
namespace {

constexpr int kCellsPerLamp = 3;
constexpr int kSunYaw = 30;

/// A room's lamp, and that of a corridor, in each family's own units.
int brightnessOf(Space::Kind kind, Family family) {
  const bool isSmall = kind == Space::Kind::Corridor;
  if (family == Family::Quake) return isSmall ? 260 : 360;
  if (family == Family::GoldSrc) return isSmall ? 120 : 210;
  return isSmall ? 80 : 360;
}

int heightOfLamp(const Cell& cell, const Space& space) {
  if (space.kind != Space::Kind::Stairs) return (space.level + 2 * space.top) / 3 / 8 * 8;
  // It follows the steps down.
  const Doorway& head = space.doorways.front();
  return head.z + kPassage / 2 - std::abs(cell.y() - head.cell.y()) * kStorey / space.cells.sizes().y();
}

Thing lampAt(const Cell& cell, const Space& space, int floors, Family family) {
  const int gloom = 60 * space.depth / std::max(floors - 1, 4);
  const std::string colour = fmt::format("255 {} {}", 225 - gloom, 185 - gloom);
  const int brightness = brightnessOf(space.kind, family);
  Thing lamp{Thing::Role::Light, "light", space.depth, middleOf(cell, heightOfLamp(cell, space))};
  if (family == Family::Quake) {
    lamp.keys = {{"light", std::to_string(brightness)}, {"_color", colour}};
  } else {
    lamp.keys = {{"_light", fmt::format("{} {}", colour, brightness)}};
  }
  // Source's lamps otherwise do not fade at all.
  if (family == Family::Source) lamp.keys.push_back({"_quadratic_attn", "1"});
  return lamp;
}

Thing sunOver(const Space& courtyard, Family family) {
  Thing sun{Thing::Role::Light, "light_environment", courtyard.depth,
            middleOf(courtyard.cells.min(), courtyard.top - 64), kSunYaw};
  if (family == Family::Source) {
    sun.keys = {{"pitch", "-60"}, {"_light", "255 240 215 450"}, {"_ambient", "170 195 255 260"}};
  } else {
    sun.keys = {{"pitch", "-60"}, {"_light", "255 240 215 90"}, {"_diffuse_light", "170 195 255 200"}};
  }
  return sun;
}

}  // namespace

std::vector<Thing> lampsOf(const Layout& layout, Family family) {
  std::vector<Thing> lamps;
  for (const Space& space : layout.spaces) {
    if (space.isOpenToSky) continue;
    const Cell size = space.cells.sizes();
    const Cell count = (size.array() + kCellsPerLamp - 1) / kCellsPerLamp;
    for (const Cell& place : cellsOf(Rect(Cell::Zero(), count))) {
      const Cell offset = (2 * place + Cell::Ones()).cwiseProduct(size).cwiseQuotient(2 * count);
      lamps.push_back(lampAt(space.cells.min() + offset, space, layout.floors, family));
    }
  }
  const auto courtyard = std::ranges::find_if(layout.spaces, &Space::isOpenToSky);
  if (courtyard != layout.spaces.end() && family != Family::Quake) lamps.push_back(sunOver(*courtyard, family));
  return lamps;
}

std::vector<Entity::Pair> worldLightOf(const Options& options, Family family) {
  if (family != Family::Quake) return {};
  std::vector<Entity::Pair> keys{{"_minlight", "24"}, {"_bounce", "1"}};
  if (!options.courtyards) return keys;
  keys.insert(keys.end(), {{"_sunlight", "200"},
                           {"_sunlight_color", "255 240 215"},
                           {"_sunlight_mangle", fmt::format("{} -60 0", kSunYaw)},
                           {"_sunlight2", "300"},
                           {"_sunlight2_color", "170 195 255"}});
  return keys;
}

}  // namespace mapc::dungeon
