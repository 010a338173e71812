#pragma once

#include <span>
#include <vector>

#include "support/indices.h"
#include "world/portal_graph.h"
#include "world/tree.h"

namespace mapc {

/// A sample of the straight lines through a map's open space, from wall to wall. Each is laid through two portals of
/// one leaf, so that a narrow way, which few lines find by chance, gets as many as a hall.
struct Sightlines {
  /// The part of a line that is in one leaf.
  struct Stretch {
    Range leaves;  ///< All that the line passes, in Sightlines::leaves.
    Vec3f from;
    Vec3f to;
  };

  Sightlines() = default;
  /// Spawns tasks. The portals' cells are the tree's leaves.
  /// `exits` are the portals of each leaf.
  Sightlines(const Tree& tree, std::span<const std::vector<const Portal*>> exits, int linesPerMap);

  std::vector<int> leaves;
  std::vector<std::vector<Stretch>> stretches;  ///< Per leaf.
};

}  // namespace mapc
