#include "inspect/overview.h"

#include <set>

#include "inspect/face_polygons.h"

namespace mapc {

std::optional<Overview> overviewOf(const World& world, std::optional<double> below) {
  const Tree tree = world.treeOf(world.models.front());
  const auto areaAt = [&](const Vec3& point) { return world.leaves[tree.leafAt(point)].area; };
  std::set<int> scenery;
  for (const Entity& entity : world.entities) {
    if (entity.is("sky_camera") && areaAt(entity.origin()) > 0) scenery.insert(areaAt(entity.origin()));
  }
  // A camera that is sealed in with the players has no scenery of its own.
  for (const Entity& entity : world.entities) {
    if (entity.className().starts_with("info_player_")) scenery.erase(areaAt(entity.origin() + Vec3::UnitZ()));
  }

  Overview overview{{}, std::vector<bool>(world.faces.size())};
  const std::vector<FacePolygon> polygons = polygonsOf(world);
  for (const FacePolygon& polygon : polygons) {
    if (hasAny(world.texinfos[world.faces[polygon.face].texinfo].flags, SurfaceFlags::Sky) ||
        (!scenery.empty() &&
         scenery.contains(areaAt(centre(polygon.winding) + areaVector(polygon.winding).normalized()))))
      overview.hidden[polygon.face] = true;
  }
  for (const FacePolygon& polygon : polygons) {
    const Bounds box = boundsOf(polygon.winding);
    if (polygon.model == 0 && !overview.hidden[polygon.face] && areaVector(polygon.winding).z() > 0 &&
        box.sizes().allFinite() && (!below || box.min().z() < *below))
      overview.bounds.extend(box);
  }
  if (overview.bounds.isEmpty()) return std::nullopt;
  constexpr double kMargin = 0.02;
  overview.bounds = grown(overview.bounds, 1 + kMargin * overview.bounds.sizes().head<2>().maxCoeff());
  overview.bounds.max().z() = below.value_or(std::max<double>(overview.bounds.max().z(), world.models.front().max.z()));
  return overview;
}

}  // namespace mapc
