#pragma once

#include "world/bit_matrix.h"
#include "world/portal_graph.h"

namespace mapc::test {

/// The PVS by the textbook method (Teller, 1992): follow every chain of portals, and cut the next portal down to
/// what lines through the first and the last can reach. Slow, in doubles, and with nothing shared with src/pvs.
BitMatrix classicFlow(const PortalGraph& graph);

}  // namespace mapc::test
