#include "pipeline/geometry_stages.h"

#include <fmt/format.h>

#include "bsptree/bsptree.h"
#include "collision/collision.h"
#include "csg/csg.h"
#include "lumps/editor_files.h"
#include "lumps/vbsp.h"
#include "portals/flood.h"
#include "portals/portals.h"
#include "support/files.h"
#include "surfaces/surfaces.h"

namespace mapc {
namespace {

TreeRecipe recipeFor(const Level& level, const std::vector<ModelPolygons>& polygons, size_t model) {
  return {.surfaces = polygons[model].structural, .brushes = level.models[model].brushes.of(level.brushes)};
}

/// Returns whether the map has an inside that can be told from its outside.
bool checkSealed(const Interior& interior, const Level& level, Job& job) {
  for (const Occupant* occupant : interior.unplaced) {
    job.diagnostics().warn("unplaced-entity", fmt::format("{} is outside the map, at the origin", occupant->className),
                           occupant->source, placeOf(occupant->origin));
  }
  Diagnostic problem{job.options.allowLeaks ? Severity::Warning : Severity::Error, "leak", {}, {level.file}};
  if (interior.leak) {
    const std::filesystem::path trail = job.options.besideOutput(".lin");
    writeFileAtomically(trail, writeLeakFile(interior.leak->trail));
    const Occupant& occupant = *interior.leak->occupant;
    problem.message = fmt::format("the map leaks: {} can see the void; load {} in the editor to follow the way out",
                                  occupant.className, trail.string());
    problem.source = occupant.source;
    problem.place = placeOf(occupant.origin);
  } else if (std::ranges::count(interior.isInside, true) == 0) {
    problem.code = "no-entities";
    problem.message = "no entity stands in open space, so the map has no inside; add a player start";
  } else {
    return true;
  }
  job.diagnostics().add(std::move(problem));
  if (!job.options.allowLeaks) throw BuildStopped{interior.leak ? Outcome::Leaked : Outcome::Failed};
  return false;
}

/// Only now is it known which polygons face the inside. A tree of those alone has far fewer leaves than the draft.
Tree sealedWorldTree(const Level& level, std::vector<ModelPolygons>& polygons, const Tree& draft,
                     const Interior& interior) {
  ModelPolygons& world = polygons.front();
  for (auto* list : {&world.structural, &world.detail, &world.hints}) keepPolygonsFacing(interior, draft, *list);
  TreeRecipe recipe = recipeFor(level, polygons, 0);
  recipe.hints = world.hints;
  recipe.isInside = [&](const Vec3& point) { return interior.isInside[draft.leafAt(point)]; };
  Tree tree = buildTree(recipe);
  splitSprawlingLeaves(tree, world.structural);
  numberClustersAndAreas(tree);
  return tree;
}

/// A leaked map keeps its outside, and is all one cluster.
Tree leakedWorldTree(const Level& level, const std::vector<ModelPolygons>& polygons) {
  Tree tree = buildTree(recipeFor(level, polygons, 0));
  for (Tree::Leaf& leaf : tree.leaves) leaf.cluster = leaf.isSolid() ? kNoCluster : 0;
  return tree;
}

}  // namespace

std::optional<World> buildGeometry(const Level& level, Job& job) {
  std::vector<ModelPolygons> polygons = exposePolygons(level, job.runner);
  job.finish(Stage::Csg);
  if (job.stopsAfter(Stage::Csg)) return std::nullopt;

  std::vector<Tree> trees(level.models.size());
  job.runner.forEach("trees", countOf(trees), [&](int model) {
    TreeRecipe recipe = recipeFor(level, polygons, model);
    recipe.isDraft = model == 0;
    trees[model] = buildTree(recipe);
  });
  job.finish(Stage::Tree);
  if (job.stopsAfter(Stage::Tree)) return std::nullopt;

  const Tree draft = std::move(trees.front());
  const Interior interior = floodInterior(draft, level.occupants);
  const bool isSealed = checkSealed(interior, level, job);
  job.runner.execute([&] {
    trees.front() = isSealed ? sealedWorldTree(level, polygons, draft, interior) : leakedWorldTree(level, polygons);
  });
  job.finish(Stage::Portals);

  World world = buildSurfaces(level, polygons, trees, job.target(), job.runner);
  job.finish(Stage::Surfaces);

  addBrushes(world, level, trees, job.target(), job.runner);
  world.physics =
      buildPhysics(level, polygons, SurfaceProperties(job.game.content, job.diagnostics()), job.target(), job.runner);
  dropUnusedTexinfos(world);
  completeVbsp(world, job.target(), job.options.besideOutput("").filename().string());
  return world;
}

}  // namespace mapc
