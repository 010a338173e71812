// How many of each thing a floor has, and of which kinds, follows from its depth alone. Chance only says where.
#include "dungeon/population.h"

#include <algorithm>

namespace mapc::dungeon {
namespace {

using Role = Thing::Role;

/// A level with few floors stops short of the hardest.
constexpr int kLeastDepthOfHardest = 4;
/// Half the diagonal of the widest monster.
constexpr int kFootprint = 46;
constexpr int kStray = kPassage / 2 - kFootprint - 2;
/// Four starts fit in a cell this far from its middle, at any angle.
constexpr int kHuddle = 24;
constexpr int kCellsOfTeam = 4;

struct Spot {
  int space;
  Cell cell;
};

class Populator {
 public:
  Populator(const Layout& layout, const std::map<int, Ground>& grounds, const Cast& cast, Dice& dice)
      : layout_(layout), grounds_(grounds), cast_(cast), dice_(dice) {}

  std::vector<Thing> populate() && {
    cast_.teams.empty() ? addStart() : addTeams();
    std::vector<std::vector<Spot>> spots(layout_.floors);
    int rooms = 0;
    for (int index = 0; index < countOf(layout_.spaces); ++index) {
      const Space& space = layout_.spaces[index];
      if (space.kind != Space::Kind::Room) continue;
      ++rooms;
      if (index == layout_.firstRoom || (index == layout_.lastRoom && !cast_.teams.empty())) continue;
      std::vector<Spot> own = spotsOf(index);
      if (index == layout_.lastRoom) scatter(Role::Supply, cast_.prize, 1, own);
      spots[space.depth].insert(spots[space.depth].end(), own.begin(), own.end());
    }
    for (int depth = 0; depth < layout_.floors; ++depth) stock(depth, rooms / layout_.floors, spots[depth]);
    return std::move(things_);
  }

 private:
  [[nodiscard]] std::vector<Spot> spotsOf(int space) const {
    std::vector<Spot> spots;
    for (const Cell& cell : cellsOf(layout_.spaces[space].cells)) spots.push_back({space, cell});
    return spots;
  }

  void add(Role role, const Part& part, const Spot& spot, const Cell& offset, int yaw) {
    if (part.className.empty()) return;
    const Space& space = layout_.spaces[spot.space];
    Point origin = middleOf(spot.cell, space.level) + Point(offset.x(), offset.y(), 0);
    if (space.hasTerrain) origin.z() = grounds_.at(spot.space).highestNear(origin, kFootprint);
    // What touches the floor is stuck in it.
    origin.z() += 1 + (role == Role::Start ? cast_.playerOrigin : role == Role::Monster ? cast_.monsterOrigin : 0);
    things_.push_back({role, part.className, space.depth, origin, yaw, part.keys, part.outputs});
  }

  void addHuddle(const Part& leader, const Part& others, const Spot& spot) {
    // They look into the room, past the nearest column.
    const Rect& room = layout_.spaces[spot.space].cells;
    const int yaw = 2 * (spot.cell - room.min()).x() < room.sizes().x() ? 20 : 160;
    for (const Cell& offset : {Cell(1, 1), Cell(1, -1), Cell(-1, 1), Cell(-1, -1)})
      add(Role::Start, offset == Cell(1, 1) ? leader : others, spot, kHuddle * offset, yaw);
  }

  void addStart() {
    const std::vector<Spot> spots = spotsOf(layout_.firstRoom);
    addHuddle(cast_.start, cast_.companion, spots.front());
    for (size_t i = 0; i < cast_.kit.size(); ++i) add(Role::Supply, cast_.kit[i], spots[i + 1], Cell::Zero(), 0);
    for (const Part& part : cast_.logic) add(Role::Logic, part, spots.front(), Cell::Zero(), 0);
  }

  void addTeams() {
    const int cells = layout_.firstRoom == layout_.lastRoom ? kCellsOfTeam / 2 : kCellsOfTeam;
    const std::vector<Spot> first = spotsOf(layout_.firstRoom);
    const std::vector<Spot> last = spotsOf(layout_.lastRoom);
    for (int i = 0; i < cells; ++i) {
      addHuddle(cast_.teams[0], cast_.teams[0], first[i]);
      addHuddle(cast_.teams[1], cast_.teams[1], last[kCellsOfTeam - 1 - i]);
    }
  }

  /// Each takes a cell of its own, while there are any.
  void scatter(Role role, const Part& part, int count, std::vector<Spot>& spots) {
    for (; count > 0 && !spots.empty() && !part.className.empty(); --count) {
      std::swap(spots[dice_.below(countOf(spots))], spots.back());
      const int x = dice_.between(-kStray, kStray);
      const Cell offset(x, dice_.between(-kStray, kStray));
      add(role, part, spots.back(), offset, 45 * dice_.below(8));
      spots.pop_back();
    }
  }

  /// From the top to the hardest floor, a room goes from 1 monster to 2.5, and from 1 potion to a third of one.
  void stock(int depth, int rooms, std::vector<Spot>& spots) {
    const int hardest = std::max(layout_.floors - 1, kLeastDepthOfHardest);
    const int kinds = countOf(cast_.monsters);
    const int monsters = kinds == 0 ? 0 : rooms + 3 * rooms * depth / (2 * hardest);
    // A floor's monsters are spread over a window, two kinds wide, that slides from the weakest to the strongest.
    const int window = std::min(kinds, 2);
    for (int i = 0; i < monsters; ++i) {
      const int kind = (monsters * (kinds - window) * depth / hardest + window * i) / monsters;
      scatter(Role::Monster, cast_.monsters[kind], 1, spots);
    }
    scatter(Role::Potion, cast_.potion, rooms - 2 * rooms * depth / (3 * hardest), spots);
    scatter(Role::Supply, cast_.ammunition, (std::max(monsters, rooms) + 1) / 2, spots);
    scatter(Role::Start, cast_.duellist, std::min((rooms + 3) / 4, 8), spots);
  }

  const Layout& layout_;
  const std::map<int, Ground>& grounds_;
  const Cast& cast_;
  Dice& dice_;
  std::vector<Thing> things_;
};

}  // namespace

std::vector<Thing> populate(const Layout& layout, const std::map<int, Ground>& grounds, const Cast& cast, Dice& dice) {
  return Populator(layout, grounds, cast, dice).populate();
}

}  // namespace mapc::dungeon
