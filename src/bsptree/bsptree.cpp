// The tree is cut along exposed polygons only, never along the sides where brushes meet. A cell with no
// polygon left in it has the same contents throughout, so one point in it, tested against the brushes
// themselves, says what they are. Solid space is thus never divided for its own sake, and no error can
// pile up from cut to cut.
//
// The exception is a cell as thin as the tolerances, between two planes that are nearly the same. The polygons that
// would end it are too small to have been kept, so it may run out of a brush and on through the air, or
// from a room through its wall. Such a cell is cut by the brushes themselves.

#include "bsptree/bsptree.h"

#include <algorithm>
#include <memory>

#include "bsptree/splitter_choice.h"
#include "geometry/bounds_tree.h"
#include "geometry/tolerances.h"
#include "support/input_limits.h"
#include "support/parallel.h"

namespace mapc {
namespace {

/// The open space between the brushes and the tree's box.
constexpr double kMargin = 8;
/// With fewer splitters than this, a subtree is not worth a task.
constexpr size_t kLeastForTask = 64;
/// A plane that is no deeper than this in a cell does not cut it.
constexpr double kGrazing = 10 * kOnPlane;
/// A cell whose middle is no deeper than this may have lost polygons to kContactDistance.
constexpr double kThinCell = 10 * kContactDistance;

struct Branch {
  Bounds bounds;
  Plane plane;
  std::array<std::unique_ptr<Branch>, 2> children;  ///< Null in a leaf.
  Tree::Leaf leaf = {};

  [[nodiscard]] bool isSealingLeaf() const { return !children[kFront] && !leaf.isOpen(); }
};

/// A cell and the splitters in it.
struct Region {
  Wireframe cell;
  std::vector<Splitter> splitters;
  int depth = 0;
};

/// Where off-grid brushes meet, a polygon pokes a hair past its neighbour's plane, and to cut the next cell along
/// that would cost a leaf for nothing. But if the cell itself is that thin, the sliver is all that closes it.
bool isOverhang(const Winding& part, const Plane& inward, const Wireframe& cell) {
  if (distancesTo(inward, part).second > kContactDistance) return false;
  return cell.depthOf(centre(part) + 4 * kContactDistance * inward.normal) > -kOnPlane;
}

std::array<Region, 2> divide(Region region, const Plane& plane) {
  const int depth = region.depth + 1;
  if (depth > kDeepestTree)
    requireAtMost(depth, kDeepestTree, "or more planes round one place", {}, placeOf(region.cell.bounds().center()));
  auto [front, back] = region.cell.split(plane);
  std::array<Region, 2> halves{Region{std::move(front), {}, depth}, Region{std::move(back), {}, depth}};
  const std::array inward{plane, plane.flipped()};
  for (Region& half : halves) half.splitters.reserve(region.splitters.size());
  for (Splitter& splitter : region.splitters) {
    const auto [least, greatest] = distancesTo(plane, splitter.winding);
    if (liesOn({least, greatest}, splitter.side->plane.normal, plane)) continue;
    if (std::min(-least, greatest) <= kOnPlane) {
      halves[greatest <= kOnPlane ? kBack : kFront].splitters.push_back(std::move(splitter));
      continue;
    }
    SplitWinding parts = split(std::move(splitter.winding), plane);
    for (const int side : {kFront, kBack}) {
      Winding& part = side == kFront ? parts.front : parts.back;
      const bool isLarger = (greatest > -least) == (side == kFront);
      if (!isLarger && isOverhang(part, inward[side], halves[side].cell)) continue;
      halves[side].splitters.emplace_back(splitter, std::move(part));
    }
  }
  return halves;
}

bool passesThrough(const Plane& plane, const Wireframe& cell, double depth) {
  const auto [least, greatest] = cell.distancesTo(plane);
  return least < -depth && greatest > depth;
}

/// The side of a brush that a cell reaches farthest beyond. Null where it is nowhere more than `slack` beyond one;
/// nothing where it is all outside.
std::optional<const Side*> widestExit(const Wireframe& cell, const Brush& brush, double slack) {
  const Side* widest = nullptr;
  double farthest = slack;
  for (const Side& side : brush.sides) {
    const auto [least, greatest] = cell.distancesTo(side.plane);
    if (greatest <= slack) continue;
    if (least > -kGrazing) return std::nullopt;
    if (greatest > farthest) std::tie(widest, farthest) = std::pair(&side, greatest);
  }
  return widest;
}

bool isClearOf(const Wireframe& cell, const Brush& brush) {
  return std::ranges::any_of(brush.sides,
                             [&](const Side& side) { return cell.distancesTo(side.plane).first > -kGrazing; });
}

class TreeBuilder {
 public:
  /// `isCarvingSky` turns the work round: the leaves to cut are the solid ones, and stay so except in the sky.
  explicit TreeBuilder(const TreeRecipe& recipe, bool isCarvingSky = false)
      : recipe_(recipe), isCarvingSky_(isCarvingSky) {
    std::vector<Bounds> boxes;
    for (const Brush& brush : recipe.brushes) {
      const bool fills = (recipe.detailFills || !brush.isDetail()) &&
                         hasAny(without(brush.contents, Contents::Illusion), Contents::Visible);
      boxes.push_back(fills ? brush.bounds : Bounds());
    }
    structure_ = BoundsTree(std::move(boxes));
  }

