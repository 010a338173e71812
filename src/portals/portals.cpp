// Each node's plane, cut to the node's cell, is dropped through the subtree in front of it and then through
// the one behind. The pieces that come out are the boundaries between pairs of leaves.

#include "portals/portals.h"

#include <tbb/parallel_invoke.h>

#include "geometry/walls.h"
#include "support/indices.h"

namespace mapc {
namespace {

/// Below this many levels, a subtree is not worth a task.
constexpr int kLevelsOfTasks = 12;
constexpr int kFewestNodesForTasks = 256;

class PortalMaker {
 public:
  PortalMaker(const Tree& tree, double narrowest) : tree_(tree), narrowest_(narrowest) {}

  [[nodiscard]] std::vector<Portal> make() const {
    std::vector<Portal> portals;
    const Polytope box(tree_.bounds);
    for (const Polytope::Facet& wall : box.facets()) {
      drop(tree_.root, wall.winding, -wall.plane.normal, [&](int leaf, Winding piece) {
        add({wall.plane, std::move(piece), {kVoid, leaf}}, portals);
      });
    }
    Walls walls{tree_.bounds};
    visit(tree_.root, walls, countOf(tree_.nodes) < kFewestNodesForTasks ? 0 : kLevelsOfTasks, portals);
    return portals;
  }

 private:
  /// `walls` are those of the node's cell, and are left as they were.
  void visit(TreeRef at, Walls& walls, int levelsOfTasks, std::vector<Portal>& portals) const {
    if (at.isLeaf()) return;
    const Tree::Node& node = tree_.nodes[at.index()];
    if (!isSolid(node.children[kFront]) && !isSolid(node.children[kBack])) {
      drop(node.children[kFront], walls.section(node.plane), node.plane.normal, [&](int front, Winding piece) {
        drop(node.children[kBack], std::move(piece), -node.plane.normal, [&](int back, Winding shared) {
          add({node.plane, std::move(shared), {front, back}}, portals);
        });
      });
    }
    const bool forks = !node.children[kFront].isLeaf() && !node.children[kBack].isLeaf();
    const auto visitSide = [&](int side, Walls& own, std::vector<Portal>& found) {
      if (node.children[side].isLeaf()) return;
      const auto [box, slanted] = std::pair(own.box, own.slanted.size());
      own.add(side == kFront ? node.plane.flipped() : node.plane);
      visit(node.children[side], own, levelsOfTasks - (forks ? 1 : 0), found);
      own.box = box;
      own.slanted.resize(slanted);
    };
    if (!forks || levelsOfTasks <= 0) {
      for (const int side : {kFront, kBack}) visitSide(side, walls, portals);
      return;
    }
    Walls copy = walls;
    std::vector<Portal> behind;
    tbb::parallel_invoke([&] { visitSide(kFront, walls, portals); }, [&] { visitSide(kBack, copy, behind); });
    std::ranges::move(behind, std::back_inserter(portals));
  }

  [[nodiscard]] bool isSolid(TreeRef at) const { return at.isLeaf() && tree_.leaves[at.index()].isSolid(); }

  /// Cuts a boundary into the open leaves that lie in `direction` from it. Unlike a surface, a boundary is
  /// followed exactly: a thin leaf must keep its portals.
  template <class Visitor>
  void drop(TreeRef at, Winding winding, const Vec3& direction, const Visitor& visitor) const {
    if (winding.empty()) return;
    while (!at.isLeaf()) {
      const Tree::Node& node = tree_.nodes[at.index()];
      const auto [least, greatest] = distancesTo(node.plane, winding);
      if (std::max(-least, greatest) <= kOnPlane) {
        at = node.children[direction.dot(node.plane.normal) > 0 ? kFront : kBack];
      } else if (std::min(-least, greatest) <= kOnPlane) {
        at = node.children[greatest > kOnPlane ? kFront : kBack];
      } else {
        SplitWinding parts = split(std::move(winding), node.plane);
        drop(node.children[kFront], std::move(parts.front), direction, visitor);
        winding = std::move(parts.back);
        at = node.children[kBack];
      }
    }
    if (!isSolid(at)) visitor(at.index(), std::move(winding));
  }

  void add(Portal portal, std::vector<Portal>& portals) const {
    keepCorners(portal.winding);
    if (width(portal.winding) >= narrowest_) portals.push_back(std::move(portal));
  }

  const Tree& tree_;
  double narrowest_;
};

/// Turns each subtree that is all one cluster, or all in none, into a leaf, so that detail makes no portals.
/// Returns what then stands in the place of `at`.
TreeRef keepClusters(Tree& tree, TreeRef at) {
  if (at.isLeaf()) {
    Tree::Leaf& leaf = tree.leaves[at.index()];
    leaf.contents = leaf.cluster == kNoCluster ? Contents::Solid : without(leaf.contents, Contents::Sealing);
    return at;
  }
  std::array<TreeRef, 2>& children = tree.nodes[at.index()].children;
  for (TreeRef& child : children) child = keepClusters(tree, child);
  if (!children[kFront].isLeaf() || !children[kBack].isLeaf()) return at;
  Tree::Leaf& front = tree.leaves[children[kFront].index()];
  const Tree::Leaf& back = tree.leaves[children[kBack].index()];
  if (front.cluster != back.cluster) return at;
  front.contents |= back.contents;
  return children[kFront];
}

}  // namespace

std::vector<Portal> makePortals(const Tree& tree, double narrowest) { return PortalMaker(tree, narrowest).make(); }

PortalGraph makePortalGraph(const Tree& whole, Contents blocksSight) {
  Tree tree = whole;
  tree.root = keepClusters(tree, tree.root);
  PortalGraph graph;
  for (const Tree::Leaf& leaf : tree.leaves) graph.clusterCount = std::max(graph.clusterCount, leaf.cluster + 1);
  for (Portal& portal : makePortals(tree, kNarrowestPortal)) {
    if (portal.cells[kFront] == kVoid) continue;
    const Tree::Leaf& front = tree.leaves[portal.cells[kFront]];
    const Tree::Leaf& back = tree.leaves[portal.cells[kBack]];
    if (front.cluster == back.cluster || (front.contents & blocksSight) != (back.contents & blocksSight)) continue;
    portal.cells = {front.cluster, back.cluster};
    graph.portals.push_back(std::move(portal));
  }
  return graph;
}

}  // namespace mapc
