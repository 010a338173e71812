#include "inspect/face_polygons.h"

#include "world/luxel_blend.h"
#include "world/terrain_mesh.h"

namespace mapc {

std::vector<Eigen::Isometry3d> placementsOf(const World& world) {
  const std::vector<const Entity*> entities = world.modelEntities();
  std::vector<Eigen::Isometry3d> placements(entities.size(), Eigen::Isometry3d::Identity());
  for (size_t model = 1; model < entities.size(); ++model) {
    if (entities[model] == nullptr) continue;
    placements[model].translate(entities[model]->origin());
    // In the older games, the angles of a door are the way that it moves.
    if (world.family == Family::Source)
      placements[model].rotate(rotationOf(entities[model]->vector("angles").value_or(Vec3::Zero())));
  }
  return placements;
}

std::vector<FacePolygon> polygonsOf(const World& world) {
  const std::vector<const Entity*> entities = world.modelEntities();
  const std::vector<Eigen::Isometry3d> placements = placementsOf(world);
  std::vector<FacePolygon> polygons;
  for (int model = 0; model < countOf(world.models); ++model) {
    if (entities[model] == nullptr) continue;
    for (int index = world.models[model].faces.first; index < world.models[model].faces.end(); ++index) {
      const World::Face& face = world.faces[index];
      if (face.displacement >= 0) {
        const TerrainMesh mesh(world, world.displacements[face.displacement]);
        for (int triangle = 0; triangle < countOf(mesh.triangles()); ++triangle)
          polygons.push_back({index, model, mesh.windingOf(triangle), triangle});
      } else if (face.edges.count >= 3) {
        polygons.push_back({index, model, world.windingOf(face)});
        for (Vec3& point : polygons.back().winding) point = placements[model] * point;
      }
    }
  }
  return polygons;
}

std::array<double, 2> luxelPlaceOn(const World& world, int face, int triangle, float second, float third) {
  const World::Face& flat = world.faces[face];
  const Vec2f shares = gridSharesOf(world.displacements[flat.displacement].power, triangle, second, third);
  return {flat.luxelMin[0] + double{shares.x()} * flat.luxelSpan[0],
          flat.luxelMin[1] + double{shares.y()} * flat.luxelSpan[1]};
}

Rgb lightOn(const World& world, int face, const std::array<double, 2>& place, DynamicRange range) {
  const World::Face& lit = world.faces[face];
  const Texinfo& texinfo = world.texinfos[lit.texinfo];
  const Lighting& lighting = world.lighting(range);
  if (lighting.faces.empty() || !texinfo.isLit()) return Rgb::Ones();
  const FaceLight& light = lighting.faces[face];
  if (light.firstLuxel < 0) return Rgb::Constant(world.family == Family::Source ? 1 : 0);
  Rgb sum = Rgb::Zero();
  for (int style = 0; style < light.styleCount(); ++style)
    sum += blendLuxels(lighting, lit, light.firstLuxel + style * texinfo.mapsPerStyle() * lit.luxelCount(), place);
  // The older games multiply what is on the screen, and 128 leaves it as it is.
  return world.family == Family::Source ? Rgb(sum / kLuxelScale) : Rgb((sum / 128).pow(2.2F));
}

Vec3 pointWithin(const Winding& polygon, double u, double v) {
  // `u` runs through the triangles of a fan, by their areas.
  const auto areaOf = [&](size_t last) {
    return (polygon[last - 1] - polygon[0]).cross(polygon[last] - polygon[0]).norm() / 2;
  };
  double left = u * area(polygon);
  size_t last = 2;
  for (; last + 1 < polygon.size() && left >= areaOf(last); ++last) left -= areaOf(last);
  const Vec3 far = polygon[last - 1] + std::fmin(left / areaOf(last), 1) * (polygon[last] - polygon[last - 1]);
  return polygon[0] + std::sqrt(v) * (far - polygon[0]);
}

}  // namespace mapc
