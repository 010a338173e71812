#include "pipeline/bumped_light.h"

#include <fmt/format.h>

#include "pipeline/light_stage.h"

namespace mapc {

std::optional<World> withBumpedLight(OpenedMap& map, DynamicRange range) {
  const auto isFlat = [&](const World::Face& face) {
    const Texinfo& texinfo = map.world.texinfos[face.texinfo];
    return texinfo.isLit() && texinfo.mapsPerStyle() == 1;
  };
  if (map.world.lighting(range).luxels.empty() || std::ranges::none_of(map.world.faces, isFlat)) return std::nullopt;

  BuildOptions options = map.options;
  options.quality = Quality::Fast;
  options.ranges = {range};
  Job job(options, map.runner, {});
  job.game = map.job.game;
  job.setTarget(map.job.target(), {});
  World world = map.world;
  world.lightings = {};
  for (Texinfo& texinfo : world.texinfos) texinfo.flags |= SurfaceFlags::Bumped;
  // This would have lightmaps painted into textures, which only flat ones can be.
  for (Entity& entity : world.entities) entity.erase("zhlt_embedlightmap");
  try {
    lightWorld(world, job);
  } catch (const MapError& error) {
    job.diagnostics().add(error.diagnostic());
  }
  if (!world.lighting(range).luxels.empty()) return world;

  const std::vector<Diagnostic>& said = job.diagnostics().all();
  const auto error = std::ranges::find(said, Severity::Error, &Diagnostic::severity);
  map.job.diagnostics().warn("no-directions",
                             fmt::format("the light's direction is not known, and is given as the normal: {}",
                                         error != said.end() ? error->message : "the map lists no lights"),
                             {options.source.string()});
  return std::nullopt;
}

}  // namespace mapc
