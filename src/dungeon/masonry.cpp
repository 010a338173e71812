#include "dungeon/masonry.h"

#include <algorithm>

namespace mapc::dungeon {
namespace {

/// Players of all three families climb 18 units.
constexpr int kRise = 16;
constexpr int kTread = 24;

/// Corners are named by an end of x and an end of y. Each goes to a wall that is solid up to it, which saves a post.
int axisOfWallWithCorner(const Space& space, const Cell& ends) {
  const Cell cell = space.cells.min() + ends.cwiseProduct(space.cells.sizes() - Cell::Ones());
  const bool isOpenAlongY = std::ranges::any_of(space.doorways, [&](const Doorway& doorway) {
    return doorway.cell == cell && doorway.axis == 1 && doorway.end == ends.y();
  });
  return isOpenAlongY ? 0 : 1;
}

void addWall(const Space& space, int axis, int end, std::vector<Brush>& brushes) {
  const auto add = [&](const Box& box) {
    if (box.sizes().minCoeff() > 0) brushes.push_back(Brush::ofBox(box, Surface::Wall));
  };
  const auto cornerAt = [&](int other) {
    return axisOfWallWithCorner(space, axis == 0 ? Cell(end, other) : Cell(other, end)) == axis ? kWall : 0;
  };
  const Box air = space.air();
  const int along = 1 - axis;
  const int face = (end == 0 ? air.min() : air.max())[axis];
  const Box wall = spanning(air, axis, face, face + (2 * end - 1) * kWall);
  int from = air.min()[along] - cornerAt(0);
  for (const Doorway& doorway : space.doorways) {
    if (doorway.axis != axis || doorway.end != end) continue;
    const Box gap = space.gapOf(doorway);
    add(spanning(wall, along, from, gap.min()[along]));
    add(spanning(gap, 2, air.min().z(), gap.min().z()));
    add(spanning(gap, 2, gap.max().z(), air.max().z()));
    from = gap.max()[along];
  }
  add(spanning(wall, along, from, air.max()[along] + cornerAt(1)));
}

}  // namespace

std::vector<Brush> shellOf(const Space& space) {
  const Box air = space.air();
  const Box outside(air.min().array() - kWall, air.max().array() + kWall);
  std::vector brushes{Brush::ofBox(spanning(outside, 2, outside.min().z(), air.min().z()),
                                   space.hasTerrain ? Surface::Hidden : Surface::Floor),
                      Brush::ofBox(spanning(outside, 2, air.max().z(), outside.max().z()),
                                   space.isOpenToSky ? Surface::Sky : Surface::Ceiling)};
  for (const int axis : {0, 1}) {
    for (const int end : {0, 1}) addWall(space, axis, end, brushes);
  }
  return brushes;
}

std::vector<Brush> stepsOf(const Space& stairs) {
  const Box air = stairs.air();
  const Doorway& head = stairs.doorways.front();
  const int stride = head.end == 0 ? kTread : -kTread;
  std::vector<Brush> steps;
  int y = (head.end == 0 ? air.min() : air.max()).y();
  for (int z = head.z - kRise; z > stairs.level; z -= kRise, y += stride)
    steps.push_back(Brush::ofBox(spanning(spanning(air, 1, y, y + stride), 2, stairs.level, z), Surface::Trim));
  return steps;
}

}  // namespace mapc::dungeon
