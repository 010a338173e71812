#include "radiosity/surface_lights.h"

#include "radiosity/cells.h"

namespace mapc {
namespace {

constexpr int kLuxelsPerLight = 4;
/// A light that is dimmer than this 512 units away is not worth the game's time, and goes into the ambient cubes.
constexpr float kDimIntensity = 0.005F * 512 * 512;
/// Off the face, so that the face itself does not shadow it.
constexpr float kLift = 0.125F;

/// An unlit face has no lightmap to cut it by, so it is cut as a lit one of the usual scale would be.
std::vector<Cell> cellsOf(const World& world, int face, const Vec3& origin) {
  Receiver piece(world, face, origin, {});
  if (!world.texinfos[world.faces[face].texinfo].isLit()) {
    Eigen::AlignedBox2f range;
    for (const Vec3& point : piece.winding) range.extend(piece.toLuxels(point.cast<float>()));
    piece.corner = piece.pointAt(range.min().x(), range.min().y());
    piece.width = 1 + static_cast<int>(std::min(std::ceil(range.sizes().x()), 128.0F));
    piece.height = 1 + static_cast<int>(std::min(std::ceil(range.sizes().y()), 128.0F));
    piece.stepS *= range.sizes().x() / static_cast<float>(std::max(piece.width - 1, 1));
    piece.stepT *= range.sizes().y() / static_cast<float>(std::max(piece.height - 1, 1));
  }
  return Cell::of(piece).divided(cellCounts(piece, kLuxelsPerLight));
}

}  // namespace

std::vector<Light> surfaceLights(const World& world, const std::map<int, Rgb>& glowingTextures) {
  std::vector<Light> lights;
  const std::vector<const Entity*> entities = world.modelEntities();
  for (size_t model = 0; model < world.models.size() && !glowingTextures.empty(); ++model) {
    if (entities[model] == nullptr) continue;
    const Vec3 origin = model == 0 ? Vec3::Zero() : entities[model]->origin();
    const Range faces = world.models[model].faces;
    for (int face = faces.first; face < faces.end(); ++face) {
      const Texinfo& texinfo = world.texinfos[world.faces[face].texinfo];
      const auto glow = glowingTextures.find(texinfo.texture);
      if (glow == glowingTextures.end() || world.faces[face].edges.count < 3) continue;
      // The stated brightness is that of one repeat of the texture, however large it is drawn, from 100 units away.
      const Texture& texture = world.textures[texinfo.texture];
      const double repeatsPerArea = texinfo.texels[0].vector().norm() * texinfo.texels[1].vector().norm() /
                                    std::max(1.0, 1.0 * texture.width * texture.height);
      for (const Cell& cell : cellsOf(world, face, origin)) {
        if (cell.winding.empty()) continue;
        Light light;
        light.kind = Light::Kind::Surface;
        light.direction = world.planes[world.faces[face].plane].normal;
        light.origin = centre(cell.winding).cast<float>() + kLift * light.direction;
        light.area = static_cast<float>(area(cell.winding));
        light.intensity = glow->second * static_cast<float>(100 * 100 * repeatsPerArea * light.area);
        light.flags = light.intensity.maxCoeff() < kDimIntensity ? Light::kInAmbientCubes : 0;
        if (light.intensity.maxCoeff() > 0) lights.push_back(light);
      }
    }
  }
  return lights;
}

}  // namespace mapc
