#include "world/tree.h"

#include "geometry/tolerances.h"

namespace mapc {
namespace {

void filterSurface(const Tree& tree, TreeRef at, Winding winding, const Vec3& normal, const Tree::PieceVisitor& visit) {
  while (!at.isLeaf()) {
    const Tree::Node& node = tree.nodes[at.index()];
    const auto [least, greatest] = distancesTo(node.plane, winding);
    if (liesOn({least, greatest}, normal, node.plane)) {
      at = node.children[normal.dot(node.plane.normal) > 0 ? kFront : kBack];
    } else if (std::min(-least, greatest) <= kOnPlane) {
      at = node.children[greatest <= kOnPlane ? kBack : kFront];
    } else {
      SplitWinding parts = split(std::move(winding), node.plane);
      filterSurface(tree, node.children[kFront], std::move(parts.front), normal, visit);
      winding = std::move(parts.back);
      at = node.children[kBack];
    }
  }
  visit(at.index(), std::move(winding));
}

/// For a Polytope or a Wireframe.
template <class Solid, class Visit>
void filterSolid(const Tree& tree, TreeRef at, Solid solid, const Visit& visit) {
  while (!at.isLeaf()) {
    const Tree::Node& node = tree.nodes[at.index()];
    auto [least, greatest] = node.plane.distancesTo(solid.bounds());
    if (least < 0 && greatest > 0) std::tie(least, greatest) = solid.distancesTo(node.plane);
    // Traces look a little way past each node, so a brush that barely crosses one need not be listed beyond it.
    if (least < -kCollinearDistance && greatest > kCollinearDistance) {
      auto [front, back] = std::move(solid).split(node.plane);
      filterSolid(tree, node.children[kFront], std::move(front), visit);
      solid = std::move(back);
      at = node.children[kBack];
    } else {
      at = node.children[greatest > -least ? kFront : kBack];
    }
  }
  visit(at.index(), solid);
}

}  // namespace

int Tree::leafAt(const Vec3& point) const {
  TreeRef at = root;
  while (!at.isLeaf()) {
    const Node& node = nodes[at.index()];
    at = node.children[node.plane.distanceTo(point) >= 0 ? kFront : kBack];
  }
  return at.index();
}

int Tree::leafBefore(const Winding& winding, const Vec3& normal) const {
  return leafAt(centre(winding) + 4 * kNarrowestOpening * normal);
}

void Tree::forEachLeafFacing(TreeRef from, const Winding& winding, const Vec3& normal,
                             const PieceVisitor& visit) const {
  if (!winding.empty()) filterSurface(*this, from, winding, normal, visit);
}

void Tree::forEachLeafTouching(TreeRef from, Polytope solid, const CellVisitor& visit) const {
  filterSolid(*this, from, std::move(solid), visit);
}

std::vector<int> Tree::leavesTouching(const Wireframe& solid) const {
  std::vector<int> found;
  filterSolid(*this, root, solid, [&](int leaf, const Wireframe&) { found.push_back(leaf); });
  return found;
}

}  // namespace mapc
