// The directions of the three tilted lightmaps are at right angles to each other, so the light in them is the three
// components of a light's direction, as long as none is negative. The flat lightmap holds their sum, and so gives back
// the one that was cut off at zero.

#include "inspect/export/light_directions.h"

#include "inspect/scene/face_lightmaps.h"
#include "world/terrain_mesh.h"

namespace mapc {
namespace {

/// A map with less than this share of the brightest one's light is taken to face away from the light.
constexpr float kFacesAway = 0.25F;

/// Along the texture's two axes and the normal.
Vec3f inTangentSpace(const FaceLightmaps& face, int luxel) {
  Eigen::Array4f light = Eigen::Array4f::Zero();
  for (int map = 0; map < 4; ++map) light[map] = face.lightAt(luxel, map).mean();
  Eigen::Array3f tilted = light.tail<3>();
  if (!(tilted.maxCoeff() > 0)) return Vec3f::UnitZ();
  const Eigen::Array3f away = (1 - tilted / (kFacesAway * tilted.maxCoeff())).max(0.0F);
  tilted += std::min(std::numbers::sqrt3_v<float> * light[0] - tilted.sum(), 0.0F) * away / std::max(away.sum(), 1.0F);
  return Vec3f((2 * tilted[0] - tilted[1] - tilted[2]) / std::sqrt(6.0F), (tilted[1] - tilted[2]) / std::sqrt(2.0F),
               std::max(tilted.sum() / std::numbers::sqrt3_v<float>, 1e-3F * tilted.maxCoeff()))
      .normalized();
}

Eigen::Matrix3f tangentFrame(const Texinfo& texinfo, const Vec3f& flat, const Vec3f& normal) {
  const Vec3f s = texinfo.texels[0].vector().cast<float>();
  const Vec3f t = texinfo.texels[1].vector().cast<float>();
  const Vec3f down =
      std::isnormal(normal.cross(s).squaredNorm()) ? normal.cross(s).normalized() : normal.unitOrthogonal();
  return (Eigen::Matrix3f() << down.cross(normal), s.cross(t).dot(flat) < 0 ? Vec3f(-down) : down, normal).finished();
}

Vec3f terrainNormalAt(std::span<const Scene::Vertex> vertices, int power, const FaceLightmaps& face, int luxel) {
  const auto [row, column] = std::div(luxel, face.width);
  const GridPlace place =
      gridPlaceOf(power, column / std::max(face.width - 1.0, 1.0), row / std::max(face.height - 1.0, 1.0));
  Vec3f sum = Vec3f::Zero();
  for (int corner = 0; corner < 3; ++corner)
    sum += static_cast<float>(place.weights[corner]) * vertices[place.vertices[corner]].normal;
  return sum.normalized();
}

}  // namespace

std::vector<std::vector<Vec3f>> lightDirectionsOf(const Scene& scene, const World& world, const World* bumped,
                                                  DynamicRange range) {
  std::vector<std::vector<Vec3f>> directions(world.faces.size());
  for (const Scene::Instance& instance : scene.instances) {
    const Eigen::Matrix3f turn = instance.placement.rotation().cast<float>();
    for (const Scene::Part& part : scene.partsOf(instance)) {
      if (part.face < 0) continue;
      const World::Face& face = world.faces[part.face];
      const FaceLightmaps own(world, world.lighting(range), part.face);
      const FaceLightmaps tilted =
          own.maps > 1 || bumped == nullptr ? own : FaceLightmaps(*bumped, bumped->lighting(range), part.face);
      const bool isKnown = tilted.maps > 1 && tilted.width == own.width && tilted.height == own.height;
      const Vec3f& flat = world.planes[face.plane].normal;
      directions[part.face].resize(static_cast<size_t>(own.width) * own.height);
      for (int luxel = 0; luxel < own.width * own.height; ++luxel) {
        const Vec3f normal = face.displacement < 0
                                 ? flat
                                 : terrainNormalAt(part.vertices.of(scene.vertices),
                                                   world.displacements[face.displacement].power, own, luxel);
        const Vec3f local = isKnown ? inTangentSpace(tilted, luxel) : Vec3f::UnitZ();
        directions[part.face][luxel] = turn * (tangentFrame(world.texinfos[face.texinfo], flat, normal) * local);
      }
    }
  }
  return directions;
}

}  // namespace mapc
