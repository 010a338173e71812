#include "dungeon/fit.h"

#include <fmt/format.h>

#include <algorithm>

#include "dungeon/turn.h"

namespace mapc::dungeon {
namespace {

struct Need {
  std::string_view what;
  int64_t count;
  int limit;

  [[nodiscard]] double share() const { return static_cast<double>(count) / limit; }
};

}  // namespace

void requireFit(const Dungeon& dungeon, int rooms, const Target& target) {
  const Limits& limits = (target.roomier.empty() ? target : *findTarget(target.roomier)).limits;
  const std::vector<const Brush*> brushes = dungeon.allBrushes();
  const std::array needs{Need{"brushes", std::ssize(brushes), limits.brushes},
                         Need{"entities", std::ssize(dungeon.things) + 1, limits.entities}};
  const Need& worst = *std::ranges::max_element(needs, {}, &Need::share);
  if (worst.count <= worst.limit) return;
  throw MapError(
      "dungeon-too-large",
      fmt::format("{} rooms take about {} {}, and {} has {}: about {} rooms fit with these options", rooms, worst.count,
                  worst.what, target.name, worst.limit, static_cast<int>(0.95 * rooms / worst.share())));
}

}  // namespace mapc::dungeon
