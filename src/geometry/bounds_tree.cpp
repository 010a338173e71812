#include "geometry/bounds_tree.h"

#include <algorithm>

namespace mapc {

BoundsTree::BoundsTree(const std::vector<Bounds>& boxes) {
  std::vector<int> items;
  for (size_t i = 0; i < boxes.size(); ++i) {
    if (!boxes[i].isEmpty()) items.push_back(static_cast<int>(i));
  }
  nodes_.reserve(2 * items.size());
  if (!items.empty()) build(boxes, items.data(), items.data() + items.size());
}

void BoundsTree::build(const std::vector<Bounds>& boxes, int* first, int* last) {
  const size_t self = nodes_.size();
  nodes_.push_back({boxes[*first], *first, 0});
  if (last - first > 1) {
    Bounds centres;
    for (const int* item = first; item != last; ++item) {
      nodes_[self].bounds.extend(boxes[*item]);
      centres.extend(boxes[*item].center());
    }
    int axis = 0;
    centres.sizes().maxCoeff(&axis);
    int* const middle = first + (last - first) / 2;
    std::nth_element(first, middle, last,
                     [&](int a, int b) { return boxes[a].center()[axis] < boxes[b].center()[axis]; });
    nodes_[self].item = -1;
    build(boxes, first, middle);
    build(boxes, middle, last);
  }
  nodes_[self].next = static_cast<unsigned>(nodes_.size());
}

std::vector<int> BoundsTree::touching(const Bounds& box) const {
  std::vector<int> found;
  forEachTouching(box, [&](int item) { found.push_back(item); });
  std::ranges::sort(found);
  return found;
}

}  // namespace mapc
