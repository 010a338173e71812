#include "world/world.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {

World::Box World::Box::around(const Bounds& bounds) {
  Box box;
  if (bounds.isEmpty()) return box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = static_cast<int>(std::floor(bounds.min()[axis] + kOnPlane));
    box.max[axis] = static_cast<int>(std::ceil(bounds.max()[axis] - kOnPlane));
  }
  return box;
}

Bounds World::Box::bounds() const { return {Vec3(min[0], min[1], min[2]), Vec3(max[0], max[1], max[2])}; }

int World::clusterCount() const {
  int count = 0;
  for (const Leaf& leaf : leaves) count = std::max(count, leaf.cluster + 1);
  return count;
}

Winding World::windingOf(const Face& face) const {
  Winding winding;
  winding.reserve(face.edges.count);
  for (const int edge : face.edges.of(surfaceEdges)) winding.emplace_back(vertices[startOf(edge)].cast<double>());
  std::ranges::reverse(winding);
  return winding;
}

Polytope World::polytopeOf(const Brush& brush) const {
  std::vector<Plane> sides;
  for (const BrushSide& side : brush.sides.of(brushSides)) {
    if (!side.bevel) sides.push_back(plane(side.plane));
  }
  return Polytope(sides);
}

Tree World::treeOf(const Model& model) const {
  Tree tree;
  for (const Node& node : nodes) tree.nodes.push_back({plane(node.plane), node.children, node.box.bounds()});
  for (const Leaf& leaf : leaves) tree.leaves.push_back({leaf.contents, leaf.box.bounds(), leaf.cluster, leaf.area});
  tree.root = model.root;
  tree.bounds = model.root.isLeaf() ? tree.leaves[model.root.index()].bounds : tree.nodes[model.root.index()].bounds;
  return tree;
}

bool World::isSolidInHull(TreeRef hull, const Vec3& point) const {
  // No walk is longer than this, unless the file is damaged.
  for (size_t step = 0; step < clipNodes.size() && !hull.isLeaf(); ++step) {
    const ClipNode& node = clipNodes[hull.index()];
    hull = node.children[plane(node.plane).distanceTo(point) >= 0 ? kFront : kBack];
  }
  return hull.code == TreeRef::toLeaf(kHullSolid).code;
}

std::vector<int> World::brushesOf(const Model& model) const {
  std::vector<int> found;
  std::vector<TreeRef> pending{model.root};
  while (!pending.empty()) {
    const TreeRef at = pending.back();
    pending.pop_back();
    if (at.isLeaf()) {
      std::ranges::copy(leaves[at.index()].brushes.of(leafBrushes), std::back_inserter(found));
    } else {
      std::ranges::copy(nodes[at.index()].children, std::back_inserter(pending));
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<const Entity*> World::modelEntities() const {
  std::vector<const Entity*> users(models.size(), nullptr);
  for (const Entity& entity : entities) {
    const int model = &entity == &entities.front() ? 0 : entity.brushModel().value_or(-1);
    if (model >= 0 && model < countOf(models) && users[model] == nullptr) users[model] = &entity;
  }
  return users;
}

std::vector<bool> World::drawnTexinfos() const {
  std::vector<bool> drawn(texinfos.size());
  for (const Face& face : faces) drawn[face.texinfo] = true;
  return drawn;
}

}  // namespace mapc
