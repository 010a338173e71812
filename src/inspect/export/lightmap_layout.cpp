#include "inspect/export/lightmap_layout.h"

#include <fmt/format.h>

namespace mapc {

bool isExported(const Scene& scene, const Scene::Part& part) {
  const Scene::Material::Kind kind = scene.materials[part.material].kind;
  return kind != Scene::Material::Kind::Sky && kind != Scene::Material::Kind::Tool;
}

LightmapLayout::LightmapLayout(const Scene& scene, const World& world, DynamicRange range, int side, int paddingPixels)
    : padding(paddingPixels) {
  for (int face = 0; face < countOf(world.faces); ++face) faces.emplace_back(world, world.lighting(range), face);
  std::vector<std::array<int, 2>> sizes(faces.size());
  int longest = 0;
  for (const Scene::Part& part : scene.parts) {
    if (part.face < 0 || !isExported(scene, part) || !faces[part.face].isLit()) continue;
    sizes[part.face] = {faces[part.face].width + 2 * padding, faces[part.face].height + 2 * padding};
    longest = std::max(longest, std::ranges::max(sizes[part.face]));
  }
  if (longest > side)
    throw std::invalid_argument(fmt::format("a padded lightmap is {} pixels long; raise --atlas-size", longest));
  atlas = packAtlas(sizes, side);
}

std::vector<LightmapLayout::Luxel> LightmapLayout::luxelsOf(int page) const {
  std::vector<Luxel> luxels(atlas.pages[page].area());
  for (int face = 0; face < countOf(faces); ++face) {
    const Atlas::Place& place = atlas.places[face];
    if (place.page != page) continue;
    paintPadded(luxels.data(), atlas.pages[page].width, place.x, place.y, {faces[face].width, faces[face].height},
                padding, [&](int number) {
                  return Luxel{face, number};
                });
  }
  return luxels;
}

Vec2f LightmapLayout::coordinatesOf(int face, const Vec2f& luxel) const {
  const Atlas::Place& place = atlas.places[face];
  const Atlas::Page& page = atlas.pages[place.page];
  const Vec2f inside = luxel.cwiseMax(0).cwiseMin(Vec2f(faces[face].width - 1, faces[face].height - 1));
  return (inside + Vec2f(place.x + padding + 0.5, place.y + padding + 0.5))
      .cwiseQuotient(Vec2f(page.width, page.height));
}

}  // namespace mapc
