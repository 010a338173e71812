#include "pipeline/vis_stage.h"

#include <fmt/format.h>

#include "lumps/editor_files.h"
#include "pipeline/long_stages.h"
#include "pipeline/remembered.h"
#include "portals/leaf_groups.h"
#include "portals/portals.h"
#include "pvs/pvs.h"

namespace mapc {
namespace {

BitMatrix byCluster(const BitMatrix& byCell, std::span<const int> cellOfCluster) {
  BitMatrix wide(byCell.rows(), countOf(cellOfCluster));
  for (int cell = 0; cell < byCell.rows(); ++cell) {
    for (int cluster = 0; cluster < countOf(cellOfCluster); ++cluster) {
      if (cellOfCluster[cluster] >= 0 && testBit(byCell[cell], cellOfCluster[cluster])) setBit(wide[cell], cluster);
    }
  }
  BitMatrix rows(countOf(cellOfCluster), countOf(cellOfCluster));
  for (int cluster = 0; cluster < rows.rows(); ++cluster) {
    if (cellOfCluster[cluster] >= 0) addBits(rows[cluster], wide[cellOfCluster[cluster]]);
  }
  return rows;
}

}  // namespace

Portals portalsOf(const World& world, Job& job) {
  Tree tree = world.treeOf(world.models.front());
  Portals portals;
  if (world.family != Family::Source && world.brushPrints.empty()) {
    if (world.visibility.empty()) {
      job.diagnostics().note("no-vis-rows",
                             "the BSP has no visibility data to tell its detail by, so every leaf gets "
                             "portals of its own, which takes longer");
    }
    portals.cellOfCluster = groupLeavesByRows(tree, world.visibility.pvs, world.clusterCount());
  }
  const bool isSigned = !job.options.isForJack;
  remembered("portals", keyOf(job, tree, isSigned), job, std::tie(portals.graph, portals.file), [&] {
    portals.graph = makePortalGraph(tree, job.target().geometry.blocksSight);
    portals.file = writePortalFile(portals.graph, isSigned);
    return true;
  });
  job.report.portals = countOf(portals.graph.portals);
  return portals;
}

void addVisibility(World& world, const Portals& portals, Job& job) {
  const std::optional<double> radius = world.family == Family::Source ? visRadiusOf(world.entities) : std::nullopt;
  if (radius)
    job.diagnostics().note("radial-vis",
                           fmt::format("nothing is drawn beyond the fog's far plane, {:g} units away", *radius));
  const BitMatrix inRange = radius ? clustersWithin(world, *radius) : BitMatrix();
  const Quality quality = std::min(job.options.quality, Quality::Final);
  remembered("visibility", keyOf(job, portals.graph, quality, inRange), job, std::tie(world.visibility), [&] {
    world.visibility = runVisibility(portals.graph, quality, inRange, job);
    return true;
  });
  if (!portals.cellOfCluster.empty())
    world.visibility = {byCluster(world.visibility.pvs, portals.cellOfCluster),
                        byCluster(world.visibility.pas, portals.cellOfCluster)};

  for (World::Leaf& leaf : std::span(world.leaves).subspan(1))
    leaf.flags = radius ? leaf.flags | World::Leaf::kRadialVis : leaf.flags & ~World::Leaf::kRadialVis;
  if (world.family == Family::Source) markWaterLeaves(world);
  if (world.family == Family::GoldSrc) addForcedSight(world, portals.graph, portals.cellOfCluster, job.diagnostics());
  if (world.family == Family::Quake) markAmbientSounds(world);
}

}  // namespace mapc
