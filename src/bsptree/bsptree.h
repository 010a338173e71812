#pragma once

#include <functional>
#include <span>

#include "world/level.h"
#include "world/portal_graph.h"
#include "world/tree.h"

namespace mapc {

enum class TreeGoal {
  TightVisibility,
  FewFaces,  ///< With nearly as tight a PVS, for engines whose limits are near.
  FewNodes,
  Draft,  ///< It is only asked what is where, so it is built in a hurry.
};

/// Whether a point that is in no brush is in the map. Called from many threads.
using InsideTest = std::function<bool(const Vec3&)>;

struct TreeRecipe {
  /// The surfaces at which contents change. Each ends up on a node.
  std::span<const Polygon> surfaces = {};
  /// Planes that the designer wants cut, within these polygons' reach, before any other.
  std::span<const Polygon> hints = {};
  /// The brushes of the model. They give leaves their contents.
  std::span<const Brush> brushes = {};
  /// Where set, a leaf is solid unless this holds for a point in it.
  InsideTest isInside = {};
  TreeGoal goal = TreeGoal::TightVisibility;
  bool detailFills = false;  ///< Else detail brushes give none.
};

// These spawn tasks: call them through Runner::execute.

/// Builds a tree with at least one node, whose box has open space all round the brushes.
Tree buildTree(const TreeRecipe& recipe);

/// Cuts a tree's open leaves further. The parts stay in the cluster of the whole.
Tree refineOpenLeaves(const Tree& tree, const TreeRecipe& recipe);

/// Cuts the sky brushes, which have so far counted as solid, out of a tree's solid leaves.
Tree carveSky(const Tree& tree, std::span<const Brush> brushes);

// These spend a few more leaves where they do most to keep the game from drawing what cannot be seen.

/// For a map whose sight ends in fog, where even an empty leaf hides its far end.
void halveLeavesLongerThan(double length, Tree& tree);

/// Goes by what is seen from where. `portals` are the tree's, and `goal` is what it was built for.
void cutLeavesBySight(Tree& tree, std::span<const Polygon> surfaces, std::span<const Portal> portals, TreeGoal goal);

}  // namespace mapc
