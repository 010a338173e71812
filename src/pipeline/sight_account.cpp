#include "pipeline/sight_account.h"

#include "pipeline/vis_stage.h"

namespace mapc {

SightAccount explainSight(const World& world, const std::array<Vec3, 2>& points, Job& job) {
  SightAccount account;
  const Tree tree = world.treeOf(world.models.front());
  for (size_t end = 0; end < 2; ++end) {
    const int leaf = tree.leafAt(points[end]);
    account.ends[end] = {leaf, world.leaves[leaf].cluster, world.leaves[leaf].area};
  }
  const int first = account.ends[0].cluster;
  const int second = account.ends[1].cluster;
  if (first < 0 || second < 0) return account;
  const auto sees = [&](int from, int to) {
    return world.visibility.empty() || from == to || testBit(world.visibility.pvs[from], to);
  };
  account.sees = {sees(first, second), sees(second, first)};

  const Portals portals = portalsOf(world, job);
  const auto cellOf = [&](int cluster) {
    return portals.cellOfCluster.empty() ? cluster : portals.cellOfCluster[cluster];
  };
  const std::array cells{cellOf(first), cellOf(second)};
  if (std::ranges::min(cells) < 0 || std::ranges::max(cells) >= portals.graph.clusterCount) return account;
  // A line between the two passes only what both see.
  std::vector<bool> allowed(portals.graph.clusterCount);
  std::vector<int> clusterOfCell(portals.graph.clusterCount);
  for (int cluster = 0; cluster < world.clusterCount(); ++cluster) {
    if (cellOf(cluster) < 0 || cellOf(cluster) >= countOf(allowed)) continue;
    clusterOfCell[cellOf(cluster)] = cluster;
    allowed[cellOf(cluster)] = sees(first, second) && sees(first, cluster) && sees(second, cluster);
  }
  clusterOfCell[cells[1]] = second;

  const SightChain chain = findSightChain(portals.graph, cells, points, allowed);
  account.kind = chain.kind;
  account.line = chain.ends;
  int cell = cells[0];
  for (const int index : chain.portals) {
    const Portal& portal = portals.graph.portals[index];
    cell = portal.cells[portal.cells[kFront] == cell ? kBack : kFront];
    account.chain.push_back({portal.winding, clusterOfCell[cell], sees(first, clusterOfCell[cell])});
  }
  return account;
}

}  // namespace mapc
