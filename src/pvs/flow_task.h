#pragma once

#include "pvs/flow_graph.h"

namespace mapc {

/// The question of what can be seen through one passage.
struct FlowTask {
  const FlowGraph& graph;
  /// Per passage, at least the clusters that can be seen through it, but for the one that it leads to.
  const BitMatrix& bounds;
  Passage source;
  BitMatrix::ConstRow might;  ///< The clusters in question.
};

}  // namespace mapc
