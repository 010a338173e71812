#include "dungeon/ornaments.h"

namespace mapc::dungeon {
namespace {

constexpr int kBeamDepth = 16;
constexpr int kPilasterDepth = 8;
constexpr int kHaunch = 32;

/// A wedge in each upper corner.
void addArch(const Box& gap, int axis, std::vector<Brush>& brushes) {
  const Point along = Point::Unit(1 - axis);
  const Point first(gap.min().x(), gap.min().y(), gap.max().z());
  for (const int end : {0, 1}) {
    const Point corner = first + end * kPassage * along;
    brushes.push_back(Brush::swept({corner, corner + (1 - 2 * end) * kHaunch * along, corner - Point(0, 0, kHaunch)},
                                   kWall * Point::Unit(axis), Surface::Trim));
  }
}

/// A plinth, a shaft with eight sides and a capital.
void addColumn(const Point& foot, int top, std::vector<Brush>& brushes) {
  constexpr int kBlock = 16;
  constexpr std::array<std::array<int, 2>, 8> kOutline{
      {{16, -8}, {16, 8}, {8, 16}, {-8, 16}, {-16, 8}, {-16, -8}, {-8, -16}, {8, -16}}};
  const Box plinth(foot - Point(24, 24, 0), foot + Point(24, 24, 2 * kBlock));
  std::vector<Point> outline;
  for (const auto [x, y] : kOutline) outline.emplace_back(foot.x() + x, foot.y() + y, plinth.max().z());
  brushes.push_back(Brush::ofBox(plinth, Surface::Trim));
  brushes.push_back(Brush::swept(std::move(outline), Point(0, 0, top - kBlock - plinth.max().z()), Surface::Trim));
  brushes.push_back(Brush::ofBox(spanning(plinth, 2, top - kBlock, top), Surface::Trim));
}

}  // namespace

std::vector<Brush> ornamentsOf(const Space& room, Dice& dice) {
  std::vector<Brush> brushes;
  for (const Doorway& doorway : room.doorways) addArch(room.gapOf(doorway), doorway.axis, brushes);

  // Beams take the shorter way across, and rest on a pilaster at each end.
  const Box air = room.air();
  const int across = room.cells.sizes().x() < room.cells.sizes().y() ? 0 : 1;
  const int along = 1 - across;
  const int underside = room.top - kBeamDepth;
  const bool hasColumns = dice.below(3) > 0 && room.cells.sizes()[across] > 2 && !room.isOpenToSky;
  for (int line = room.cells.min()[along] + 1; line < room.cells.max()[along]; ++line) {
    const Box bay = spanning(air, along, line * kCell - kWall, line * kCell + kWall);
    if (!room.isOpenToSky) brushes.push_back(Brush::ofBox(spanning(bay, 2, underside, room.top), Surface::Timber));
    const Box below = spanning(bay, 2, air.min().z(), underside);
    for (const int end : {0, 1}) {
      const int inward = 1 - 2 * end;
      const int wall = (end == 0 ? air.min() : air.max())[across];
      brushes.push_back(Brush::ofBox(spanning(below, across, wall, wall + inward * kPilasterDepth), Surface::Trim));
      if (!hasColumns) continue;
      Point foot = air.min();
      foot[along] = line * kCell;
      foot[across] = wall + inward * (kCell - kWall);
      addColumn(foot, underside, brushes);
    }
  }
  return brushes;
}

}  // namespace mapc::dungeon
