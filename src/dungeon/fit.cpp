#include "dungeon/fit.h"

#include <fmt/format.h>

#include <algorithm>

#include "dungeon/turn.h"

namespace mapc::dungeon {
namespace {

/// A number for each kind of brush.
struct ByKind {
  double structure = 0;
  double ornament = 0;
  double terrain = 0;
};

/// How much of something that engines limit one brush takes, on the grid and off it.
struct Cost {
  std::string_view what;
  int Limits::*limit;
  ByKind straight;
  ByKind turned;
};

/// The limits that a dungeon meets first. All but the count of brushes were measured on builds of 60 and 110 rooms, and
/// rounded up by about 5%, or 15% for clip nodes off the grid, which vary with the angle. Only Source limits brushes,
/// and its terrain is none.
constexpr std::array kCosts{
    Cost{"brushes", &Limits::brushes, {1, 1, 0}, {1, 1, 0}},
    Cost{"brush sides", &Limits::brushSides, {6, 7, 0}, {10, 11.5, 0}},
    Cost{"lightmap pages", &Limits::lightmapPages, {0.027, 0.007, 0.0015}, {0.029, 0.0075, 0.0015}},
    Cost{"faces", &Limits::worldFaces, {2.8, 7.4, 0.9}, {3, 7.4, 0.9}},
    Cost{"leaves", &Limits::worldLeaves, {0.26, 2, 0.6}, {0.26, 2.15, 0.65}},
    Cost{"clip nodes", &Limits::clipNodes, {1.35, 5.2, 4.5}, {2.1, 13.8, 6.6}},
};

struct Need {
  std::string_view what;
  double count;
  int limit;

  [[nodiscard]] double share() const { return count / limit; }
};

ByKind brushCountsOf(const Dungeon& dungeon) {
  ByKind counts;
  for (const Brush& brush : dungeon.world) ++(brush.surface == Surface::Earth ? counts.terrain : counts.structure);
  for (const Dungeon::Detail& detail : dungeon.details) {
    for (const Brush& brush : detail.brushes) ++(brush.surface == Surface::Earth ? counts.terrain : counts.ornament);
  }
  return counts;
}

}  // namespace

void requireFit(const Dungeon& dungeon, int rooms, const Target& target) {
  const Limits& limits = (target.roomier.empty() ? target : *findTarget(target.roomier)).limits;
  const ByKind counts = brushCountsOf(dungeon);
  const bool isTurned = Turn(dungeon.degrees).widening() != 1;
  Need worst{"entities", countOf(dungeon.things) + 1.0, limits.entities};
  for (const Cost& cost : kCosts) {
    const ByKind& each = isTurned ? cost.turned : cost.straight;
    const Need need{cost.what,
                    each.structure * counts.structure + each.ornament * counts.ornament + each.terrain * counts.terrain,
                    limits.*cost.limit};
    if (need.share() > worst.share()) worst = need;
  }
  if (worst.share() <= 1) return;
  throw MapError("dungeon-too-large",
                 fmt::format("{} rooms would take about {} {}, and {} allows {}; with these options about {} fit",
                             rooms, std::ceil(worst.count), worst.what, target.name, worst.limit,
                             static_cast<int>(0.95 * rooms / worst.share())));
}

}  // namespace mapc::dungeon
