// Quake and GoldSrc move a box through the map as a point, in a tree of brushes that have been widened by the box.
// That tree is made as the drawn one is, by the same stages. Equal subtrees are then stored once.

#include <algorithm>

#include "bsptree/bsptree.h"
#include "collision/bevels.h"
#include "collision/collision.h"
#include "csg/csg.h"
#include "geometry/tolerances.h"
#include "geometry/walls.h"
#include "support/bytewise_map.h"
#include "support/parallel.h"
#include "world/plane_table.h"
#include "world/plane_welding.h"

namespace mapc {
namespace {

/// Where the shape's origin cannot be.
Brush widened(const Brush& brush, const std::vector<CollisionSide>& againstBox, const Polytope& shape,
              const Level& level) {
  Brush wide;
  wide.sides.reserve(againstBox.size());
  for (const auto& [plane, side] : collisionSides(brush, shape, againstBox)) {
    const bool stays = side != nullptr && hasAny(level.flagsOf(*side), SurfaceFlags::Bevel);
    wide.sides.push_back({{plane.normal, plane.dist - (stays ? 0 : shape.distancesTo({plane.normal, 0}).first)}});
  }
  // No two of these planes are the same, and six are a box round the rest.
  Walls walls;
  for (const Side& side : wide.sides) walls.add(side.plane);
  for (Side& side : wide.sides) {
    side.winding = walls.section(side.plane);
    wide.bounds.extend(boundsOf(side.winding));
  }
  std::erase_if(wide.sides, [](const Side& side) { return side.winding.empty(); });
  return wide;
}

/// A level of plain solids.
Level widenedLevel(const Level& level, std::span<const std::vector<CollisionSide>> againstBox, int hull,
                   Runner& runner) {
  std::vector<Brush> all(level.brushes.size());
  runner.forEach("", countOf(all), [&](int index) {
    const Brush& brush = level.brushes[index];
    if (brush.hullShapes[hull] != kNotInHull)
      all[index] = widened(brush, againstBox[index], level.hullShapes[brush.hullShapes[hull]], level);
  });
  Level wide;
  wide.texinfos.emplace_back();
  wide.brushes.reserve(all.size());
  for (const BrushModel& model : level.models) {
    std::vector<Brush> brushes(std::make_move_iterator(all.begin() + model.brushes.first),
                               std::make_move_iterator(all.begin() + model.brushes.end()));
    for (const int moved : weldPlanes(brushes, kContactDistance)) brushes[moved].cutSides();
    std::erase_if(brushes, [](const Brush& brush) { return brush.sides.size() < 4; });
    wide.models.push_back({{countOf(wide.brushes), countOf(brushes)}});
    std::ranges::move(brushes, std::back_inserter(wide.brushes));
  }
  return wide;
}

/// Where it does, the box's origin is in open space wherever the box is, and so inside the map or outside it as a point
/// is.
bool coversStructure(const Level& level, int hull) {
  return std::ranges::all_of(level.models.front().brushes.of(level.brushes), [&](const Brush& brush) {
    const auto isBevel = [&](const Side& side) { return hasAny(level.flagsOf(side), SurfaceFlags::Bevel); };
    return brush.isDetail() || !hasAny(brush.contents, Contents::Solid) ||
           (brush.hullShapes[hull] == hull && std::ranges::none_of(brush.sides, isBevel));
  });
}

Tree treeOf(const Level& wide, int model, std::vector<Polygon>& surfaces, InsideTest isInside, TreeGoal goal) {
  // All the open space before a polygon is on one side of the map's walls. But one point of it may be in a needle of a
  // leaf that no flood can enter.
  if (isInside) {
    eraseInParallel(surfaces, [&](const Polygon& polygon) {
      const Vec3 lift = kContactDistance * polygon.side->plane.normal;
      const Vec3 middle = centre(polygon.winding);
      return !isInside(middle + lift) &&
             !isInside(0.54 * middle + 0.29 * polygon.winding[0] + 0.17 * polygon.winding[1] + lift);
    });
  }
  return buildTree({.surfaces = surfaces,
                    .brushes = wide.models[model].brushes.of(wide.brushes),
                    .isInside = std::move(isInside),
                    .goal = goal});
}

/// Makes solid what the box cannot get to from any entity, such as the space behind a clip brush.
void fillPockets(Tree& tree, const std::vector<Occupant>& occupants, const HullBox& box, FloodLog& floods) {
  // A teleporter's destination lies on the floor, and the game lifts what arrives there.
  const Interior interior = floodInterior(tree, occupants, floods, -box.min[2]);
  if (std::ranges::count(interior.isInside, true) == 0) return;
  for (size_t leaf = 0; leaf < tree.leaves.size(); ++leaf) {
    if (!interior.isInside[leaf]) tree.leaves[leaf].contents = Contents::Solid;
  }
}

struct Hull {
  std::vector<Tree> trees;  ///< Per model.
  std::optional<Leak> leak;
  FloodLog floods;
};

Hull buildHull(const Level& level, const Level& wide, int number, const InsideTest& isInside, const Target& target,
               Runner& runner) {
  Hull hull;
  std::vector<ModelPolygons> polygons = exposePolygons(wide, {}, runner);
  InsideTest isInHull = wide.models.front().brushes.count > 0 ? isInside : nullptr;
  Tree draft;
  Interior interior;
  if (isInHull && !coversStructure(level, number)) {
    draft = treeOf(wide, 0, polygons.front().structural, {}, TreeGoal::Draft);
    interior = floodInterior(draft, level.occupants, hull.floods);
    hull.leak = interior.leak;
    isInHull = [&](const Vec3& point) { return !interior.isOutside[draft.leafAt(point)]; };
    if (interior.leak) isInHull = nullptr;
  }
  hull.trees.resize(wide.models.size());
  runner.forEach("", countOf(hull.trees), [&](int model) {
    hull.trees[model] =
        treeOf(wide, model, polygons[model].structural, model == 0 ? isInHull : nullptr, TreeGoal::FewNodes);
  });
  if (isInHull && target.geometry.fillsHullPockets)
    fillPockets(hull.trees.front(), level.occupants, target.geometry.hulls[number], hull.floods);
  return hull;
}

/// Clip nodes, each after its children.
class ClipNodePool {
 public:
  explicit ClipNodePool(World& world) : world_(world), planes_(world.planes) {}

