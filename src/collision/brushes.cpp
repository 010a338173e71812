// The engine moves a box against a brush by pushing each of the brush's planes out by the box's reach. That is
// exact only if the brush has every plane that could separate it from a box: its own sides, the box's six,
// and one for each pair of a brush edge and a box edge. The extra ones are bevels.

#include <algorithm>

#include "collision/collision.h"
#include "geometry/tolerances.h"
#include "world/plane_table.h"

namespace mapc {
namespace {

/// A bevel this nearly parallel to a side adds nothing: under 0.1 units for a player's box.
constexpr double kSameDirection = 0.999999;
/// Some games mark a side with an edge no longer than this.
constexpr double kThinEdge = 16;

struct CollisionSide {
  Plane plane;
  const Side* side;  ///< Null for a bevel.
};

void addEdgeBevels(const Brush& brush, std::vector<CollisionSide>& sides) {
  std::vector<Vec3> corners;
  for (const Side& side : brush.sides) corners.insert(corners.end(), side.winding.begin(), side.winding.end());
  for (const Side& side : brush.sides) {
    for (size_t i = 0; i < side.winding.size(); ++i) {
      const Vec3 edge = side.winding[(i + 1) % side.winding.size()] - side.winding[i];
      if (edge.norm() < kNarrowestOpening) continue;
      // The side across this edge runs along it the other way, and so tries the opposite normals.
      for (int axis = 0; axis < 3; ++axis) {
        const Vec3 across = edge.normalized().cross(Vec3::Unit(axis));
        if (across.norm() < 1e-3) continue;
        const Vec3 normal = across.normalized();
        if (std::ranges::any_of(sides,
                                [&](const CollisionSide& s) { return s.plane.normal.dot(normal) > kSameDirection; }))
          continue;
        const double support = distancesTo({normal, 0}, corners).second;
        if (support - normal.dot(side.winding[i]) <= kCollinearDistance) sides.push_back({{normal, support}, nullptr});
      }
    }
  }
}

/// The first six are -x, +x, -y, +y, -z and +z, from which the engine takes the brush's box.
std::vector<CollisionSide> collisionSides(const Brush& brush) {
  std::vector<CollisionSide> sides;
  for (int axis = 0; axis < 3; ++axis) {
    sides.push_back({Plane{Vec3::Unit(axis), brush.bounds.min()[axis]}.flipped(), nullptr});
    sides.push_back({Plane{Vec3::Unit(axis), brush.bounds.max()[axis]}, nullptr});
  }
  for (const Side& side : brush.sides) {
    if (side.plane.isAxial()) {
      sides[2 * side.plane.dominantAxis() + (side.plane.isCanonical() ? 1 : 0)] = {side.plane, &side};
    } else {
      sides.push_back({side.plane, &side});
    }
  }
  if (sides.size() > 6) addEdgeBevels(brush, sides);
  return sides;
}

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
    leaves[index] = trees[modelOfBrush[index]].leavesTouching(level.brushes[index].polytope());
  });

  // Only its material matters of a texinfo that is never drawn, so one per material does for all of them.
  const std::vector<bool> drawn = world.drawnTexinfos();
  std::vector<int> undrawnOfMaterial(level.materials.size(), -1);
  const auto texinfoOf = [&](const Side& side) {
    if (drawn[side.texinfo]) return side.texinfo;
    int& shared = undrawnOfMaterial[level.texinfos[side.texinfo].texture];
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
    if (brush.contents == Contents::Empty) continue;
    for (const int leaf : leaves[index]) brushesOfLeaf[firstLeaves[modelOfBrush[index]] + leaf].push_back(index);
  }
  for (size_t leaf = 0; leaf < brushesOfLeaf.size(); ++leaf) {
    world.leaves[leaf].brushes = {countOf(world.leafBrushes), countOf(brushesOfLeaf[leaf])};
    std::ranges::copy(brushesOfLeaf[leaf], std::back_inserter(world.leafBrushes));
  }
}

}  // namespace mapc
