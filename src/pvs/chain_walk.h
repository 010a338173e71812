#pragma once

#include "pvs/flow_task.h"

namespace mapc {

/// Adds to `visible` each cluster in question to which a chain of portals leads from the source passage, with room for
/// a line through them all. After `mostSteps` portals it gives up, and adds all that it has not ruled out.
void walkChains(const FlowTask& task, int mostSteps, BitMatrix::Row visible);

}  // namespace mapc
