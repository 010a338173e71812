#include "pipeline/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "frontend/light_styles.h"
#include "lumps/bsp.h"
#include "lumps/editor_files.h"
#include "pipeline/compiled_map.h"
#include "pipeline/fitting_match.h"
#include "pipeline/geometry_stages.h"
#include "pipeline/light_match.h"
#include "pipeline/light_stage.h"
#include "pipeline/pack_stage.h"
#include "pipeline/parse_stage.h"
#include "pipeline/prop_stage.h"
#include "pipeline/shape_stage.h"
#include "pipeline/source_match.h"
#include "pipeline/usage.h"
#include "pipeline/vis_advice.h"
#include "pipeline/vis_stage.h"
#include "pipeline/write_stage.h"
#include "portals/portals.h"
#include "pvs/pvs.h"
#include "support/drafts.h"
#include "support/files.h"
#include "surfaces/fittings.h"
#include "world/format.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

void buildWhole(Job& job) {
  Level level = parseLevel(job);
  checkPacking(job);
  assignLightStyles(level.entities, {}, job.target(), job.diagnostics());
  // A mistake in a light should not wait for vis to be found.
  checkLights(level.entities, job);
  job.finish(Stage::Parse);

  std::optional<World> world = shapeWorld(level, job);
  if (!world) return;
  std::optional<Portals> portals;
  if (world->isSealed()) portals = portalsOf(*world, job);
  job.finish(Stage::Collision);

  if (!job.stopsAfter(Stage::Collision)) {
    if (portals) addVisibility(*world, *portals, job);
    if (portals && job.options.advises) adviseOnVis(level, *world, portals->graph, job.report);
    job.finish(Stage::Pvs);
  }
  level = {};
  if (!job.stopsAfter(Stage::Pvs)) {
    lightWorld(*world, job);
    job.finish(Stage::Radiosity);
  }
  writeMap(*world, portals, job);
}

/// What is left once a world has the entities and textures that it should.
void redoVisAndLight(World& world, Job& job) {
  if (job.options.redo.vis && !world.isSealed() && !job.options.allowLeaks) {
    throw MapError("needs-full-build", "the BSP was built with a leak, so it has no portals; build the whole map",
                   {job.options.output.string()});
  }
  job.finish(Stage::Parse);
  std::optional<Portals> portals;
  if (job.options.redo.vis && world.isSealed()) {
    portals = portalsOf(world, job);
    addVisibility(world, *portals, job);
    job.finish(Stage::Pvs);
  }
  if (job.options.redo.light) {
    lightWorld(world, job);
    job.finish(Stage::Radiosity);
  }
  writeMap(world, portals, job);
}

World readExisting(Job& job) {
  const std::string file = job.options.output.string();
  const auto refuse = [&](std::string_view why) {
    return MapError("needs-full-build", fmt::format("{}; build the whole map", why), {file});
  };
  if (!fs::exists(job.options.output)) throw refuse("there is no BSP to update");
  World world = readBsp(readFile(file), file);
  job.followVersion(world.version);
  if (!hasFormatOf(world, job.target())) {
    throw MapError(
        "other-target",
        fmt::format("the BSP was built for another game than {}; name that with --target", job.target().name), {file});
  }
  if (world.family != Family::Source && world.brushPrints.empty())
    throw refuse("the BSP is another compiler's, so it does not say which brushes it was built from");
  return world;
}

/// The level's entities as the existing world needs them: with its numbers for models and light styles.
std::vector<Entity> entitiesFor(const World& world, Level& level, const std::vector<int>& models, Job& job) {
  for (Entity& entity : level.entities) {
    if (const int model = entity.brushModel().value_or(0); model > 0 && model < countOf(models))
      entity.set("model", fmt::format("*{}", models[model]));
  }
  assignLightStyles(level.entities, world.entities, job.target(), job.diagnostics());
  // These follow from the parts that stay.
  for (const char* key :
       world.family == Family::Source ? std::vector{"world_mins", "world_maxs"} : std::vector{"wad"}) {
    const std::string_view kept = world.entities.front().value(key);
    kept.empty() ? level.entities.front().erase(key) : level.entities.front().set(key, kept);
  }
  return std::move(level.entities);
}

