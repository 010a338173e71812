#include "dungeon/dungeon.h"

#include <fmt/format.h>

#include "dungeon/content.h"
#include "dungeon/fit.h"
#include "dungeon/lamps.h"
#include "dungeon/masonry.h"
#include "dungeon/ornaments.h"
#include "dungeon/population.h"

namespace mapc::dungeon {
namespace {

/// What the network protocols of most Quake engines carry, whatever their maps may hold.
constexpr double kUsualReach = 4096;

Layout layoutFor(const Options& options, const Target& target) {
  const double reach = std::min(target.limits.coordinate, target.limits.entityCoordinate);
  std::optional<Layout> layout = options.floors ? std::nullopt : layOut(options, std::min(reach, kUsualReach));
  if (!layout) layout = layOut(options, reach);
  if (layout) return *std::move(layout);
  throw MapError(
      "dungeon-too-large",
      fmt::format("{} rooms{} do not fit within {}'s {} units of the origin", options.rooms,
                  options.floors ? fmt::format(" on {} floors or more", *options.floors) : "", target.name, reach));
}

void append(std::vector<Brush>& brushes, std::vector<Brush> more) {
  std::ranges::move(more, std::back_inserter(brushes));
}

/// Returns the terrain, for things to stand on.
std::map<int, Ground> addBrushes(const Options& options, Dungeon& dungeon) {
  const bool hasDisplacements = dungeon.family == Family::Source;
  const Ground::Form form = hasDisplacements ? Ground::Form::Displacements : Ground::Form::Triangles;
  Dice hills(options.seed, Dice::Job::Ground);
  Dice styles(options.seed, Dice::Job::Ornaments);
  std::map<int, Ground> grounds;
  for (int index = 0; index < countOf(dungeon.layout.spaces); ++index) {
    const Space& space = dungeon.layout.spaces[index];
    append(dungeon.world, shellOf(space));
    std::vector<Brush> detail;
    if (space.kind == Space::Kind::Stairs) detail = stepsOf(space);
    if (space.kind == Space::Kind::Room && options.detail) detail = ornamentsOf(space, styles);
    if (space.hasTerrain)
      append(hasDisplacements ? dungeon.world : detail,
             grounds.try_emplace(index, space, form, hills).first->second.brushes());
    if (!detail.empty()) dungeon.details.push_back({space.depth, std::move(detail)});
  }
  return grounds;
}

}  // namespace

std::vector<const Brush*> Dungeon::allBrushes() const {
  std::vector<const Brush*> all;
  for (const Brush& brush : world) all.push_back(&brush);
  for (const Detail& detail : details) {
    for (const Brush& brush : detail.brushes) all.push_back(&brush);
  }
  return all;
}

Dungeon generate(const Options& options, const Target& target) {
  Dungeon dungeon{target.family, options.degrees, layoutFor(options, target), worldLightOf(options, target.family)};
  dungeon.worldKeys.push_back({"message", fmt::format("Dungeon {}", options.seed)});
  if (const std::string_view sky = skyNameOf(target.family); !sky.empty())
    dungeon.worldKeys.push_back({"skyname", std::string(sky)});

  Dice dice(options.seed, Dice::Job::Population);
  dungeon.things = populate(dungeon.layout, addBrushes(options, dungeon), castOf(target), dice);
  std::ranges::move(lampsOf(dungeon.layout, target.family), std::back_inserter(dungeon.things));
  requireFit(dungeon, options.rooms, target);
  return dungeon;
}

}  // namespace mapc::dungeon
