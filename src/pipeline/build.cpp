#include "pipeline/build.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/light_styles.h"
#include "frontend/vmf.h"
#include "lumps/bsp.h"
#include "lumps/editor_files.h"
#include "pipeline/geometry_stages.h"
#include "pipeline/light_match.h"
#include "pipeline/light_stage.h"
#include "pipeline/source_match.h"
#include "pipeline/usage.h"
#include "portals/portals.h"
#include "pvs/pvs.h"
#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

Level parse(Job& job) {
  const fs::path& source = job.options.source;
  const std::string text = readFile(source);

  job.setUp();
  return readVmf(text, source.string(), job.game.content, job.target(), job.diagnostics());
}

/// Portals come from the world as it is stored, so they are the same whether it was just built or read back.
PortalGraph portalsOf(const World& world, Job& job) {
  PortalGraph graph = makePortalGraph(world.treeOf(world.models.front()));
  job.report.portals = countOf(graph.portals);
  return graph;
}

void write(World& world, const std::optional<PortalGraph>& portals, Job& job) {
  markSkyLeaves(
      world, std::ranges::any_of(world.entities, [](const Entity& entity) { return entity.is("light_environment"); }));
  checkLimits(world, job);
  if (job.diagnostics().hasErrors()) throw BuildStopped{Outcome::Failed};
  if (world.visibility.empty())
    job.diagnostics().note("unfinished", "the BSP has no visibility data, so the game draws all of it at once");
  if (std::ranges::none_of(world.lightings, &Lighting::isBaked))
    job.diagnostics().note("unfinished", "the BSP has no light");
  const std::string bytes = writeBsp(world);
  // The map goes last, so that a failure leaves the old one.
  if (portals) writeFileAtomically(job.options.besideOutput(".prt"), writePortalFile(*portals));
  writeFileAtomically(job.options.output, bytes);
  job.report.wroteMap = true;
  // An editor would show a stale one of these as if it were true.
  std::error_code ignored;
  if (!job.options.redo.any() && !portals) fs::remove(job.options.besideOutput(".prt"), ignored);
  if (!job.options.redo.any() && portals) fs::remove(job.options.besideOutput(".lin"), ignored);
  job.finish(Stage::Write);
}

void buildWhole(Job& job) {
  Level level = parse(job);
  assignLightStyles(level.entities, {}, job.target(), job.diagnostics());
  // A mistake in a light should not wait for vis to be found.
  checkLights(level.entities, job);
  job.finish(Stage::Parse);
  if (job.stopsAfter(Stage::Parse)) return;

  std::optional<World> world = buildGeometry(level, job);
  if (!world) return;
  level = {};
  checkLimits(*world, job);
  std::optional<PortalGraph> portals;
  if (world->isSealed()) portals = portalsOf(*world, job);
  job.finish(Stage::Collision);

  if (!job.stopsAfter(Stage::Collision)) {
    if (portals) world->visibility = computeVisibility(*portals, job.options.quality, job.runner);
    job.finish(Stage::Pvs);
  }
  if (!job.stopsAfter(Stage::Pvs)) {
    lightWorld(*world, job);
    job.finish(Stage::Radiosity);
  }
  write(*world, portals, job);
}

World readExisting(Job& job) {
  const std::string file = job.options.output.string();
  const auto refuse = [&](std::string_view why) {
    return MapError("needs-full-build", fmt::format("{}; build the whole map", why), {file});
  };
  if (!fs::exists(job.options.output)) throw refuse("there is no BSP to update");
  World world = readBsp(readFile(file), file);
  if (world.version != job.target().bspVersion || world.lumpVersionFirst != job.target().lumpVersionFirst) {
    throw MapError(
        "other-target",
        fmt::format("the BSP was built for another game than {}; name that with --target", job.target().name), {file});
  }
  if (job.options.redo.vis && !world.isSealed()) throw refuse("the BSP was built with a leak, so it has no portals");
  if (job.options.redo.light &&
      std::ranges::any_of(world.faces, [](const World::Face& face) { return face.displacement >= 0; })) {
    throw refuse("the BSP has displacements, which mapc does not light yet");
  }
  return world;
}

/// The level's entities as the existing world needs them: with its numbers for models and light styles.
std::vector<Entity> entitiesFor(const World& world, Level& level, const std::vector<int>& models, Job& job) {
  for (size_t model = 1; model < models.size(); ++model)
    level.entities[level.models[model].entity].set("model", fmt::format("*{}", models[model]));
  assignLightStyles(level.entities, world.entities, job.target(), job.diagnostics());
  for (const char* key : {"world_mins", "world_maxs"})
    level.entities.front().set(key, world.entities.front().value(key));
  return std::move(level.entities);
}

void refreshTextures(World& world, const Level& level) {
  for (Texture& texture : world.textures) {
    const auto same = std::ranges::find_if(
        level.materials, [&](const Material& material) { return material.texture.name == texture.name; });
    if (same != level.materials.end()) texture = same->texture;
  }
}

void rebuildParts(Job& job) {
  const Redo& redo = job.options.redo;
  Level level = parse(job);
  World world = readExisting(job);
  if (job.diagnostics().hasErrors()) throw BuildStopped{Outcome::Failed};
  const std::vector<int> models = matchModels(level, world, job.diagnostics());
  if ((redo.entities || redo.light) && !job.diagnostics().hasErrors()) {
    checkOccupants(level, world, job.diagnostics());
    std::vector<Entity> entities = entitiesFor(world, level, models, job);
    if (!redo.light) checkBakedLight(entities, world, job.diagnostics());
    world.entities = std::move(entities);
    world.revision = level.revision;
  }
  job.finish(Stage::Parse);

  std::optional<PortalGraph> portals;
  if (redo.vis) {
    portals = portalsOf(world, job);
    world.visibility = computeVisibility(*portals, job.options.quality, job.runner);
    job.finish(Stage::Pvs);
  }
  if (redo.light) {
    refreshTextures(world, level);
    lightWorld(world, job);
    job.finish(Stage::Radiosity);
  }
  write(world, portals, job);
}

}  // namespace

BuildReport buildMap(const BuildOptions& options, Runner& runner, const ReportListener& listener) {
  Job job(options, runner, listener);
  try {
    options.redo.any() ? rebuildParts(job) : buildWhole(job);
    job.report.outcome = Outcome::Built;
  } catch (const BuildStopped& stop) {
    job.report.outcome = stop.outcome;
  } catch (const MapError& error) {
    job.diagnostics().add(error.diagnostic());
  } catch (const std::exception& error) {
    job.diagnostics().error("system", error.what(), {options.source.string()});
  }
  job.tellListener();
  return std::move(job.report);
}

}  // namespace mapc
