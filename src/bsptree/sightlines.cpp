#include "bsptree/sightlines.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "geometry/tolerances.h"
#include "support/hash.h"

namespace mapc {
namespace {

/// A small map gains little from more than a map of this many leaves gets for each.
constexpr int kFewestLeaves = 192;
constexpr int kFewestLinesPerLeaf = 5;

struct Crossing {
  int leaf;
  Vec3f from;
  Vec3f to;
};

/// The lines that begin in one leaf.
struct Bundle {
  std::vector<Crossing> crossings;
  std::vector<int> ends;  ///< Per line, in `crossings`.
};

struct Ray {
  Vec3 origin;
  Vec3 direction;
};

/// Adds the leaves that a ray passes between two distances. Returns false once it has met a solid.
bool follow(const Tree& tree, TreeRef at, const Ray& ray, double near, double far, std::vector<Crossing>& crossings) {
  while (!at.isLeaf()) {
    const Tree::Node& node = tree.nodes[at.index()];
    const double height = node.plane.distanceTo(ray.origin);
    const double rise = node.plane.normal.dot(ray.direction);
    const int side = height + rise * near >= 0 ? kFront : kBack;
    at = node.children[side];
    if (side == (height + rise * far >= 0 ? kFront : kBack)) continue;
    if (!follow(tree, at, ray, near, -height / rise, crossings)) return false;
    near = -height / rise;
    at = node.children[1 - side];
  }
  if (tree.leaves[at.index()].isSolid()) return false;
  crossings.push_back({at.index(), (ray.origin + near * ray.direction).cast<float>(),
                       (ray.origin + far * ray.direction).cast<float>()});
  return true;
}

Bundle bundleOf(const Tree& tree, int leaf, std::span<const Portal* const> exits, int lines) {
  uint64_t key = static_cast<uint64_t>(leaf) << 32;
  const auto below = [&](size_t count) { return scramble(key++) % count; };
  const auto pointOn = [&](const Winding& winding) -> Vec3 {
    const size_t second = 1 + below(winding.size() - 2);
    const double reach = std::sqrt(keyedRandom(key++));
    const double across = keyedRandom(key++);
    return (1 - reach) * winding[0] + reach * (winding[second] + across * (winding[second + 1] - winding[second]));
  };
  Bundle bundle;
  for (int line = 0; line < lines && exits.size() > 1; ++line) {
    const size_t first = below(exits.size());
    const Portal& second = *exits[(first + 1 + below(exits.size() - 1)) % exits.size()];
    if (exits[first]->plane == second.plane) continue;
    const Vec3 from = pointOn(exits[first]->winding);
    const Vec3 way = pointOn(second.winding) - from;
    for (const double sign : {1, -1})
      follow(tree, tree.root, {from + way / 2, sign * way.normalized()}, 0, kWorldExtent, bundle.crossings);
    bundle.ends.push_back(countOf(bundle.crossings));
  }
  return bundle;
}

}  // namespace

Sightlines::Sightlines(const Tree& tree, std::span<const std::vector<const Portal*>> exits, int linesPerMap)
    : stretches(tree.leaves.size()) {
  const auto open = static_cast<int>(std::ranges::count_if(tree.leaves, &Tree::Leaf::isOpen));
  const int lines = std::max(linesPerMap / std::max(open, kFewestLeaves), kFewestLinesPerLeaf);

  std::vector<Bundle> bundles(tree.leaves.size());
  tbb::parallel_for(0, countOf(bundles), [&](int leaf) { bundles[leaf] = bundleOf(tree, leaf, exits[leaf], lines); });
  for (const Bundle& bundle : bundles) {
    int first = 0;
    for (const int end : bundle.ends) {
      const Range line{countOf(leaves), end - first};
      for (; first < end; ++first) {
        const auto& [leaf, from, to] = bundle.crossings[first];
        leaves.push_back(leaf);
        stretches[leaf].push_back({line, from, to});
      }
    }
  }
}

}  // namespace mapc
