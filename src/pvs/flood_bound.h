#pragma once

#include "pvs/flow_graph.h"
#include "support/runner.h"

namespace mapc {

/// For each passage, the clusters beyond the one that it leads to that might be seen through it: those that can be
/// reached by passages which each lie partly ahead of it and lead away from some part of it.
BitMatrix floodBounds(const FlowGraph& graph, Runner& runner);

}  // namespace mapc