  TreeRef add(const Tree& tree) {
    const TreeRef root = add(tree, tree.root);
    // Engines start every walk at a node.
    return root.isLeaf() ? nodeFor(0, root, root) : root;
  }

  /// Engines want each node before its children.
  void reverse() {
    const auto turn = [&](TreeRef& at) {
      at = at.isLeaf() ? at : TreeRef::toNode(countOf(world_.clipNodes) - 1 - at.index());
    };
    std::ranges::reverse(world_.clipNodes);
    for (World::ClipNode& node : world_.clipNodes) std::ranges::for_each(node.children, turn);
    for (World::Model& model : world_.models) std::ranges::for_each(model.hulls, turn);
  }

 private:
  TreeRef add(const Tree& tree, TreeRef at) {
    if (at.isLeaf()) return TreeRef::toLeaf(tree.leaves[at.index()].isSolid() ? kHullSolid : kHullOpen);
    const Tree::Node& node = tree.nodes[at.index()];
    const TreeRef back = add(tree, node.children[kBack]);
    const TreeRef front = add(tree, node.children[kFront]);
    return front.code == back.code ? front : nodeFor(planes_.indexOf(node.plane), front, back);
  }

  TreeRef nodeFor(int plane, TreeRef front, TreeRef back) {
    const auto [entry, isNew] = known_.try_emplace({plane, front.code, back.code}, countOf(world_.clipNodes));
    if (isNew) world_.clipNodes.push_back({plane, {front, back}});
    return TreeRef::toNode(entry->second);
  }

  World& world_;
  PlaneTable planes_;
  BytewiseMap<std::array<int, 3>, int> known_;
};

}  // namespace

bool isInFilledPocket(const Vec3& point, const World& world, const Level& level) {
  for (int hull = 0; hull < kMostClipHulls; ++hull) {
    const auto stops = [&](const Brush& brush) {
      if (brush.hullShapes[hull] == kNotInHull) return false;
      const Polytope& shape = level.hullShapes[brush.hullShapes[hull]];
      return grown(shape.bounds().translated(point), kNarrowestOpening).intersects(brush.bounds) &&
             widened(brush, collisionSides(brush), shape, level).contains(point, kNarrowestOpening);
    };
    if (world.isSolidInHull(world.models.front().hulls[hull], point) &&
        std::ranges::none_of(level.models.front().brushes.of(level.brushes), stops))
      return true;
  }
  return false;
}

std::optional<HullLeak> addClipHulls(World& world, const Level& level, const InsideTest& isInside, const Target& target,
                                     FloodLog& floods, Runner& runner) {
  std::optional<HullLeak> leak;
  std::vector<std::vector<CollisionSide>> againstBox(level.brushes.size());
  runner.forEach("", countOf(againstBox), [&](int brush) { againstBox[brush] = collisionSides(level.brushes[brush]); });
  std::vector<Hull> hulls(target.geometry.hulls.size());
  runner.forEach("hulls", countOf(hulls), [&](int number) {
    hulls[number] = buildHull(level, widenedLevel(level, againstBox, number, runner), number, isInside, target, runner);
  });

  ClipNodePool pool(world);
  // From last to first, so that the world's first hull starts at node 0, which some engines take for "none"
  // elsewhere.
  for (int number = countOf(hulls) - 1; number >= 0; --number) {
    Hull& hull = hulls[number];
    if (hull.leak) leak = {number + 1, *hull.leak};
    std::ranges::move(hull.floods, std::back_inserter(floods));
    for (int model = countOf(hull.trees) - 1; model >= 0; --model)
      world.models[model].hulls[number] = pool.add(hull.trees[model]);
  }
  pool.reverse();
  return leak;
}

}  // namespace mapc
