#pragma once

#include <vector>

#include "world/portal_graph.h"
#include "world/tree.h"

namespace mapc {

/// The cell beyond a tree's box.
inline constexpr int kVoid = -1;

/// The openings between a tree's open leaves, and from them to the void. Their cells are leaves.
/// Those narrower than `narrowest` are left out.
std::vector<Portal> makePortals(const Tree& tree, double narrowest);

/// Makes each open leaf a cluster, and each group of them that portals join an area. Both count in leaf order,
/// clusters from 0 and areas from 1.
void numberClustersAndAreas(Tree& tree);

/// The portals between a numbered tree's clusters, less those on the surface of what blocks sight.
PortalGraph makePortalGraph(const Tree& whole, Contents blocksSight);

}  // namespace mapc
