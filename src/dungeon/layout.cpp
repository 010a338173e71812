// Every floor is a square with the same size. The flights of stairs run outside it, along its east and west edges by
// turns, so they meet nothing on either floor and the way down crosses each floor from side to side.
#include "dungeon/layout.h"

#include <algorithm>
#include <numeric>

#include "dungeon/partition.h"
#include "dungeon/turn.h"

namespace mapc::dungeon {
namespace {

constexpr int kCellsPerRoom = 30;
constexpr int kFlightCells = 4;
constexpr int kCourtyardHeight = 256;

/// The side of a floor, in cells.
int sideFor(int rooms, int floors) {
  int side = kFlightCells + 2;
  while (side * side < (rooms + floors - 1) / floors * kCellsPerRoom) ++side;
  return side;
}

std::optional<int> floorsWithin(const Options& options, double reach) {
  const int usual = options.rooms >= 12 ? 3 : std::min(options.rooms, 2);
  // A floor's cells, the stairs beside it and one cell to spare.
  const auto fits = [&](int floors) {
    const int cells = (sideFor(options.rooms, floors) + 1) / 2 + 2;
    return cells * kCell * Turn(options.degrees).widening() <= reach;
  };
  const int most = std::min(options.rooms, 2 * static_cast<int>(reach / kStorey) - 1);
  for (int floors = options.floors.value_or(usual); floors <= most; ++floors) {
    if (fits(floors)) return floors;
  }
  return std::nullopt;
}

Cell anyCellOf(const Rect& room, Dice& dice) {
  const int x = dice.between(room.min().x(), room.max().x() - 1);
  return {x, dice.between(room.min().y(), room.max().y() - 1)};
}

/// One floor, cell by cell: where corridors are dug, and which borders between cells they cross.
class Diggings {
 public:
  Diggings(const Rect& area, std::span<const Rect> rooms)
      : area_(area.min() - Cell::Ones(), area.max() + Cell::Ones()), tiles_(area_.volume()) {
    for (const Rect& room : rooms) {
      for (const Cell& cell : cellsOf(room)) at(cell).use = Use::Taken;
    }
  }

  /// Along one axis, and then along the other.
  void digL(Cell from, const Cell& to, int firstAxis) {
    dig(from);
    for (const int axis : {firstAxis, 1 - firstAxis}) {
      while (from[axis] != to[axis]) {
        const int end = to[axis] > from[axis] ? 1 : 0;
        open(from, axis, end);
        from[axis] += 2 * end - 1;
        dig(from);
      }
    }
  }

  void open(const Cell& cell, int axis, int end) { borderOf(cell, axis, end) = true; }

  /// The corridors, as straight runs.
  std::vector<Rect> takeRuns() {
    std::vector<Rect> runs;
    for (const int axis : {0, 1}) {
      const Cell step = Cell::Unit(axis);
      for (const Cell& first : cellsOf(area_)) {
        if (at(first).use != Use::Dug) continue;
        Cell last = first;
        while (borderOf(last, axis, 1) && at(last + step).use == Use::Dug) last += step;
        if (axis == 0 && last == first) continue;
        for (const Cell& cell : cellsOf(runs.emplace_back(first, last + Cell::Ones()))) at(cell).use = Use::Taken;
      }
    }
    return runs;
  }

  std::vector<Doorway> doorwaysOf(const Rect& cells, int z) {
    std::vector<Doorway> doorways;
    for (const Cell& cell : cellsOf(cells)) {
      for (const int axis : {0, 1}) {
        if (cell[axis] == cells.min()[axis] && borderOf(cell, axis, 0)) doorways.push_back({cell, axis, 0, z});
        if (cell[axis] + 1 == cells.max()[axis] && borderOf(cell, axis, 1)) doorways.push_back({cell, axis, 1, z});
      }
    }
    return doorways;
  }

 private:
  enum class Use : uint8_t { Rock, Dug, Taken };

  struct Tile {
    Use use = Use::Rock;
    std::array<bool, 2> isOpen{};  ///< To the next cell along each axis.
  };

  Tile& at(const Cell& cell) {
    const Cell within = cell - area_.min();
    return tiles_[within.y() * area_.sizes().x() + within.x()];
  }
  bool& borderOf(const Cell& cell, int axis, int end) { return at(cell - (1 - end) * Cell::Unit(axis)).isOpen[axis]; }
  void dig(const Cell& cell) {
    if (at(cell).use == Use::Rock) at(cell).use = Use::Dug;
  }

  Rect area_;
  std::vector<Tile> tiles_;
};

class Surveyor {
 public:
  Surveyor(const Options& options, int floors) : options_(options), dice_(options.seed, Dice::Job::Layout) {
    const int side = sideFor(options.rooms, floors);
    square_ = Rect(Cell::Constant(-side / 2), Cell::Constant(side - side / 2));
    layout_.floors = floors;
    layout_.area = Rect(square_.min() - Cell::UnitX(), square_.max() + Cell::UnitX());
  }

