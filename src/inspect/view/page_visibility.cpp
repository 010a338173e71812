#include "inspect/view/page_parts.h"
#include "pvs/portal_costs.h"

namespace mapc::page {
namespace {

/// The world's tree and PVS, with clusters that portals lie between.
struct Partition {
  Partition(const World& world, std::span<const int> groups) {
    tree.root = TreeRef::toLeaf(0);
    if (world.leaves.empty()) return;
    tree = world.treeOf(world.models.front());
    clusters = world.clusterCount();
    if (world.visibility.pvs.rows() >= clusters) pvs = world.visibility.pvs;
    if (groups.empty()) return;

    for (Tree::Leaf& leaf : tree.leaves) leaf.cluster = leaf.cluster < 0 ? kNoCluster : groups[leaf.cluster];
    clusters = std::ranges::max(groups) + 1;
    if (pvs.rows() == 0) return;
    BitMatrix grouped(clusters, clusters);
    for (int row = 0; row < countOf(groups); ++row) {
      // A group's leaves have one row, and each sees itself.
      if (groups[row] < 0 || testBit(grouped[groups[row]], groups[row])) continue;
      forEachBit(pvs[row], [&](int seen) {
        if (groups[seen] >= 0) setBit(grouped[groups[row]], groups[seen]);
      });
    }
    pvs = std::move(grouped);
  }

  Tree tree;
  int clusters = 0;
  BitMatrix pvs;
};

void addTree(const Tree& tree, PageData& data) {
  std::vector<std::array<double, 6>> nodes;
  for (const auto& [plane, children, bounds] : tree.nodes) {
    nodes.push_back(rowOf(plane.normal.x(), plane.normal.y(), plane.normal.z(), plane.dist, children[kFront].code,
                          children[kBack].code));
  }
  std::vector<std::array<double, 3>> leaves;
  for (const Tree::Leaf& leaf : tree.leaves) leaves.push_back(rowOf(leaf.isOpen() ? leaf.cluster : kNoCluster, 0, 0));
  std::vector<Winding> facets;
  if (!leaves.empty()) {
    tree.forEachLeafTouching(tree.root, Polytope(grown(tree.bounds, 1)), [&](int leaf, const Polytope& cell) {
      if (!tree.leaves[leaf].isOpen()) return;
      leaves[leaf] = rowOf(tree.leaves[leaf].cluster, facets.size(), cell.facets().size());
      for (const Polytope::Facet& facet : cell.facets()) facets.push_back(facet.winding);
    });
  }
  data.manifest["root"] = tree.root.code;
  data.addTable("nodes", {"x", "y", "z", "dist", "front", "back"}, nodes);
  data.addTable("leaves", {"cluster", "firstFacet", "facetCount"}, leaves);
  data.addPointLists("facets", facets);
}

void findLeaves(const Tree& tree, TreeRef from, const Bounds& box, std::vector<int>& found) {
  if (from.isLeaf()) return found.push_back(from.index());
  const Tree::Node& node = tree.nodes[from.index()];
  const auto [least, greatest] = node.plane.distancesTo(box);
  if (greatest >= 0) findLeaves(tree, node.children[kFront], box, found);
  if (least <= 0) findLeaves(tree, node.children[kBack], box, found);
}

struct Members {
  std::vector<std::vector<int>> ofCluster;  ///< The surfaces that are drawn when it is seen.
  std::vector<bool> isDrawnFace;            ///< Per surface.
};

/// Leaves list the world's flat faces and static props. The game finds the leaves of all else by its box.
Members membersOf(const Scene& scene, const World& world, const Partition& partition) {
  const Tree& tree = partition.tree;
  std::vector<std::vector<int>> leavesOfFace(world.faces.size());
  for (int leaf = 0; leaf < countOf(tree.leaves); ++leaf) {
    for (const int face : world.leaves[leaf].faces.of(world.leafFaces)) leavesOfFace[face].push_back(leaf);
  }
  const auto leavesTouching = [&](const Bounds& box) {
    std::vector<int> leaves;
    if (!box.isEmpty()) findLeaves(tree, tree.root, grown(box, 1), leaves);
    return leaves;
  };
  Members members{std::vector<std::vector<int>>(partition.clusters), {}};
  for (const Scene::Instance& instance : scene.instances) {
    const bool isWorld = instance.entity == 0;
    const std::vector<int> ofInstance =
        isWorld || instance.staticProp >= 0 ? instance.leaves : leavesTouching(instance.bounds);
    for (const Scene::Part& part : scene.partsOf(instance)) {
      const int surface = countOf(members.isDrawnFace);
      members.isDrawnFace.push_back(part.face >= 0 &&
                                    scene.materials[part.material].kind != Scene::Material::Kind::Tool);
      const std::vector<int> leaves = !isWorld || part.face < 0 ? ofInstance
                                      : world.faces[part.face].displacement >= 0
                                          ? leavesTouching(scene.boundsOf(part, instance))
                                          : leavesOfFace[part.face];
      for (const int leaf : leaves) {
        const int cluster = leaf >= 0 && leaf < countOf(tree.leaves) ? tree.leaves[leaf].cluster : kNoCluster;
        if (cluster < 0) continue;
        std::vector<int>& list = members.ofCluster[cluster];
        if (list.empty() || list.back() != surface) list.push_back(surface);
      }
    }
  }
  return members;
}

int facesDrawnFrom(BitMatrix::ConstRow seen, const Members& members) {
  std::vector<uint8_t> isCounted(members.isDrawnFace.size());
  int count = 0;
  forEachBit(seen, [&](int cluster) {
    if (cluster >= countOf(members.ofCluster)) return;
    for (const int surface : members.ofCluster[cluster])
      count += std::exchange(isCounted[surface], 1) == 0 && members.isDrawnFace[surface] ? 1 : 0;
  });
  return count;
}

}  // namespace

void addVisibility(const Scene& scene, const World& world, const PageNotes& notes, Runner& runner, PageData& data) {
  const Partition partition(world, notes.cellOfCluster);
  const BitMatrix& pvs = partition.pvs;
  addTree(partition.tree, data);

  const PortalGraph& graph = notes.portals;
  const std::vector<double> portalShares =
      pvs.rows() > 0 ? portalCosts(graph, pvs) : std::vector<double>(graph.portals.size());
  std::vector<double> costs(partition.clusters);
  std::vector<Winding> portals;
  for (const Portal& portal : graph.portals) {
    for (const int cluster : portal.cells) costs[cluster] += portalShares[portals.size()] / 2;
    portals.push_back(portal.winding);
  }
  data.addPointLists("portals", portals);

  const Members members = membersOf(scene, world, partition);
  std::vector<int> drawn(partition.clusters);
  if (pvs.rows() > 0)
    runner.forEach("", partition.clusters, [&](int i) { drawn[i] = facesDrawnFrom(pvs[i], members); });
  std::vector<std::array<double, 4>> clusters;
  std::vector<int> surfaces;
  std::vector<BitMatrix::Word> rows;
  for (int i = 0; i < partition.clusters; ++i) {
    clusters.push_back(rowOf(surfaces.size(), members.ofCluster[i].size(), drawn[i], costs[i]));
    std::ranges::copy(members.ofCluster[i], std::back_inserter(surfaces));
    if (pvs.rows() > 0) std::ranges::copy(pvs[i], std::back_inserter(rows));
  }
  data.addTable("clusters", {"first", "count", "drawn", "cost"}, clusters);
  data.add("clusterSurfaces", surfaces);
  data.add("pvs", rows);
}

}  // namespace mapc::page
