// Compares what stops a player and what is seen, at random points.

#include <algorithm>

#include "inspect/change_tally.h"
#include "inspect/diff.h"
#include "support/hash.h"

namespace mapc {
namespace {

/// A world's tree, to ask about points.
struct Space {
  explicit Space(const World& source) : world(source), tree(source.treeOf(source.models.front())) {}

  const World& world;
  Tree tree;

  [[nodiscard]] int clusterAt(const Vec3& point) const { return world.leaves[tree.leafAt(point)].cluster; }
  [[nodiscard]] bool sees(int from, int to) const {
    return world.visibility.empty() || from == to || testBit(world.visibility.pvs[from], to);
  }

  [[nodiscard]] bool stopsPlayerAt(const Vec3& point) const {
    if (world.family != Family::Source) return world.isSolidInHull(world.models.front().hulls.front(), point);
    const World::Leaf& leaf = world.leaves[tree.leafAt(point)];
    return leaf.cluster < 0 || std::ranges::any_of(leaf.brushes.of(world.leafBrushes), [&](int index) {
             const World::Brush& brush = world.brushes[index];
             return hasAny(brush.contents,
                           Contents::Solid | Contents::Window | Contents::Grate | Contents::PlayerClip) &&
                    std::ranges::all_of(brush.sides.of(world.brushSides), [&](const World::BrushSide& side) {
                      return world.plane(side.plane).distanceTo(point) < 0;
                    });
           });
  }
};

Vec3 randomPointIn(const Bounds& box, uint64_t key) {
  return box.min() +
         box.sizes().cwiseProduct(Vec3(keyedRandom(3 * key), keyedRandom(3 * key + 1), keyedRandom(3 * key + 2)));
}

/// In the box of one of the open leaves, each as often as any other, so that small rooms count beside the sky.
std::vector<Vec3> pointsAbout(const World& world, int count) {
  std::vector<Bounds> boxes;
  for (const World::Leaf& leaf : world.leaves) {
    if (leaf.cluster >= 0) boxes.push_back(leaf.box.bounds());
  }
  std::vector<Vec3> points;
  for (uint64_t key = 0; countOf(points) < count && !boxes.empty(); ++key)
    points.push_back(randomPointIn(boxes[scramble(~key) % boxes.size()], key));
  return points;
}

}  // namespace

SolidDiff diffSolids(const World& before, const World& after, Runner& runner) {
  constexpr int kPointsPerMap = 100000;
  const Space old(before);
  const Space now(after);
  std::vector<Vec3> points = pointsAbout(before, kPointsPerMap);
  std::ranges::copy(pointsAbout(after, kPointsPerMap), std::back_inserter(points));
  std::vector<int> changes(points.size());
  runner.forEach("", countOf(points), [&](int i) {
    changes[i] = static_cast<int>(now.stopsPlayerAt(points[i])) - static_cast<int>(old.stopsPlayerAt(points[i]));
  });
  ChangeTally filled;
  ChangeTally opened;
  for (size_t i = 0; i < points.size(); ++i) (changes[i] > 0 ? filled : opened).add({points[i]}, std::abs(changes[i]));
  return {countOf(points), filled.change(), opened.change()};
}

VisDiff diffVis(const World& before, const World& after) {
  constexpr int kPoints = 3000;
  const Space old(before);
  const Space now(after);
  std::vector<Vec3> points;
  std::vector<std::array<int, 2>> clusters;
  for (const Vec3& point : pointsAbout(before, 20 * kPoints)) {
    if (old.clusterAt(point) < 0 || now.clusterAt(point) < 0) continue;
    clusters.push_back({old.clusterAt(point), now.clusterAt(point)});
    points.push_back(point);
    if (points.size() == kPoints) break;
  }
  VisDiff diff;
  ChangeTally gained;
  ChangeTally lost;
  for (size_t from = 0; from < points.size(); ++from) {
    std::array<int, 4> counts{};  // by whether it was seen, and twice whether it is
    for (const auto& [then, later] : clusters)
      ++counts.at(static_cast<size_t>(old.sees(clusters[from][0], then)) +
                  2 * static_cast<size_t>(now.sees(clusters[from][1], later)));
    diff.pairs += countOf(points);
    diff.visible[0] += counts[1] + counts[3];
    diff.visible[1] += counts[2] + counts[3];
    lost.add({points[from]}, counts[1]);
    gained.add({points[from]}, counts[2]);
  }
  diff.gained = gained.change();
  diff.lost = lost.change();
  return diff;
}

}  // namespace mapc
