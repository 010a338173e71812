#pragma once

#include <vector>

#include "geometry/bounds_tree.h"
#include "world/world.h"

// What stands in for brushes in a map that keeps none: the solid leaves of its trees.
// Each `tree` here may be any of the world's, since each lists the nodes of all.
namespace mapc {

struct SolidCell {
  Polytope shape;
  bool isSky;
};

std::vector<SolidCell> solidCellsOf(const Tree& tree, const World::Model& model);

/// Finds the surfaces of a model that have no face, as where it had a tool texture.
class HiddenSides {
 public:
  HiddenSides(const World& world, const Tree& tree, const World::Model& model);

  /// Visits the parts of a solid cell's side that no face covers, each with the open leaf that it looks into.
  void forEachOn(const Polytope::Facet& side, const Tree::PieceVisitor& visit) const;

 private:
  const Tree& tree_;
  TreeRef root_;
  std::vector<Polytope::Facet> faces_;
  BoundsTree faceTree_;
};

}  // namespace mapc
