#include "pipeline/usage.h"

#include <fmt/format.h>

namespace mapc {

void checkLimits(const World& world, Job& job) {
  const Limits& limits = job.target().limits;
  const auto& [low, high] = world.lightings;
  job.report.usages = {
      {"brushes", countOf(world.brushes), limits.brushes},
      {"brush sides", countOf(world.brushSides), limits.brushSides},
      {"planes", countOf(world.planes), limits.planes},
      {"vertices", countOf(world.vertices), limits.vertices},
      {"edges", countOf(world.edges), limits.edges},
      {"surface edges", countOf(world.surfaceEdges), limits.surfaceEdges},
      {"faces", countOf(world.faces), limits.faces},
      {"nodes", countOf(world.nodes), limits.nodes},
      {"leaves", countOf(world.leaves), limits.leaves},
      {"clusters", world.clusterCount(), limits.clusters},
      {"leaf faces", countOf(world.leafFaces), limits.leafFaces},
      {"leaf brushes", countOf(world.leafBrushes), limits.leafBrushes},
      {"texinfos", countOf(world.texinfos), limits.texinfos},
      {"materials", countOf(world.textures), limits.textures},
      {"models", countOf(world.models), limits.models},
      {"entities", countOf(world.entities), limits.entities},
      {"areas", countOf(world.areas), limits.areas},
      {"lights", std::max(countOf(low.lights), countOf(high.lights)), limits.lights},
  };
  for (const auto& [what, count, limit] : job.report.usages) {
    if (count <= limit) continue;
    job.diagnostics().error(
        "limit", fmt::format("the map has {} {}, and {} loads at most {}", count, what, job.target().name, limit),
        {job.options.source.string()});
  }
}

}  // namespace mapc
