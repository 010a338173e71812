// Spends a few more leaves where they keep the game from drawing what cannot be seen. This cuts no face: a face belongs
// to a node above, or to none.

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <numeric>

#include "bsptree/bsptree.h"
#include "bsptree/leaf_cuts.h"
#include "support/parallel.h"

namespace mapc {
namespace {

struct SightBudget {
  int lines;
  int cuts;            ///< At most these,
  double cutsPerLeaf;  ///< and these for each open leaf.
};

// Each was chosen on a dozen real maps at once, to show fewer faces than the classic tools with fewer portals.
constexpr SightBudget kForTightVisibility{24000, 8, 0.3};
constexpr SightBudget kForNearLimits{6000, 3, 0.12};

/// More than this slowed vis on real maps more than it tightened it.
constexpr int kMostSightCuts = 192;
/// A cut has to save this share of what an ordinary leaf costs, for each portal that it adds.
constexpr double kLeastSaving = 0.02;

struct OpenLeaf {
  int leaf;
  int parent;
  LeafSpace space;
  LeafCut cut = {};
};

void findOpenLeaves(const Tree& tree, TreeRef at, int parent, Wireframe cell, std::vector<OpenLeaf>& found) {
  if (at.isLeaf()) {
    if (!tree.leaves[at.index()].isSolid()) found.push_back({at.index(), parent, {std::move(cell), {}, {}, {}}});
    return;
  }
  const Tree::Node& node = tree.nodes[at.index()];
  auto [front, back] = cell.split(node.plane);
  findOpenLeaves(tree, node.children[kFront], at.index(), std::move(front), found);
  findOpenLeaves(tree, node.children[kBack], at.index(), std::move(back), found);
}

std::vector<OpenLeaf> openLeavesOf(const Tree& tree, std::span<const Polygon> surfaces) {
  std::vector<OpenLeaf> found;
  findOpenLeaves(tree, tree.root, -1, Wireframe(tree.bounds), found);
  std::vector<OpenLeaf*> byLeaf(tree.leaves.size(), nullptr);
  for (OpenLeaf& open : found) byLeaf[open.leaf] = &open;
  using Piece = std::pair<OpenLeaf*, Winding>;
  const auto addPieces = [&](int index, std::vector<Piece>& pieces) {
    tree.forEachLeafFacing(surfaces[index].winding, surfaces[index].side->plane.normal, [&](int leaf, Winding piece) {
      if (byLeaf[leaf] != nullptr) pieces.emplace_back(byLeaf[leaf], std::move(piece));
    });
  };
  for (auto& [open, piece] : gatherInParallel<Piece>(surfaces.size(), addPieces))
    open->space.surfaces.push_back(std::move(piece));
  return found;
}

/// The parts in front of the plane and behind it.
std::array<LeafSpace, 2> partsOf(LeafSpace space, const Plane& plane) {
  std::array<LeafSpace, 2> parts;
  parts[kFront].cell = space.cell.behind(plane.flipped());
  parts[kBack].cell = space.cell.behind(plane);
  for (Winding& winding : space.surfaces) {
    SplitWinding pieces = split(std::move(winding), plane);
    if (!pieces.front.empty()) parts[kFront].surfaces.push_back(std::move(pieces.front));
    if (!pieces.back.empty()) parts[kBack].surfaces.push_back(std::move(pieces.back));
  }
  space.portals.push_back(parts[kFront].cell.bounds().intersection(parts[kBack].cell.bounds()));
  for (LeafSpace& part : parts) {
    for (const Bounds& portal : space.portals) {
      const Bounds shared = portal.intersection(grown(part.cell.bounds(), kOnPlane));
      if (!shared.isEmpty()) part.portals.push_back(shared);
    }
  }
  for (Sightlines::Stretch stretch : space.stretches) {
    const double start = plane.distanceTo(stretch.from.cast<double>());
    const double end = plane.distanceTo(stretch.to.cast<double>());
    if ((start >= 0) != (end >= 0)) {
      const Vec3f middle = stretch.from + (stretch.to - stretch.from) * (start / (start - end));
      parts[end >= 0 ? kFront : kBack].stretches.push_back({stretch.leaves, middle, std::exchange(stretch.to, middle)});
    }
    parts[start >= 0 ? kFront : kBack].stretches.push_back(stretch);
  }
  return parts;
}

/// Puts a node in the leaf's place, and returns the leaves in front of it and behind it.
std::array<OpenLeaf, 2> cutLeaf(OpenLeaf open, Tree& tree) {
  const Bounds bounds = open.space.cell.bounds();
  const Plane plane{Vec3::Unit(open.cut.axis), open.cut.position};
  const int node = countOf(tree.nodes);
  auto [front, back] = partsOf(std::move(open.space), plane);
  std::array parts{OpenLeaf{open.leaf, node, std::move(front)}, OpenLeaf{countOf(tree.leaves), node, std::move(back)}};

  for (TreeRef& child : tree.nodes[open.parent].children) {
    if (child.isLeaf() && child.index() == open.leaf) child = TreeRef::toNode(node);
  }
  tree.nodes.push_back({plane, {TreeRef::toLeaf(parts[kFront].leaf), TreeRef::toLeaf(parts[kBack].leaf)}, bounds});
  tree.leaves.push_back(tree.leaves[open.leaf]);
  for (const OpenLeaf& part : parts) tree.leaves[part.leaf].bounds = part.space.cell.bounds();
  return parts;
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

/// Makes the cuts that are worth most, and over `least`. The leaves come with their first.
void cutLeaves(Tree& tree, std::vector<OpenLeaf> heap, int most, double least,
               const std::function<LeafCut(const LeafSpace&)>& cutOf) {
  const auto worth = [](const OpenLeaf& open) { return open.cut.worth; };
  std::ranges::make_heap(heap, {}, worth);
  for (int cuts = 0; cuts < most; ++cuts) {
    if (heap.empty() || worth(heap.front()) <= least) break;
    std::ranges::pop_heap(heap, {}, worth);
    OpenLeaf worst = std::move(heap.back());
    heap.pop_back();
    for (OpenLeaf& part : cutLeaf(std::move(worst), tree)) {
      part.cut = cutOf(part.space);
      heap.push_back(std::move(part));
      std::ranges::push_heap(heap, {}, worth);
    }
  }

  Tree ordered;
  ordered.bounds = tree.bounds;
  ordered.root = copyInOrder(tree, tree.root, ordered);
  tree = std::move(ordered);
}

}  // namespace

void halveLeavesLongerThan(double length, Tree& tree) {
  const auto cutOf = [&](const LeafSpace& space) { return halvingCut(space, length); };
  std::vector<OpenLeaf> leaves = openLeavesOf(tree, {});
  for (OpenLeaf& open : leaves) open.cut = cutOf(open.space);
  cutLeaves(tree, std::move(leaves), std::numeric_limits<int>::max(), 0, cutOf);
}

void cutLeavesBySight(Tree& tree, std::span<const Polygon> surfaces, std::span<const Portal> portals, TreeGoal goal) {
  const SightBudget& budget = goal == TreeGoal::TightVisibility ? kForTightVisibility : kForNearLimits;
  std::vector<std::vector<const Portal*>> exits(tree.leaves.size());
  for (const Portal& portal : portals) {
    if (std::ranges::min(portal.cells) < 0) continue;
    for (const int leaf : portal.cells) exits[leaf].push_back(&portal);
  }
  std::vector<OpenLeaf> leaves = openLeavesOf(tree, surfaces);
  Sightlines lines(tree, exits, budget.lines);
  std::vector<double> weights(tree.leaves.size());
  for (const OpenLeaf& open : leaves) weights[open.leaf] = SightCutter::weightOf(open.space);

  tbb::enumerable_thread_specific<SightCutter> cutters(SightCutter(lines.leaves, weights));
  std::vector<double> costs(leaves.size());
  tbb::parallel_for(0, countOf(leaves), [&](int index) {
    OpenLeaf& open = leaves[index];
    open.space.stretches = std::move(lines.stretches[open.leaf]);
    for (const Portal* portal : exits[open.leaf]) open.space.portals.push_back(boundsOf(portal->winding));
    open.cut = cutters.local().bestCut(open.space);
    costs[index] = weights[open.leaf] * cutters.local().weightSeen() / countOf(leaves);
  });
  const int most = budget.cuts + static_cast<int>(budget.cutsPerLeaf * countOf(leaves));
  cutLeaves(tree, std::move(leaves), std::min(most, kMostSightCuts),
            kLeastSaving * std::accumulate(costs.begin(), costs.end(), 0.0),
            [&](const LeafSpace& space) { return cutters.local().bestCut(space); });
}

}  // namespace mapc