  [[nodiscard]] Region regionOf(const Bounds& box) const {
    std::vector<std::pair<PlaneId, int>> order;
    const auto polygonAt = [&](int index) -> const Polygon& {
      return index < countOf(recipe_.surfaces) ? recipe_.surfaces[index]
                                               : recipe_.hints[index - recipe_.surfaces.size()];
    };
    for (int index = 0; index < countOf(recipe_.surfaces) + countOf(recipe_.hints); ++index)
      order.emplace_back(polygonAt(index).side->planeId, index);
    std::ranges::sort(order);
    Region whole{Wireframe(box), {}};
    whole.splitters.reserve(order.size());
    for (const auto& [plane, index] : order) {
      const bool isHint = index >= countOf(recipe_.surfaces);
      if (isHint || polygonAt(index).use != Polygon::Use::OnlyDrawn)
        whole.splitters.emplace_back(polygonAt(index), isHint);
    }
    return whole;
  }

  /// The leaves take their cluster and area from `whole`.
  [[nodiscard]] std::unique_ptr<Branch> grow(Region region, const Tree::Leaf& whole) const {
    const std::optional<Plane> plane = nextPlane(region);
    if (!plane) return finish(region.cell, whole);
    return fork(std::move(region), *plane, [&](Region half, int) { return grow(std::move(half), whole); });
  }

  /// Follows a finished tree down to its leaves, and grows on from there.
  [[nodiscard]] std::unique_ptr<Branch> regrow(const Tree& tree, TreeRef at, Region region) const {
    if (!at.isLeaf()) {
      const Tree::Node& node = tree.nodes[at.index()];
      return fork(std::move(region), node.plane,
                  [&](Region half, int side) { return regrow(tree, node.children[side], std::move(half)); });
    }
    const Tree::Leaf& leaf = tree.leaves[at.index()];
    if (isCarvingSky_ ? leaf.isSolid() : leaf.isOpen()) return grow(std::move(region), leaf);
    return std::make_unique<Branch>(Branch{leaf.bounds, {}, {}, leaf});
  }

 private:
  template <class GrowHalf>
  static std::unique_ptr<Branch> fork(Region region, const Plane& plane, const GrowHalf& growHalf) {
    auto branch = std::make_unique<Branch>(Branch{region.cell.bounds(), plane, {}});
    const bool isLarge = region.splitters.size() >= kLeastForTask;
    std::array<Region, 2> halves = divide(std::move(region), plane);
    const auto growSide = [&](int side) { branch->children[side] = growHalf(std::move(halves[side]), side); };
    // A task takes stack, which a long chain of nodes with a leaf on one side cannot spare.
    if (isLarge && !halves[kFront].splitters.empty() && !halves[kBack].splitters.empty()) {
      forEachInParallel(2, growSide);
    } else {
      growSide(kFront);
      growSide(kBack);
    }
    const auto& [front, back] = branch->children;
    if (front->isSealingLeaf() && back->isSealingLeaf() && front->leaf.contents == back->leaf.contents &&
        front->leaf.cluster == back->leaf.cluster) {
      branch->leaf = front->leaf;
      branch->children = {};
    }
    return branch;
  }

  static std::unique_ptr<Branch> leafOf(const Wireframe& cell, Tree::Leaf whole, Contents contents) {
    whole.contents = contents;
    return std::make_unique<Branch>(Branch{cell.bounds(), {}, {}, whole});
  }

