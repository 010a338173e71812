#include "radiosity/surface_lights.h"

#include "radiosity/cells.h"

namespace mapc {
namespace {

constexpr int kLuxelsPerLight = 4;
/// A light that is dimmer than this 512 units away is not worth the game's time, and goes into the ambient cubes.
constexpr float kDimIntensity = 0.005F * 512 * 512;
/// Off the face, so that the face itself does not shadow it.
constexpr float kLift = 0.125F;

/// An unlit face has no lightmap to cut it by, so it is given one.
std::vector<Cell> cellsOf(const World& world, Receiver piece) {
  if (!world.texinfos[world.faces[piece.face].texinfo].isLit()) {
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
    const Eigen::Isometry3d placement = placementOf(model, entities[model]);
    const Range faces = world.models[model].faces;
    for (int face = faces.first; face < faces.end(); ++face) {
      const Texinfo& texinfo = world.texinfos[world.faces[face].texinfo];
      const auto glow = glowingTextures.find(texinfo.texture);
      if (glow == glowingTextures.end() || world.faces[face].edges.count < 3) continue;
      // The stated brightness is that of one repeat of the texture, however large it is drawn, from 100 units away.
      const Texture& texture = world.textures[texinfo.texture];
      const double repeatsPerArea = texinfo.texels[0].vector().norm() * texinfo.texels[1].vector().norm() /
                                    std::max(1.0, 1.0 * texture.width * texture.height);
      const Receiver surface(world, face, placement, {});
      for (const Cell& cell : cellsOf(world, surface)) {
        if (cell.winding.empty()) continue;
        Light light;
        light.kind = Light::Kind::Surface;
        light.direction = surface.normal;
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
