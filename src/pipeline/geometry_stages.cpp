#include "pipeline/geometry_stages.h"

#include <fmt/format.h>

#include "collision/collision.h"
#include "csg/csg.h"
#include "lumps/mesh_file.h"
#include "lumps/vbsp.h"
#include "pipeline/brush_prints.h"
#include "pipeline/leak_report.h"
#include "pipeline/usage.h"
#include "pipeline/world_tree.h"
#include "support/files.h"
#include "support/input_limits.h"
#include "surfaces/displacements.h"
#include "surfaces/fittings.h"
#include "surfaces/normals.h"
#include "surfaces/surfaces.h"

namespace mapc {
namespace {

void reportTextureFlaws(const Level& level, const std::vector<ModelPolygons>& polygons, Diagnostics& diagnostics) {
  for (size_t model = 0; model < polygons.size(); ++model) {
    for (const auto* list : {&polygons[model].structural, &polygons[model].detail}) {
      for (const Polygon& polygon : *list) {
        const Side& side = *polygon.side;
        if (side.flaw == Side::Flaw::None || !level.texinfos[side.texinfo].isLit()) continue;
        diagnostics.warn(
            "bad-alignment",
            fmt::format("the texture '{}' on side {} {}", level.materialOf(side).texture.name, side.editorId,
                        side.flaw == Side::Flaw::Smeared ? "is projected along the side, and has been reset"
                                                         : "has a scale that cannot be meant"),
            level.sourceOf(level.brushes[polygon.brush]), placeOf(centre(side.winding) + level.models[model].origin));
      }
    }
  }
}

/// A little over the limit, the finished geometry says what takes the most. Far over, it is not worth the wait.
void checkBrushCount(const Level& level, const Target& target) {
  if (countOf(level.brushes) / 2 <= target.limits.brushes) return;
  throw MapError("limit", wordsForExcess({"brushes", countOf(level.brushes), target.limits.brushes}, target),
                 {level.file});
}

/// By their area, before faces are cut to hold them.
void checkLuxelCount(const Level& level, const std::vector<ModelPolygons>& polygons) {
  double total = 0;
  double most = 0;
  SourceRef source;
  Diagnostics::Place place;
  for (size_t model = 0; model < polygons.size(); ++model) {
    for (const auto* list : {&polygons[model].structural, &polygons[model].detail}) {
      for (const Polygon& polygon : *list) {
        const Texinfo& texinfo = level.texinfos[polygon.side->texinfo];
        if (!texinfo.isLit() || hasAny(texinfo.flags, SurfaceFlags::NoDraw)) continue;
        const Vec3 density = texinfo.luxels[0].vector().cross(texinfo.luxels[1].vector());
        const double luxels = area(polygon.winding) * std::abs(density.dot(polygon.side->plane.normal));
        total += luxels;
        if (luxels <= most) continue;
        most = luxels;
        source = level.sourceOf(level.brushes[polygon.brush]);
        place = placeOf(centre(polygon.winding) + level.models[model].origin);
      }
    }
  }
  requireAtMost(static_cast<uint64_t>(std::fmin(total, 1e18)), kMostLuxels,
                "luxels (the fullest side is on this brush)", source, place);
}

void completeForSource(World& world, const Level& level, const std::vector<ModelPolygons>& polygons,
                       const std::vector<Tree>& trees, const Doorways& doorways, Job& job) {
  addCornerNormals(world);
  addDisplacements(world, level, job.target(), job.diagnostics());
  addOverlays(world, level, job.target().bspVersion >= 21, job.diagnostics());
  for (const PlannedCubemap& planned : level.cubemaps) world.cubemaps.push_back(planned.cubemap);
  addAreaPortals(world, doorways.sound);
  addOccluders(world, level, trees.front(), job.diagnostics());
  const std::vector<WaterBody> waters = findWaterBodies(level, polygons, trees);
  addWater(world, waters, trees);
  setWorldExtent(world, trees.front());
  addBrushes(world, level, trees, job.target(), job.runner);
  addPhysics(
      world,
      {level, polygons, waters, SurfaceProperties(job.game.content, job.diagnostics()), job.options.terrainCollision},
      job.target(), job.runner);
  dropUnusedTexinfos(world);
  completeVbsp(world, job.target(), job.options.mapName(), level.packedFiles);
}

void completeWithHulls(World& world, const Level& level, const InsideTest& isInside, FloodLog& floods, Job& job) {
  if (const std::optional<HullLeak> leak = addClipHulls(world, level, isInside, job.target(), floods, job.runner))
    reportLeak(leak->leak, fmt::format(" in clip hull {}", leak->hull), job);
  dropUnusedTexinfos(world);
  addFrames(world, level);
  world.version = job.target().bspVersion;
  world.groups = level.groups;
  world.brushPrints = printsOf(level);
}

}  // namespace

std::optional<World> buildGeometry(const Level& level, FloodLog& floods, Job& job) {
  const auto stopsAfter = [&](Stage stage, std::span<const ModelPolygons> exposed) {
    if (job.stopsAfter(stage)) writeFileAtomically(job.options.besideOutput(".obj"), writeMesh(level, exposed));
    return job.stopsAfter(stage);
  };
  if (stopsAfter(Stage::Parse, {})) return std::nullopt;
  const Target& target = job.target();
  checkBrushCount(level, target);
  std::vector<ModelPolygons> polygons = exposePolygons(level, target.geometry, job.runner);
  job.finish(Stage::Csg);
  if (stopsAfter(Stage::Csg, polygons)) return std::nullopt;

  std::vector<Tree> trees(level.models.size());
  job.runner.forEach("trees", countOf(trees), [&](int model) {
    const TreeGoal goal = target.geometry.isAllInTree ? TreeGoal::FewNodes : TreeGoal::TightVisibility;
    trees[model] = buildTree({.surfaces = polygons[model].structural,
                              .brushes = level.models[model].brushes.of(level.brushes),
                              .goal = model == 0 ? TreeGoal::Draft : goal});
  });
  job.finish(Stage::Tree);
  if (stopsAfter(Stage::Tree, polygons)) return std::nullopt;

  const Tree draft = std::move(trees.front());
  const Interior interior = floodInterior(draft, level.occupants, floods);
  const bool isSealed = checkSealed(interior, draft, level, job);
  Doorways doorways;
  job.runner.execute([&] {
    trees.front() = isSealed
                        ? sealedWorldTree(level, polygons.front(), draft, interior, target.geometry, doorways, floods)
                        : leakedWorldTree(level, polygons.front(), target.geometry);
  });
  reportAreaPortals(doorways.faulty, level, job);
  job.finish(Stage::Portals);

  reportTextureFlaws(level, polygons, job.diagnostics());
  checkLuxelCount(level, polygons);
  World world = buildSurfaces(level, polygons, trees, target, job.runner);
  job.finish(Stage::Surfaces);

  if (target.family == Family::Source) {
    completeForSource(world, level, polygons, trees, doorways, job);
  } else {
    polygons = {};
    trees = {};
    completeWithHulls(world, level, isSealed ? insideTestOf(draft, interior) : nullptr, floods, job);
  }
  return world;
}

}  // namespace mapc