  /// For a cell with no splitter left.
  [[nodiscard]] std::unique_ptr<Branch> finish(const Wireframe& cell, const Tree::Leaf& whole) const {
    const double depth = cell.empty() ? 0 : cell.depthOf(centre(cell.corners()));
    if (isCarvingSky_ || cell.empty() || depth > kThinCell) return leafOf(cell, whole, contentsOf(cell));
    std::vector<int> solids = structure_.touching(grown(cell.bounds(), kNarrowestOpening));
    std::erase_if(solids, [&](int index) { return !hasAny(recipe_.brushes[index].contents, Contents::Solid); });
    std::ranges::sort(solids);
    const bool isSolid = contentsOf(cell) == Contents::Solid;
    if (!isSolid && recipe_.goal == TreeGoal::Draft && depth < kNarrowestOpening) return partSlits(cell, solids, whole);
    // To lie on a brush is reason enough to stay solid, but not to become so.
    std::erase_if(solids, [&](int index) { return !isSolid && isClearOf(cell, recipe_.brushes[index]); });
    return carve(cell, solids, whole);
  }

  /// Cuts a cell along a side of the first of `solids`, and goes on in each half with those that may still matter.
  template <class GoOn>
  static std::unique_ptr<Branch> forkAt(const Side& exit, const Wireframe& cell, std::span<const int> solids,
                                        const GoOn& goOn) {
    const int outer = exit.plane.isCanonical() ? kFront : kBack;
    return fork({cell, {}}, exit.plane.canonical(),
                [&](const Region& half, int side) { return goOn(half.cell, solids.subspan(side == outer ? 1 : 0)); });
  }

  /// Cuts a cell along the sides of solid brushes, until each part is in one or clear of them all.
  [[nodiscard]] std::unique_ptr<Branch> carve(const Wireframe& cell, std::span<const int> solids,
                                              const Tree::Leaf& whole) const {
    for (; !solids.empty() && !cell.empty(); solids = solids.subspan(1)) {
      const std::optional<const Side*> exit = widestExit(cell, recipe_.brushes[solids.front()], kContactDistance);
      if (!exit) continue;
      if (*exit == nullptr) return leafOf(cell, whole, Contents::Solid);
      std::unique_ptr<Branch> branch =
          forkAt(**exit, cell, solids,
                 [&](const Wireframe& half, std::span<const int> rest) { return carve(half, rest, whole); });
      const auto& [front, back] = branch->children;
      const bool partsNothing =
          front && !front->children[kFront] && !back->children[kFront] && front->leaf.contents == back->leaf.contents;
      return partsNothing ? leafOf(cell, whole, front->leaf.contents) : std::move(branch);
    }
    return leafOf(cell, whole, contentsOf(cell));
  }

  /// A flood stops at narrow portals, but a cell that runs through a slit may have a broad one at each end. So it is
  /// cut at the rim of every brush that it lies on or in.
  [[nodiscard]] std::unique_ptr<Branch> partSlits(const Wireframe& cell, std::span<const int> solids,
                                                  const Tree::Leaf& whole) const {
    for (; !solids.empty() && !cell.empty(); solids = solids.subspan(1)) {
      const Side* exit = widestExit(cell, recipe_.brushes[solids.front()], kNarrowestOpening).value_or(nullptr);
      if (exit == nullptr) continue;
      return forkAt(*exit, cell, solids,
                    [&](const Wireframe& half, std::span<const int> rest) { return partSlits(half, rest, whole); });
    }
    return leafOf(cell, whole, contentsOf(cell));
  }

  /// Drops splitters that only graze the cell, until one is found that passes through it.
  [[nodiscard]] std::optional<Plane> nextPlane(Region& region) const {
    while (!region.splitters.empty()) {
      const Side& side = *chooseSplitter(region.splitters, region.cell, recipe_.goal).side;
      if (passesThrough(side.plane, region.cell, kGrazing)) return side.plane.canonical();
      std::erase_if(region.splitters, [&](const Splitter& other) { return other.planeId == side.planeId; });
    }
    return std::nullopt;
  }

  /// A cell of the void may reach into the walls, of which the inside test knows nothing.
  [[nodiscard]] bool isOpenInside(const Vec3& point) const {
    return recipe_.isInside(point) && !structure_.anyTouching(grown(Bounds(point), kContactDistance), [&](int index) {
      const Brush& brush = recipe_.brushes[index];
      return hasAny(brush.contents, Contents::Solid) && brush.contains(point, kContactDistance);
    });
  }