  Layout survey() && {
    for (int depth = 0; depth + 1 < layout_.floors; ++depth) addStairs(depth);
    for (int depth = 0; depth < layout_.floors; ++depth) addFloor(depth);
    return std::move(layout_);
  }

 private:
  [[nodiscard]] int levelOf(int depth) const { return ((layout_.floors - 1) / 2 - depth) * kStorey; }
  /// The column by which a floor is left.
  [[nodiscard]] int exitOf(int depth) const { return depth % 2 == 0 ? square_.max().x() : square_.min().x() - 1; }

  void addStairs(int depth) {
    const Cell south(exitOf(depth), dice_.between(square_.min().y() + 1, square_.max().y() - kFlightCells - 1));
    const std::array ends{south, Cell(south + Cell(0, kFlightCells - 1))};
    const int head = dice_.below(2);
    layout_.spaces.push_back(
        {Space::Kind::Stairs,
         Rect(ends[0], ends[1] + Cell::Ones()),
         depth,
         levelOf(depth + 1),
         levelOf(depth) + kPassage,
         {{ends[head], 1, head, levelOf(depth)}, {ends[1 - head], 1, 1 - head, levelOf(depth + 1)}}});
  }

  void joinToStairs(const Doorway& doorway, std::span<const Rect> rooms, Diggings& diggings) {
    const Cell landing = doorway.cell + Cell(0, 2 * doorway.end - 1);
    diggings.open(doorway.cell, doorway.axis, doorway.end);
    diggings.digL(landing, anyCellOf(rooms[nearestRoom(rooms, landing)], dice_), 0);
  }

  void addFloor(int depth) {
    const int floors = layout_.floors;
    const auto [rooms, splits] = partition(square_, (options_.rooms + depth) / floors, dice_);
    Diggings diggings(layout_.area, rooms);
    for (const Partition::Split& split : splits) {
      const Cell from = anyCellOf(rooms[split.joined[0]], dice_);
      const Cell to = anyCellOf(rooms[split.joined[1]], dice_);
      diggings.digL(from, to, dice_.below(2));
    }
    // The flights are the first spaces.
    if (depth > 0) joinToStairs(layout_.spaces[depth - 1].doorways.back(), rooms, diggings);
    if (depth + 1 < floors) joinToStairs(layout_.spaces[depth].doorways.front(), rooms, diggings);

    const int first = countOf(layout_.spaces);
    if (depth == 0) layout_.firstRoom = first + nearestRoom(rooms, square_.min());
    if (depth + 1 == floors) {
      // On a single floor that must not be the first room, however the rooms lie.
      const int far = nearestRoom(rooms, Cell(exitOf(depth), square_.max().y()));
      layout_.lastRoom = first + (first + far == layout_.firstRoom ? (far + 1) % countOf(rooms) : far);
    }
    addRooms(depth, rooms, diggings);
    const int level = levelOf(depth);
    for (const Rect& run : diggings.takeRuns())
      layout_.spaces.push_back(
          {Space::Kind::Corridor, run, depth, level, level + kPassage, diggings.doorwaysOf(run, level)});
  }

  /// A quarter may be courtyards and a third have terrain, the courtyards among them.
  void addRooms(int depth, std::span<const Rect> rooms, Diggings& diggings) {
    std::vector<int> ranks(rooms.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    dice_.shuffle(ranks);
    const int level = levelOf(depth);
    for (int index = 0; index < countOf(rooms); ++index) {
      const int height = 32 * dice_.between(5, std::min(8, 4 + rooms[index].sizes().minCoeff()));
      Space room{
          Space::Kind::Room, rooms[index], depth, level, level + height, diggings.doorwaysOf(rooms[index], level)};
      room.isOpenToSky = options_.courtyards && 4 * ranks[index] < countOf(rooms);
      room.hasTerrain = options_.terrain && 3 * ranks[index] < countOf(rooms);
      if (room.isOpenToSky) room.top = level + kCourtyardHeight;
      layout_.spaces.push_back(std::move(room));
    }
  }

  const Options& options_;
  Dice dice_;
  Rect square_;
  Layout layout_;
};

}  // namespace

Box Space::air() const {
  const Cell low = (cells.min() * kCell).array() + kWall;
  const Cell high = (cells.max() * kCell).array() - kWall;
  return {Point(low.x(), low.y(), hasTerrain ? level - kWall : level), Point(high.x(), high.y(), top)};
}

Box Space::gapOf(const Doorway& doorway) const {
  const Point middle = middleOf(doorway.cell, doorway.z + kPassage / 2);
  const int face = (doorway.end == 0 ? air().min() : air().max())[doorway.axis];
  return spanning(Box(middle.array() - kPassage / 2, middle.array() + kPassage / 2), doorway.axis, face,
                  face + (2 * doorway.end - 1) * kWall);
}

std::optional<Layout> layOut(const Options& options, double reach) {
  const std::optional<int> floors = floorsWithin(options, reach);
  if (!floors) return std::nullopt;
  return Surveyor(options, *floors).survey();
}

}  // namespace mapc::dungeon
