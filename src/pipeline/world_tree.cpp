#include "pipeline/world_tree.h"

#include <algorithm>
#include <set>

#include "geometry/tolerances.h"
#include "portals/areas.h"
#include "portals/portals.h"
#include "pvs/pvs.h"

namespace mapc {
namespace {

std::span<const Brush> worldBrushes(const Level& level) { return level.models.front().brushes.of(level.brushes); }

std::vector<Polygon> those(const std::vector<Polygon>& polygons, const auto& holds) {
  std::vector<Polygon> found;
  std::ranges::copy_if(polygons, std::back_inserter(found), holds);
  return found;
}

bool isSolidHint(const Polygon& hint, const Level& level) {
  return hasAny(level.flagsOf(*hint.side), SurfaceFlags::SolidHint);
}

std::vector<Polygon> hintsAt(int detailLevel, const Level& level, const ModelPolygons& polygons) {
  return those(polygons.hints, [&](const Polygon& hint) {
    return (isSolidHint(hint, level) ? level.brushes[hint.brush].level() : 0) == detailLevel;
  });
}

/// Cuts the sky and then each level of detail into a tree of the structure.
Tree withAllBrushes(Tree tree, const Level& level, const ModelPolygons& polygons, const InsideTest& isInside) {
  tree = carveSky(tree, worldBrushes(level));
  std::set<int> detailLevels;
  for (const Brush& brush : worldBrushes(level)) {
    if (brush.isDetail() && hasAny(brush.contents, Contents::Visible)) detailLevels.insert(brush.level());
  }
  for (const int detailLevel : detailLevels) {
    const std::vector<Polygon> surfaces = those(
        polygons.detail, [&](const Polygon& polygon) { return level.brushes[polygon.brush].level() == detailLevel; });
    const std::vector<Polygon> hints = hintsAt(detailLevel, level, polygons);
    // Surfaces that later levels hide are gone, so until the last is in, a leaf may be only partly solid.
    const bool isLast = detailLevel == *detailLevels.rbegin();
    tree = refineOpenLeaves(
        tree, {surfaces, hints, worldBrushes(level), isLast ? isInside : nullptr, TreeGoal::FewNodes, isLast});
  }
  return tree;
}

}  // namespace

InsideTest insideTestOf(const Tree& tree, const Interior& interior) {
  return [&](const Vec3& point) { return interior.isInside[tree.leafAt(point)]; };
}

// Only now is it known which polygons face the inside. A tree of those alone has far fewer leaves than the draft.
Tree sealedWorldTree(const Level& level, ModelPolygons& polygons, const Tree& draft, const Interior& interior,
                     const GeometryRules& rules, Doorways& doorways, FloodLog& floods) {
  std::vector<Polygon> solidHints =
      those(polygons.hints, [&](const Polygon& hint) { return isSolidHint(hint, level); });
  std::erase_if(polygons.hints, [&](const Polygon& hint) { return isSolidHint(hint, level); });
  for (auto* list : {&polygons.structural, &polygons.detail, &polygons.hints})
    keepPolygonsFacing(interior, draft, *list);
  std::ranges::move(solidHints, std::back_inserter(polygons.hints));

  const std::vector<Polygon> hints = hintsAt(0, level, polygons);
  const TreeGoal goal = rules.isAllInTree ? TreeGoal::FewFaces : TreeGoal::TightVisibility;
  Tree tree = buildTree({polygons.structural, hints, worldBrushes(level), insideTestOf(draft, interior), goal});
  if (const std::optional<double> fog = visRadiusOf(level.entities); fog && !rules.isAllInTree)
    halveLeavesLongerThan(std::max(*fog / 2, 1024.0), tree);
  cutLeavesBySight(tree, polygons.structural, makePortals(tree, kNarrowestOpening), goal);
  if (!rules.isAllInTree) doorways = numberAreas(tree, worldBrushes(level));
  numberClusters(tree, level.directives);
  if (!rules.isAllInTree) return tree;

  // The same again for the pockets that detail closes off, as under terrain.
  const std::vector<Polygon> solid = those(polygons.detail, [&](const Polygon& polygon) {
    return hasAny(level.brushes[polygon.brush].contents, Contents::Solid);
  });
  if (solid.empty()) return withAllBrushes(std::move(tree), level, polygons, nullptr);
  const Tree detailed = refineOpenLeaves(
      tree, {.surfaces = solid, .brushes = worldBrushes(level), .goal = TreeGoal::Draft, .detailFills = true});
  const Interior reached = floodInterior(detailed, level.occupants, floods);
  if (std::ranges::count(reached.isInside, true) == 0) return withAllBrushes(std::move(tree), level, polygons, nullptr);
  keepPolygonsFacing(reached, detailed, polygons.detail);
  return withAllBrushes(std::move(tree), level, polygons, insideTestOf(detailed, reached));
}

Tree leakedWorldTree(const Level& level, const ModelPolygons& polygons, const GeometryRules& rules) {
  Tree tree = buildTree({.surfaces = polygons.structural, .brushes = worldBrushes(level)});
  for (Tree::Leaf& leaf : tree.leaves) leaf.cluster = leaf.isSolid() ? kNoCluster : 0;
  return rules.isAllInTree ? withAllBrushes(std::move(tree), level, polygons, nullptr) : tree;
}

}  // namespace mapc
