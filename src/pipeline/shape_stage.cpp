// Geometry is built from a level that has had taken out of it all that geometry does not depend on. So its key is
// simply all that is left, and a build that reuses it cannot differ from one that does not.

#include "pipeline/shape_stage.h"

#include "lumps/bsp.h"
#include "lumps/world_check.h"
#include "pipeline/brush_prints.h"
#include "pipeline/geometry_stages.h"
#include "pipeline/leak_report.h"
#include "pipeline/prop_stage.h"
#include "pipeline/remembered.h"
#include "pipeline/usage.h"
#include "support/text.h"
#include "surfaces/fittings.h"

namespace mapc {
namespace {

/// The part of an entity that shapes the geometry, if any does.
std::optional<Entity> shapingPartOf(const Entity& entity) {
  // These go into the prints by which a partial rebuild knows that vis is still right.
  if (forcesSight(entity)) return entity;
  std::vector<std::string_view> keys{"classname", "_noambient"};
  if (entity.brushModel() || entity.is("sky_camera")) {
    keys.insert(keys.end(), {"model", "origin"});
  } else if (entity.is("env_fog_controller")) {
    keys.emplace_back("farz");
  } else if (!entity.is("worldspawn") && entity.value("_noambient").empty()) {
    return std::nullopt;
  }
  Entity part{{}, entity.source};
  for (const std::string_view key : keys) part.set(key, entity.value(key));
  return part;
}

/// What is taken out of a level.
struct Dressing {
  explicit Dressing(Level& level)
      : entities(std::exchange(level.entities, {})), revision(std::exchange(level.revision, 0)) {
    std::vector<int> places;
    for (const Entity& entity : entities) {
      places.push_back(countOf(level.entities));
      if (std::optional<Entity> part = shapingPartOf(entity)) level.entities.push_back(*std::move(part));
    }
    for (BrushModel& model : level.models) owners.push_back(std::exchange(model.entity, places[model.entity]));
    for (Directive& directive : std::exchange(level.directives, {})) {
      const bool shapes = directive.entity.is("func_viscluster") || directive.entity.is("func_occluder");
      (shapes ? level.directives : directives).push_back(std::move(directive));
    }
  }

  void putBack(Level& level) && {
    level.entities = std::move(entities);
    level.revision = revision;
    for (size_t model = 0; model < owners.size(); ++model) level.models[model].entity = owners[model];
    level.directives = std::move(directives);
  }

  std::vector<Entity> entities;
  int revision;
  std::vector<int> owners;  ///< Per model.
  std::vector<Directive> directives;
};

/// Quake's format shares solid leaves and forgets what only the compiler tells apart. Going on from the world as it is
/// stored makes a whole build agree with a partial one.
World asStored(World world) {
  if (world.family == Family::Source) return world;
  World stored = readBsp(writeBsp(world), {});
  stored.textures = std::move(world.textures);
  return stored;
}

StageKey geometryKeyOf(Level& level, Job& job) {
  // The floods say how far it depends on the occupants. Nothing depends on the file's name.
  auto aside = std::pair(std::exchange(level.occupants, {}), std::exchange(level.file, {}));
  StageKey key = keyOf(job, level, job.options.terrainCollision, job.options.mapName());
  std::tie(level.occupants, level.file) = std::move(aside);
  return key;
}

}  // namespace

std::optional<World> shapeWorld(Level& level, Job& job) {
  Dressing dressing(level);
  FloodLog floods;
  // Not the stage's own message, to be said again when it is reused: it depends on where the entities are now.
  const auto warn = [&] {
    if (!floods.empty()) warnOfUnplaced(floods.front().spaces.seedsOf(level.occupants, 0).unplaced, job);
  };
  if (job.stopsAfter(Stage::Tree)) {
    buildGeometry(level, floods, job);
    warn();
    return std::nullopt;
  }

  World world;
  const auto build = [&] {
    floods.clear();
    world = buildGeometry(level, floods, job).value();
    checkLimits(world, job);
    if (job.diagnostics().hasErrors()) throw BuildStopped{Outcome::Failed};
    world = asStored(std::move(world));
    world.faceBrushes.clear();
    return world.isSealed() && !job.report.leaks;
  };
  const auto holds = [&] {
    checkReferences(world);
    return std::ranges::all_of(floods, [&](const FloodRecord& flood) { return flood.holdsFor(level.occupants); });
  };
  const Digest shape = remembered("geometry", geometryKeyOf(level, job), job, std::tie(world, floods), build, holds);
  warn();
  job.followVersion(world.version);

  std::move(dressing).putBack(level);
  const Entity shaped = std::move(world.entities.front());
  world.entities = level.entities;
  if (world.family != Family::Source) {
    world.groups = level.groups;
    return world;
  }
  for (const char* key : {"world_mins", "world_maxs"}) world.entities.front().set(key, shaped.value(key));
  world.revision = level.revision;
  switchOccluders(world);
  const StageKey key = keyOf(job, shape, level.directives, level.entities.front().value("detailvbsp"),
                             level.entities.front().source, job.options.combineProps);
  remembered("props", key, job, std::tie(world.gameLumps, world.pakfile), [&] {
    addProps(world, level, job);
    return shape != Digest{};
  });
  return world;
}

}  // namespace mapc
