#include "pipeline/opened_map.h"

#include <utility>

#include "lumps/bsp.h"
#include "pipeline/compiled_map.h"
#include "support/files.h"

namespace mapc {

OpenedMap::OpenedMap(BuildOptions given, int threads, Pictures pictures, Runner::Listener listener)
    : options(std::move(given)),
      runner(threads, std::move(listener)),
      job(options, runner, {}),
      world(openCompiledMap(job)) {
  if (world.family == Family::Source) return;
  if (pictures == Pictures::Wanted) fetchPictures(world, job);
  const std::filesystem::path lit = std::filesystem::path(options.source).replace_extension(".lit");
  if (world.family == Family::Quake && std::filesystem::exists(lit) && !readLit(readFile(lit), world))
    job.diagnostics().warn("bad-asset", "this is the light of another BSP", {lit.string()});
}

DynamicRange OpenedMap::rangeToShow(bool prefersHigh) const {
  const auto has = [&](DynamicRange range) { return !world.lighting(range).luxels.empty(); };
  return has(DynamicRange::High) && (prefersHigh || !has(DynamicRange::Low)) ? DynamicRange::High : DynamicRange::Low;
}

}  // namespace mapc
