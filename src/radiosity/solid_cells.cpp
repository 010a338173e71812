#include "radiosity/solid_cells.h"

#include <deque>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// How thick the solid round a map is taken to be.
constexpr double kRind = 16;

/// A fence is solid in the file, so it counts as such in a world that was just built too.
bool isSolid(const Tree::Leaf& leaf) { return hasAny(leaf.contents, Contents::Sealing | Contents::Grate); }

/// Adds to `rest` the parts of a piece that lie outside a face on its plane.
void subtract(Winding piece, const Polytope::Facet& face, std::vector<Winding>& rest) {
  for (size_t edge = 0; edge < face.winding.size() && !piece.empty(); ++edge) {
    Plane outward = edgePlane(face.winding, edge, face.plane.normal);
    outward.dist += kContactDistance;
    SplitWinding parts = split(std::move(piece), outward);
    if (!parts.front.empty() && width(parts.front) > kContactDistance) rest.push_back(std::move(parts.front));
    piece = std::move(parts.back);
  }
}

}  // namespace

std::vector<SolidCell> solidCellsOf(const Tree& tree, const World::Model& model) {
  const Bounds box(model.min.cast<double>(), model.max.cast<double>());
  if (box.isEmpty() || model.root.isLeaf()) return {};
  std::deque<SolidCell> cells;  // which, unlike a vector, would not copy them as it grew
  tree.forEachLeafTouching(model.root, Polytope(grown(box, kRind)), [&](int index, const Polytope& cell) {
    const Tree::Leaf& leaf = tree.leaves[index];
    if (!cell.empty() && isSolid(leaf)) cells.push_back({cell, hasAny(leaf.contents, Contents::Sky)});
  });
  return {std::make_move_iterator(cells.begin()), std::make_move_iterator(cells.end())};
}

HiddenSides::HiddenSides(const World& world, const Tree& tree, const World::Model& model)
    : tree_(tree), root_(model.root) {
  std::vector<Bounds> boxes;
  for (const World::Face& face : model.faces.of(world.faces)) {
    Winding corners = world.windingOf(face);
    keepCorners(corners);
    if (corners.size() < 3) continue;
    boxes.push_back(boundsOf(corners));
    faces_.push_back({world.plane(face.plane), std::move(corners)});
  }
  faceTree_ = BoundsTree(boxes);
}

void HiddenSides::forEachOn(const Polytope::Facet& side, const Tree::PieceVisitor& visit) const {
  tree_.forEachLeafFacing(root_, side.winding, side.plane.normal, [&](int leaf, Winding piece) {
    if (isSolid(tree_.leaves[leaf]) || piece.empty() || width(piece) <= kContactDistance) return;
    const Bounds reach = grown(boundsOf(piece), kContactDistance);
    std::vector<Winding> bare;
    bare.push_back(std::move(piece));
    faceTree_.forEachTouching(reach, [&](int index) {
      const Polytope::Facet& face = faces_[index];
      if (face.plane.normal.dot(side.plane.normal) < kParallelCosine ||
          std::abs(side.plane.distanceTo(face.winding.front())) > kNarrowestOpening)
        return;
      for (Winding& part : std::exchange(bare, {})) subtract(std::move(part), face, bare);
    });
    for (Winding& part : bare) visit(leaf, std::move(part));
  });
}

}  // namespace mapc
