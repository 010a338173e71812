#include "world/plane_table.h"

namespace mapc {

PlaneTable::PlaneTable(std::vector<World::StoredPlane>& planes) : planes_(planes) {
  for (int i = 0; i < countOf(planes); i += 2) {
    known_.try_emplace({planes[i].normal.x(), planes[i].normal.y(), planes[i].normal.z(), planes[i].dist}, i);
  }
}

int PlaneTable::indexOf(const Plane& plane) {
  const Plane canonical = plane.canonical();
  const Vec3f normal = canonical.normal.cast<float>() + Vec3f::Zero();
  const float dist = static_cast<float>(canonical.dist) + 0.0F;
  const auto [entry, isNew] = known_.try_emplace({normal.x(), normal.y(), normal.z(), dist}, countOf(planes_));
  if (isNew) {
    const int type = canonical.dominantAxis() + (canonical.isAxial() ? 0 : 3);
    planes_.push_back({normal, dist, type});
    planes_.push_back({Vec3f::Zero() - normal, 0 - dist, type});
  }
  return entry->second + (plane.isCanonical() ? 0 : 1);
}

}  // namespace mapc
