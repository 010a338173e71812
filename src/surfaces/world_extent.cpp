#include <fmt/ranges.h>

#include <algorithm>

#include "surfaces/surfaces.h"
#include "world/terrain_mesh.h"

namespace mapc {

void setWorldExtent(World& world, const Tree& tree) {
  int skyboxArea = -1;
  for (const Entity& entity : world.entities) {
    if (entity.is("sky_camera")) skyboxArea = tree.leaves[tree.leafAt(entity.origin())].area;
  }
  if (world.areas.size() <= 2 || skyboxArea == 0) skyboxArea = -1;
  Bounds bounds;
  for (const World::Leaf& leaf : Range{1, countOf(tree.leaves)}.of(world.leaves)) {
    if (leaf.area == skyboxArea) continue;
    for (const int index : leaf.faces.of(world.leafFaces)) {
      const World::Face& face = world.faces[index];
      if (!hasAny(world.texinfos[face.texinfo].flags, SurfaceFlags::Sky))
        bounds.extend(boundsOf(world.windingOf(face)));
    }
  }
  for (const Displacement& displacement : world.displacements) {
    const Bounds own = boundsOf(TerrainMesh(world, displacement).points);
    const std::vector<int> leaves = tree.leavesTouching(Wireframe(grown(own, 1)));
    if (std::ranges::none_of(leaves, [&](int leaf) { return tree.leaves[leaf].area == skyboxArea; }))
      bounds.extend(own);
  }
  const World::Box box = World::Box::around(bounds);
  world.entities.front().set("world_mins", fmt::to_string(fmt::join(box.min, " ")));
  world.entities.front().set("world_maxs", fmt::to_string(fmt::join(box.max, " ")));
}

}  // namespace mapc
