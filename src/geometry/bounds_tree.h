#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "geometry/vec.h"

namespace mapc {

/// Finds which of a fixed list of boxes touch a given box.
class BoundsTree {
 public:
  BoundsTree() = default;
  explicit BoundsTree(std::vector<Bounds> boxes);

  /// The boxes' positions in the list, ascending.
  [[nodiscard]] std::vector<int> touching(const Bounds& box) const;

  /// Whether `holds` does for the position of any box that touches this one. It is not asked again once it does.
  template <class Holds>
  [[nodiscard]] bool anyTouching(const Bounds& box, const Holds& holds) const {
    const Vec3f low = box.min().cast<float>();
    const Vec3f high = box.max().cast<float>();
    std::array<int, kMostWaiting> waiting;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    waiting[0] = 0;
    for (size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
      const Node& node = nodes_[waiting[--count]];
      for (unsigned rest = node.touching(low, high); rest != 0; rest &= rest - 1) {
        const int child = node.children[std::countr_zero(rest)];
        if (!node.holdsBoxes) {
          waiting[count++] = child;
        } else if (box.intersects(boxes_[child]) && holds(child)) {
          return true;
        }
      }
    }
    return false;
  }

  template <class Visit>
  void forEachTouching(const Bounds& box, const Visit& visit) const {
    static_cast<void>(anyTouching(box, [&](int item) { return visit(item), false; }));
  }

 private:
  static constexpr int kWidth = 8;
  static constexpr size_t kMostWaiting = size_t{12} * kWidth;

  /// The boxes of its children, in floats. Rounding keeps order, so boxes that touch still do.
  struct Node {
    using Lanes = Eigen::Array<float, kWidth, 1>;
    std::array<Lanes, 3> low;
    std::array<Lanes, 3> high;
    std::array<int, kWidth> children;
    unsigned used;  ///< A bit for each child.
    bool holdsBoxes;

    [[nodiscard]] unsigned touching(const Vec3f& from, const Vec3f& to) const {
      const auto gapAlong = [&](int axis) { return (low[axis] - to[axis]).max(from[axis] - high[axis]); };
      const Lanes gaps = gapAlong(0).max(gapAlong(1)).max(gapAlong(2));
      unsigned bits = 0;
      for (int lane = 0; lane < kWidth; ++lane) bits |= static_cast<unsigned>(gaps[lane] <= 0) << lane;
      return bits & used;
    }
  };

  struct Item {
    Vec3f middle;
    int index;
  };

  /// Adds a node for the items, and returns the box round them.
  Eigen::AlignedBox3f build(std::span<Item> items);
  /// Of a node with so many items. All its children but the last have this many.
  static size_t mostPerChild(size_t items);
  /// Orders the items so that those of each node to be are compact in space.
  static void arrange(std::span<Item> items);

  std::vector<Bounds> boxes_;
  std::vector<Node> nodes_;
};

}  // namespace mapc
