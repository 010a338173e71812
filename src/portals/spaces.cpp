#include "portals/spaces.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// Leaves out the nodes that part nothing.
TreeRef copyNodes(const Tree& tree, TreeRef at, std::span<const int> spaceOfLeaf, std::vector<Spaces::Node>& nodes) {
  if (at.isLeaf()) return TreeRef::toLeaf(spaceOfLeaf[at.index()]);
  const Tree::Node& node = tree.nodes[at.index()];
  const TreeRef front = copyNodes(tree, node.children[kFront], spaceOfLeaf, nodes);
  const TreeRef back = copyNodes(tree, node.children[kBack], spaceOfLeaf, nodes);
  if (front.code == back.code) return front;
  nodes.push_back({node.plane, {front, back}});
  return TreeRef::toNode(countOf(nodes) - 1);
}

std::array<Vec3, 8> cornersRound(const Vec3& point, double reach) {
  std::array<Vec3, 8> corners;
  for (int i = 0; i < 8; ++i) corners[i] = grown(Bounds(point), reach).corner(static_cast<Bounds::CornerType>(i));
  return corners;
}

}  // namespace

Spaces Spaces::of(const Tree& tree, std::span<const int> spaceOfLeaf) {
  Spaces spaces{{}, {}, tree.bounds};
  spaces.root = copyNodes(tree, tree.root, spaceOfLeaf, spaces.nodes);
  return spaces;
}

int Spaces::at(const Vec3& point) const {
  if (!bounds.contains(point)) return kOutside;
  TreeRef place = root;
  while (!place.isLeaf()) {
    const Node& node = nodes.at(place.index());
    place = node.children[node.plane.distanceTo(point) >= 0 ? kFront : kBack];
  }
  return place.index();
}

Spaces::Seeds Spaces::seedsOf(const std::vector<Occupant>& occupants, double lift) const {
  Seeds seeds;
  // For a point on the very surface of a wall, rounding would decide whether the map leaks.
  const auto isOnWall = [&](const Vec3& point) {
    return std::ranges::any_of(cornersRound(point, kContactDistance),
                               [&](const Vec3& corner) { return at(corner) == kSolid; });
  };
  const auto sow = [&](const Occupant& occupant, double rise) {
    const Vec3 origin = occupant.origin + rise * Vec3::UnitZ();
    bool touchesWall = false;
    // One that touches a ceiling or a wall, as a monster in a tight niche does in its hull, is in the space beside it.
    for (const Vec3& corner : cornersRound(origin, kNarrowestOpening)) {
      const int beside = at(corner);
      touchesWall |= beside == kSolid;
      if (beside > kOutside) seeds.spaces.push_back(beside);
    }
    const Vec3 point = occupant.point() + rise * Vec3::UnitZ();
    const int space = at(point);
    if (space > kOutside) seeds.spaces.push_back(space);
    if (space == kOutside)
      (origin == Vec3::Zero() || (occupant.mayLieOutside && touchesWall) || isOnWall(point) ? seeds.unplaced
                                                                                            : seeds.outside)
          .push_back(&occupant);
    return space;
  };
  for (const Occupant& occupant : occupants) {
    if (sow(occupant, 0) == kSolid && lift != 0) sow(occupant, lift);
  }
  if (seeds.spaces.empty() && seeds.outside.empty() && !seeds.unplaced.empty())
    seeds.outside = {std::exchange(seeds.unplaced, {}).front()};
  if (!seeds.outside.empty()) seeds.spaces.push_back(kOutside);
  std::ranges::sort(seeds.spaces);
  seeds.spaces.erase(std::unique(seeds.spaces.begin(), seeds.spaces.end()), seeds.spaces.end());
  return seeds;
}

}  // namespace mapc