/// Takes the pictures and colours as they now are, but never a stand-in for one that has gone missing.
void refreshTextures(World& world, const Level& level) {
  std::map<std::string_view, const Texture*> fresh;
  for (const Material& material : level.materials) fresh.emplace(material.texture.name, &material.texture);
  for (const Texture& frame : level.frames) fresh.emplace(frame.name, &frame);
  for (Texture& texture : world.textures) {
    const auto same = fresh.find(texture.name);
    if (same == fresh.end() || same->second->isStandIn) continue;
    const bool isEmbedded = texture.isEmbedded;
    texture = *same->second;
    texture.isEmbedded = isEmbedded;
  }
}

/// A PVS that ends at the fog would leave holes in the map once the fog is farther.
void checkVisRadius(const std::vector<Entity>& entities, const World& world, Job& job) {
  const std::optional<double> built = visRadiusOf(world.entities);
  const std::optional<double> wanted = visRadiusOf(entities);
  if ((world.leaves.back().flags & World::Leaf::kRadialVis) != 0 && built && (!wanted || *wanted > *built))
    job.diagnostics().error("needs-vis", "the fog's far plane has moved out since the BSP was built; add --only-vis",
                            {job.options.source.string()});
}

void checkLightIsKept(const std::vector<Entity>& entities, const World& world, Job& job) {
  Diagnostics changes;
  checkBakedLight(entities, world, changes);
  for (Diagnostic change : changes.all()) {
    if (job.options.allowStaleLight) change.severity = Severity::Warning;
    job.diagnostics().add(std::move(change));
  }
}

void rebuildParts(Job& job) {
  const Redo& redo = job.options.redo;
  Level level = parseLevel(job);
  checkPacking(job);
  World world = readExisting(job);
  if (job.diagnostics().hasErrors()) throw BuildStopped{Outcome::Failed};
  const std::vector<int> models = matchModels(level, world, job.diagnostics());
  matchFittings(level, world, job.diagnostics());
  // The older games' models are entities.
  const bool takesEntities = redo.entities || redo.light || (redo.props && world.family != Family::Source);
  if (redo.props && world.family == Family::Source && !job.diagnostics().hasErrors()) {
    replaceDetailProps(world, level, job);
    if (!takesEntities) replaceStaticProps(world, level, job);
  }
  if (takesEntities && !job.diagnostics().hasErrors()) {
    checkOccupants(level, world, job.target(), job.diagnostics());
    if (world.family == Family::Source) replaceStaticProps(world, level, job);
    std::vector<Entity> entities = entitiesFor(world, level, models, job);
    if (!redo.vis) checkVisRadius(entities, world, job);
    if (!redo.light) checkLightIsKept(entities, world, job);
    world.entities = std::move(entities);
    world.revision = level.revision;
    switchOccluders(world);
  }
  // A Source map holds no pictures, only the colours that its light was baked with.
  if (redo.light || world.family != Family::Source) refreshTextures(world, level);
  redoVisAndLight(world, job);
}

void rebuildWithoutSource(Job& job) {
  World world = openCompiledMap(job);
  checkPacking(job);
  redoVisAndLight(world, job);
}

}  // namespace

BuildReport buildMap(const BuildOptions& options, Runner& runner, const ReportListener& listener) {
  Job job(options, runner, listener);
  try {
    if (options.install && !fs::is_directory(*options.install))
      throw MapError("cannot-write", "--install takes a folder, and this is none", {options.install->string()});
    if (fs::exists(options.source)) prepareToWrite(options.output);
    if (options.remembers) job.memory = Memory(options.besideOutput(".mapc"), options.reuses);
    runner.execute([&] {
      options.hasNoSource() ? rebuildWithoutSource(job) : options.redo.any() ? rebuildParts(job) : buildWhole(job);
    });
    job.report.outcome = Outcome::Built;
  } catch (const BuildStopped& stop) {
    job.report.outcome = stop.outcome;
  } catch (const MapError& error) {
    job.diagnostics().add(error.diagnostic());
  } catch (const std::exception& error) {
    job.diagnostics().error("system", error.what(), {options.source.string()});
  }
  job.memory.save(job.diagnostics());
  if (!job.report.reused.empty())
    job.diagnostics().note(
        "reused", fmt::format("unchanged since the last build, and reused: {}", fmt::join(job.report.reused, ", ")));
  job.tellListener();
  return std::move(job.report);
}

}  // namespace mapc
