#include "surfaces/normals.h"

#include <algorithm>

#include "support/bytewise_map.h"

namespace mapc {
namespace {

/// Just under the cosine of 45 degrees, so that the sides of a true octagon are smoothed.
constexpr float kSmoothCosine = 0.7071F;
constexpr uint32_t kHardEdgeGroups = 0xFF000000;

bool smoothTogether(const World& world, const World::Face& a, const World::Face& b) {
  if (!world.texinfos[b.texinfo].isLit()) return false;
  if ((a.smoothingGroups | b.smoothingGroups) == 0) {
    return world.planes[a.plane].normal.dot(world.planes[b.plane].normal) >= kSmoothCosine;
  }
  const uint32_t shared = a.smoothingGroups & b.smoothingGroups;
  return shared != 0 && (shared & kHardEdgeGroups) == 0;
}

}  // namespace

void addCornerNormals(World& world) {
  std::vector<std::vector<const World::Face*>> facesAtVertex(world.vertices.size());
  for (const World::Face& face : world.faces) {
    for (const int edge : face.edges.of(world.surfaceEdges)) facesAtVertex[world.startOf(edge)].push_back(&face);
  }

  BytewiseMap<std::array<int, 3>, int> known;
  std::vector<int> planes;
  for (const World::Face& face : world.faces) {
    const Vec3f& flat = world.planes[face.plane].normal;
    for (const int edge : face.edges.of(world.surfaceEdges)) {
      // Each plane counts once, however many faces it was cut into.
      planes.assign(1, face.plane);
      Vec3f sum = flat;
      for (const World::Face* other : facesAtVertex[world.startOf(edge)]) {
        if (std::ranges::count(planes, other->plane) > 0 || !smoothTogether(world, face, *other)) continue;
        planes.push_back(other->plane);
        sum += world.planes[other->plane].normal;
      }
      const Vec3f normal = sum.dot(flat) > 0.01F ? sum.normalized() : flat;
      const Eigen::Array3i key = (normal.array() * 4096).round().cast<int>();
      const auto [entry, isNew] = known.try_emplace({key.x(), key.y(), key.z()}, countOf(world.normals));
      if (isNew) world.normals.push_back(normal);
      world.cornerNormals.push_back(entry->second);
    }
  }
}

}  // namespace mapc
