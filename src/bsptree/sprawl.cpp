// All of a leaf draws whatever any part of it sees, and is drawn from wherever any part of it is seen. The harm
// grows with the leaf's length and with the number of faces in it, so the leaves with the greatest product of
// the two are halved. This cuts no face: a face belongs to a node above, or to none. Detail is not counted, so that
// adding it never changes the portals.

#include <algorithm>

#include "bsptree/bsptree.h"

namespace mapc {
namespace {
/// The budget: a share of the open leaves, and a number that costs nothing but matters in a small map.
constexpr double kExtraShare = 0.2;
constexpr int kExtraLeaves = 32;
/// About how much of a large polygon makes one face.
constexpr double kFaceArea = 512 * 512;
/// A leaf shorter than this is left whole.
constexpr double kShortest = 128;
/// Cuts are on this grid, where designers expect planes.
constexpr double kGrid = 16;

struct OpenLeaf {
  int leaf;
  int parent;
  Polytope cell;
  std::vector<Winding> surfaces;
  double sprawl = 0;
};

void findOpenLeaves(const Tree& tree, TreeRef at, int parent, Polytope cell, std::vector<OpenLeaf>& found) {
  if (at.isLeaf()) {
    if (!tree.leaves[at.index()].isSolid()) found.push_back({at.index(), parent, std::move(cell), {}});
    return;
  }
  const Tree::Node& node = tree.nodes[at.index()];
  auto [front, back] = std::move(cell).split(node.plane);
  findOpenLeaves(tree, node.children[kFront], at.index(), std::move(front), found);
  findOpenLeaves(tree, node.children[kBack], at.index(), std::move(back), found);
}

void measureSprawl(OpenLeaf& open) {
  double faces = 0;
  for (const Winding& winding : open.surfaces) faces += 1 + area(winding) / kFaceArea;
  const double length = open.cell.empty() ? 0 : open.cell.bounds().sizes().maxCoeff();
  open.sprawl = length < kShortest ? 0 : faces * length;
}

/// Puts a node in the leaf's place, and returns the leaves in front of it and behind it.
std::array<OpenLeaf, 2> halve(OpenLeaf open, Tree& tree) {
  const Bounds bounds = open.cell.bounds();
  int axis = 0;
  bounds.sizes().maxCoeff(&axis);
  const Plane plane{Vec3::Unit(axis), std::round(bounds.center()[axis] / kGrid) * kGrid};
  const int node = countOf(tree.nodes);
  std::array halves{OpenLeaf{open.leaf, node, {}, {}}, OpenLeaf{countOf(tree.leaves), node, {}, {}}};
  std::tie(halves[kFront].cell, halves[kBack].cell) = std::move(open.cell).split(plane);
  for (Winding& winding : open.surfaces) {
    SplitWinding parts = split(std::move(winding), plane);
    if (!parts.front.empty()) halves[kFront].surfaces.push_back(std::move(parts.front));
    if (!parts.back.empty()) halves[kBack].surfaces.push_back(std::move(parts.back));
  }

  for (TreeRef& child : tree.nodes[open.parent].children) {
    if (child.isLeaf() && child.index() == open.leaf) child = TreeRef::toNode(node);
  }
  tree.nodes.push_back({plane, {TreeRef::toLeaf(halves[kFront].leaf), TreeRef::toLeaf(halves[kBack].leaf)}, bounds});
  tree.leaves.push_back(tree.leaves[open.leaf]);
  for (const OpenLeaf& half : halves) tree.leaves[half.leaf].bounds = half.cell.bounds();
  return halves;
}

/// Copies a subtree in depth-first order, which keeps clusters that are near each other near in number.
TreeRef copyInOrder(const Tree& from, TreeRef at, Tree& to) {
  if (at.isLeaf()) {
    to.leaves.push_back(from.leaves[at.index()]);
    return TreeRef::toLeaf(countOf(to.leaves) - 1);
  }
  const int index = countOf(to.nodes);
  to.nodes.push_back(from.nodes[at.index()]);
  for (const int side : {kFront, kBack}) {
    const TreeRef child = copyInOrder(from, from.nodes[at.index()].children[side], to);
    to.nodes[index].children[side] = child;
  }
  return TreeRef::toNode(index);
}

}  // namespace

void splitSprawlingLeaves(Tree& tree, std::span<const Polygon> surfaces) {
  std::vector<OpenLeaf> heap;
  findOpenLeaves(tree, tree.root, -1, Polytope(tree.bounds), heap);
  std::vector<OpenLeaf*> byLeaf(tree.leaves.size(), nullptr);
  for (OpenLeaf& open : heap) byLeaf[open.leaf] = &open;
  for (const Polygon& polygon : surfaces) {
    tree.forEachLeafFacing(polygon.winding, polygon.side->plane.normal, [&](int leaf, Winding piece) {
      if (byLeaf[leaf] != nullptr) byLeaf[leaf]->surfaces.push_back(std::move(piece));
    });
  }
  for (OpenLeaf& open : heap) measureSprawl(open);

  std::ranges::make_heap(heap, {}, &OpenLeaf::sprawl);
  for (int budget = kExtraLeaves + static_cast<int>(kExtraShare * countOf(heap)); budget > 0; --budget) {
    if (heap.empty() || heap.front().sprawl == 0) break;
    std::ranges::pop_heap(heap, {}, &OpenLeaf::sprawl);
    OpenLeaf worst = std::move(heap.back());
    heap.pop_back();
    for (OpenLeaf& half : halve(std::move(worst), tree)) {
      measureSprawl(half);
      heap.push_back(std::move(half));
      std::ranges::push_heap(heap, {}, &OpenLeaf::sprawl);
    }
  }
  Tree ordered;
  ordered.bounds = tree.bounds;
  ordered.root = copyInOrder(tree, tree.root, ordered);
  tree = std::move(ordered);
}

}  // namespace mapc
