#pragma once

#include <functional>
#include <span>

#include "world/level.h"
#include "world/tree.h"

namespace mapc {

struct TreeRecipe {
  /// The surfaces at which contents change. Each ends up on a node.
  std::span<const Polygon> surfaces = {};
  /// Planes that the designer wants cut, within these polygons' reach, before any other.
  std::span<const Polygon> hints = {};
  /// The brushes of the model. Those that are not detail give leaves their contents.
  std::span<const Brush> brushes = {};
  /// Where set, a leaf is solid unless this holds for a point in it. Called from many threads.
  std::function<bool(const Vec3&)> isInside = {};
  /// A draft is only asked what is where, so it is built in a hurry.
  bool isDraft = false;
};

/// Builds a tree with at least one node, whose box has open space all round the brushes.
/// Spawns tasks: call it through Runner::execute.
Tree buildTree(const TreeRecipe& recipe);

/// Spends a few more leaves where they do most to keep the game from drawing what cannot be seen.
void splitSprawlingLeaves(Tree& tree, std::span<const Polygon> surfaces);

}  // namespace mapc
