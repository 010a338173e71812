#include "dungeon/partition.h"

#include <algorithm>

namespace mapc::dungeon {
namespace {

constexpr int kLeastRoom = 2;
constexpr int kGreatestRoom = 6;
/// A leaf keeps a row and a column free, for corridors.
constexpr int kLeastLeaf = kLeastRoom + 1;

Rect roomIn(const Rect& leaf, Dice& dice) {
  Rect room;
  for (const int axis : {0, 1}) {
    const int space = leaf.sizes()[axis] - 1;
    const int greatest = std::min(space, kGreatestRoom);
    const int size = dice.between(std::max(kLeastRoom, greatest / 2), greatest);
    room.min()[axis] = leaf.min()[axis] + dice.between(0, space - size);
    room.max()[axis] = room.min()[axis] + size;
  }
  return room;
}

/// The longer one where the ratio of the sides passes 1.25, and else either.
int axisToSplit(const Cell& size, Dice& dice) {
  const bool isLong = 4 * size.maxCoeff() > 5 * size.minCoeff();
  if (isLong || size.minCoeff() < 2 * kLeastLeaf) return size.x() > size.y() ? 0 : 1;
  return dice.below(2);
}

void divide(const Rect& area, int rooms, Dice& dice, Partition& result) {
  if (rooms == 1) {
    result.rooms.push_back(roomIn(area, dice));
    return;
  }
  const int axis = axisToSplit(area.sizes(), dice);
  const int length = area.sizes()[axis];
  const auto capacityOf = [&](int part) { return (part / kLeastLeaf) * (area.sizes()[1 - axis] / kLeastLeaf); };

  // The rooms are shared out first and the area to match, so that every leaf comes out at about the same size.
  int share = dice.between((rooms + 2) / 3, rooms - (rooms + 2) / 3);
  int cut = std::clamp((length * share + rooms / 2) / rooms + dice.between(-1, 1), kLeastLeaf, length - kLeastLeaf);
  if (capacityOf(cut) + capacityOf(length - cut) < rooms) cut -= cut % kLeastLeaf;
  share = std::clamp(share, rooms - capacityOf(length - cut), capacityOf(cut));

  std::array halves{area, area};
  const int at = halves[0].max()[axis] = halves[1].min()[axis] = area.min()[axis] + cut;
  Cell crossing = Cell::Constant(at);
  crossing[1 - axis] = dice.between(area.min()[1 - axis], area.max()[1 - axis]);
  Partition::Split split{area, axis, at};
  for (const int half : {0, 1}) {
    const int first = countOf(result.rooms);
    divide(halves[half], half == 0 ? share : rooms - share, dice, result);
    split.joined[half] = first + nearestRoom(std::span(result.rooms).subspan(first), crossing);
  }
  result.splits.push_back(split);
}

}  // namespace

Partition partition(const Rect& area, int rooms, Dice& dice) {
  Partition result;
  divide(area, rooms, dice, result);
  return result;
}

int nearestRoom(std::span<const Rect> rooms, const Cell& cell) {
  const auto distance = [&](const Rect& room) { return room.squaredExteriorDistance(cell); };
  return static_cast<int>(std::ranges::min_element(rooms, {}, distance) - rooms.begin());
}

}  // namespace mapc::dungeon
