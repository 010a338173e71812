#include "geometry/bounds_tree.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

namespace mapc {

BoundsTree::BoundsTree(std::vector<Bounds> boxes) : boxes_(std::move(boxes)) {
  std::vector<Item> items;
  items.reserve(boxes_.size());
  for (size_t i = 0; i < boxes_.size(); ++i) {
    if (!boxes_[i].isEmpty()) items.push_back({boxes_[i].center().cast<float>(), static_cast<int>(i)});
  }
  nodes_.reserve(items.size() / (kWidth - 2) + 1);
  arrange(items);
  if (!items.empty()) build(items);
}

size_t BoundsTree::mostPerChild(size_t items) {
  size_t most = 1;
  while (most * kWidth < items) most *= kWidth;
  return most;
}

void BoundsTree::arrange(std::span<Item> items) {
  constexpr size_t kLeastForTask = 2048;
  const size_t most = mostPerChild(items.size());
  if (most == 1) return;
  Eigen::AlignedBox3f middles;
  for (const Item& item : items) middles.extend(item.middle);
  int axis = 0;
  middles.sizes().maxCoeff(&axis);
  const size_t half = (items.size() + most - 1) / most / 2 * most;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const Item& item) { return item.middle[axis]; });
  if (items.size() >= kLeastForTask) {
    tbb::parallel_invoke([&] { arrange(items.first(half)); }, [&] { arrange(items.subspan(half)); });
  } else {
    arrange(items.first(half));
    arrange(items.subspan(half));
  }
}

Eigen::AlignedBox3f BoundsTree::build(std::span<Item> items) {
  const size_t most = mostPerChild(items.size());

  const size_t self = nodes_.size();
  const Node::Lanes zero = Node::Lanes::Zero();
  nodes_.push_back({{zero, zero, zero}, {zero, zero, zero}, {}, 0, most == 1});
  Eigen::AlignedBox3f whole;
  for (int lane = 0; lane * most < items.size(); ++lane) {
    const std::span<Item> run = items.subspan(lane * most, std::min(most, items.size() - lane * most));
    const int child = most == 1 ? run.front().index : static_cast<int>(nodes_.size());
    const Eigen::AlignedBox3f box = most == 1 ? boxes_[child].cast<float>() : build(run);
    Node& node = nodes_[self];
    node.children[lane] = child;
    node.used |= 1U << lane;
    for (int axis = 0; axis < 3; ++axis) {
      node.low[axis][lane] = box.min()[axis];
      node.high[axis][lane] = box.max()[axis];
    }
    whole.extend(box);
  }
  return whole;
}

std::vector<int> BoundsTree::touching(const Bounds& box) const {
  std::vector<int> found;
  forEachTouching(box, [&](int item) { found.push_back(item); });
  std::ranges::sort(found);
  return found;
}

}  // namespace mapc
