#include <algorithm>

#include "collision/bevels.h"
#include "collision/collision.h"
#include "geometry/tolerances.h"
#include "world/plane_table.h"

namespace mapc {
namespace {

/// Some games mark a side with an edge no longer than this.
constexpr double kThinEdge = 16;

bool isThin(const Side& side) {
  for (size_t i = 0; i < side.winding.size(); ++i) {
    if ((side.winding[(i + 1) % side.winding.size()] - side.winding[i]).norm() <= kThinEdge + kOnPlane) return true;
  }
  return false;
}

}  // namespace

void addBrushes(World& world, const Level& level, const std::vector<Tree>& trees, const Target& target,
                Runner& runner) {
  std::vector<int> modelOfBrush;
  std::vector<int> firstLeaves{1};
  for (int model = 0; model < countOf(trees); ++model) {
    modelOfBrush.resize(level.models[model].brushes.end(), model);
    firstLeaves.push_back(firstLeaves.back() + countOf(trees[model].leaves));
  }
  std::vector<std::vector<CollisionSide>> sides(level.brushes.size());
  std::vector<std::vector<int>> leaves(level.brushes.size());
  runner.forEach("collision", countOf(level.brushes), [&](int index) {
    sides[index] = collisionSides(level.brushes[index]);
    Wireframe solid(level.brushes[index].bounds);
    for (const Side& side : level.brushes[index].sides) {
      if (!side.plane.isAxial()) solid = solid.behind(side.plane);
    }
    leaves[index] = trees[modelOfBrush[index]].leavesTouching(solid);
  });

  // Only its material matters of a texinfo that is never drawn, so one per material does for all of them.
  const std::vector<bool> drawn = world.drawnTexinfos();
  std::vector<int> undrawnOfMaterial(level.materials.size(), -1);
  const auto texinfoOf = [&](const Side& side) {
    if (drawn[side.texinfo]) return side.texinfo;
    const int original = level.materialOf(side).original;
    int& shared = undrawnOfMaterial[original >= 0 ? original : level.texinfos[side.texinfo].texture];
    return shared = shared < 0 ? side.texinfo : shared;
  };

  PlaneTable planes(world.planes);
  std::vector<std::vector<int>> brushesOfLeaf(world.leaves.size());
  for (int index = 0; index < countOf(level.brushes); ++index) {
    const Brush& brush = level.brushes[index];
    world.brushes.push_back({{countOf(world.brushSides), countOf(sides[index])}, brush.contents});
    for (const auto& [plane, side] : sides[index]) {
      const bool isBevel = side == nullptr;
      world.brushSides.push_back({planes.indexOf(plane), texinfoOf(isBevel ? brush.sides.front() : *side), 0, isBevel,
                                  target.thinSides && !isBevel && isThin(*side)});
    }
    if (isInNoLeaf(brush.contents)) continue;
    for (const int leaf : leaves[index]) brushesOfLeaf[firstLeaves[modelOfBrush[index]] + leaf].push_back(index);
  }
  for (size_t leaf = 0; leaf < brushesOfLeaf.size(); ++leaf) {
    world.leaves[leaf].brushes = {countOf(world.leafBrushes), countOf(brushesOfLeaf[leaf])};
    std::ranges::copy(brushesOfLeaf[leaf], std::back_inserter(world.leafBrushes));
  }
}

}  // namespace mapc
