#pragma once

#include <vector>

#include "geometry/vec.h"

namespace mapc {

/// Finds which of a fixed list of boxes touch a given box.
class BoundsTree {
 public:
  BoundsTree() = default;
  explicit BoundsTree(const std::vector<Bounds>& boxes);

  /// The boxes' positions in the list, ascending.
  [[nodiscard]] std::vector<int> touching(const Bounds& box) const;

  /// Visits the boxes for which `touches(box)` holds, which must also hold for any box around them.
  template <class Touches, class Visit>
  void forEach(const Touches& touches, const Visit& visit) const {
    for (size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      const bool touched = touches(node.bounds);
      if (touched && node.item >= 0) visit(node.item);
      i = touched ? i + 1 : node.next;
    }
  }

  template <class Visit>
  void forEachTouching(const Bounds& box, const Visit& visit) const {
    forEach([&](const Bounds& other) { return box.intersects(other); }, visit);
  }

 private:
  /// Nodes are in depth-first order, so a walk needs no stack.
  struct Node {
    Bounds bounds;
    int item;       ///< -1 in an inner node.
    unsigned next;  ///< The first node that is not below this one.
  };

  void build(const std::vector<Bounds>& boxes, int* first, int* last);

  std::vector<Node> nodes_;
};

}  // namespace mapc