  [[nodiscard]] Contents contentsOf(const Wireframe& cell) const {
    if (cell.empty()) return Contents::Solid;
    const Vec3 point = centre(cell.corners());
    // The point may fall in the rounding gap between two brushes that touch.
    const double depth = cell.depthOf(point);
    const double margin = std::clamp(depth / 2, 0.0, kContactDistance);
    Contents contents = Contents::Empty;
    const auto settles = [&](int index) {
      const Brush& brush = recipe_.brushes[index];
      if (!brush.contains(point, margin)) return false;
      contents |= brush.contents;
      return isCarvingSky_ ? (brush.contents & Contents::Sealing) == Contents::Solid
                           : hasAny(contents, Contents::Solid);
    };
    if (structure_.anyTouching(grown(Bounds(point), margin), settles)) return Contents::Solid;
    // The middle is apt to be where the draft's planes meet, in a needle of a leaf that no flood can enter.
    if (recipe_.isInside && !recipe_.isInside(point) && !isOpenInside(point + depth * Vec3(0.37, 0.29, 0.17)))
      return Contents::Solid;
    if (isCarvingSky_) return hasAny(contents, Contents::Sky) ? Contents::Sky : Contents::Solid;
    return contents;
  }

  const TreeRecipe& recipe_;
  bool isCarvingSky_;
  BoundsTree structure_;
};

/// Numbers nodes and leaves in depth-first order, front first.
TreeRef flatten(const Branch& branch, Tree& tree) {
  if (!branch.children[kFront]) {
    tree.leaves.push_back(branch.leaf);
    tree.leaves.back().bounds = branch.bounds;
    return TreeRef::toLeaf(countOf(tree.leaves) - 1);
  }
  const int index = countOf(tree.nodes);
  tree.nodes.push_back({branch.plane, {}, branch.bounds});
  for (const int side : {kFront, kBack}) {
    const TreeRef child = flatten(*branch.children[side], tree);
    tree.nodes[index].children[side] = child;
  }
  return TreeRef::toNode(index);
}

Tree treeOf(Branch root, const Bounds& bounds) {
  if (!root.children[kFront]) {
    // Engines start every walk at a node.
    root.plane = {Vec3::UnitX(), bounds.min().x() + 1};
    for (auto& child : root.children) child = std::make_unique<Branch>(Branch{root.bounds, {}, {}, root.leaf});
  }
  Tree tree;
  tree.bounds = bounds;
  tree.root = flatten(root, tree);
  return tree;
}

Tree regrown(const Tree& tree, const TreeBuilder& builder) {
  return treeOf(std::move(*builder.regrow(tree, tree.root, builder.regionOf(tree.bounds))), tree.bounds);
}

}  // namespace

Tree buildTree(const TreeRecipe& recipe) {
  Bounds bounds;
  for (const Brush& brush : recipe.brushes) {
    // The box sways the choice of planes, which detail must not, and what is outside a sealed map is never seen.
    if (!recipe.isInside || !brush.isDetail()) bounds.extend(brush.bounds);
  }
  if (bounds.isEmpty()) bounds.extend(Vec3::Zero());
  bounds = grown({bounds.min().array().floor(), bounds.max().array().ceil()}, kMargin);
  const TreeBuilder builder(recipe);
  return treeOf(std::move(*builder.grow(builder.regionOf(bounds), {})), bounds);
}

Tree refineOpenLeaves(const Tree& tree, const TreeRecipe& recipe) { return regrown(tree, TreeBuilder(recipe)); }

Tree carveSky(const Tree& tree, std::span<const Brush> brushes) {
  std::vector<Bounds> boxes;
  for (const Brush& brush : brushes) boxes.push_back(hasAny(brush.contents, Contents::Sky) ? brush.bounds : Bounds());
  if (std::ranges::all_of(boxes, &Bounds::isEmpty)) return tree;
  const BoundsTree skies(boxes);
  // Sides that turn out to have the same on both sides of them leave no node.
  std::vector<Polygon> sides;
  for (const Brush& brush : brushes) {
    if (brush.isDetail() || !hasAny(brush.contents, Contents::Solid)) continue;
    for (const Side& side : brush.sides) {
      if (skies.anyTouching(grown(boundsOf(side.winding), kContactDistance), [](int) { return true; }))
        sides.push_back({side.winding, &side, 0});
    }
  }
  const TreeRecipe recipe{.surfaces = sides, .brushes = brushes, .goal = TreeGoal::FewNodes};
  return regrown(tree, TreeBuilder(recipe, true));
}

}  // namespace mapc
