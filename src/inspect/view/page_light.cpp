// A face's chart in the page's atlas holds all its lightmaps, a map to a column and a style to a row, and the shader
// adds them up. So switching a style or a bump map uploads nothing.

#include <fmt/format.h>

#include "inspect/scene/atlas.h"
#include "inspect/scene/face_lightmaps.h"
#include "inspect/scene/scene_light.h"
#include "inspect/view/page_parts.h"

namespace mapc::page {
namespace {

/// Every WebGL2 device takes this.
constexpr int kPageSide = 2048;
constexpr int kPadding = 1;

static_assert(sizeof(SceneLight::Probe) == 21 * sizeof(float), "viewer/src/ambient_cubes.js reads probes as they are");

/// As OpenGL's RGB9_E5, which holds HDR light in four bytes and can be filtered.
uint32_t sharedExponentOf(const Rgb& light) {
  const Rgbe colour = Rgbe::encode(light.max(0.0F).min(65000.0F));
  const int exponent = colour.exponent + 23;
  if (exponent < 0) return 0;
  const auto [red, green, blue] = colour.mantissas;
  return static_cast<uint32_t>(red << 1 | green << 10 | blue << 19) | static_cast<uint32_t>(exponent) << 27;
}

void addLightmaps(const World& world, DynamicRange range, int number, Runner& runner, PageData& data) {
  std::vector<FaceLightmaps> faces;
  std::vector<std::array<int, 2>> sizes;
  int side = kPageSide;
  for (int index = 0; index < countOf(world.faces); ++index) {
    const FaceLightmaps& face = faces.emplace_back(world, world.lighting(range), index);
    sizes.push_back({(face.width + 2 * kPadding) * face.maps, (face.height + 2 * kPadding) * countOf(face.styles)});
    if (face.styles.empty()) sizes.back() = {};
    while (side < std::ranges::max(sizes.back())) side *= 2;
  }
  const Atlas atlas = packAtlas(sizes, side);
  Atlas::Page layer{1, 1};
  for (const Atlas::Page& page : atlas.pages)
    layer = {std::max(layer.width, page.width), std::max(layer.height, page.height)};
  const int layers = std::max(countOf(atlas.pages), 1);

  std::vector<uint32_t> pixels(layers * layer.area());
  std::vector<std::array<double, 12>> charts(faces.size());
  runner.forEach("", countOf(faces), [&](int index) {
    const FaceLightmaps& face = faces[index];
    const Atlas::Place& place = atlas.places[index];
    const int mapStep = face.width + 2 * kPadding;
    const int styleStep = face.height + 2 * kPadding;
    FaceLight light;
    std::ranges::copy(face.styles, light.styles.begin());
    charts[index] = rowOf(place.x + kPadding, place.y + kPadding, place.page, face.maps, face.width, face.height,
                          mapStep, styleStep, light.styles[0], light.styles[1], light.styles[2], light.styles[3]);
    for (int slot = 0; slot < countOf(face.styles); ++slot) {
      for (int map = 0; map < face.maps; ++map) {
        paintPadded(&pixels[place.page * layer.area()], layer.width, place.x + map * mapStep,
                    place.y + slot * styleStep, {face.width, face.height}, kPadding,
                    [&](int luxel) { return sharedExponentOf(face.at(slot, map, luxel)); });
      }
    }
  });
  data.add(fmt::format("lightmaps{}", number), pixels);
  data.addTable(
      fmt::format("charts{}", number),
      {"x", "y", "page", "maps", "width", "height", "mapStep", "styleStep", "style0", "style1", "style2", "style3"},
      charts);
  data.manifest["ranges"].push_back({{"name", range == DynamicRange::Low ? "LDR" : "HDR"},
                                     {"width", layer.width},
                                     {"height", layer.height},
                                     {"pages", layers}});
  data.manifest["isBumped"] = std::ranges::any_of(faces, [](const FaceLightmaps& face) { return face.maps > 1; });
}

}  // namespace

void addLight(const Scene& scene, const World& world, PictureShelf& files, Runner& runner, PageData& data) {
  std::vector ranges{DynamicRange::Low, DynamicRange::High};
  std::erase_if(ranges, [&](DynamicRange range) { return world.lighting(range).luxels.empty(); });
  data.manifest["isLit"] = !ranges.empty();
  if (ranges.empty()) ranges.push_back(DynamicRange::Low);
  for (int number = 0; number < countOf(ranges); ++number) {
    addLightmaps(world, ranges[number], number, runner, data);
    const SceneLight light = lightOf(scene, world, ranges[number], runner);
    data.add(fmt::format("probes{}", number), light.probes);
    std::vector<uint32_t> onProps;
    for (const Rgb& colour : propVertexLight(scene, light, ranges[number], files))
      onProps.push_back(sharedExponentOf(colour));
    data.add(fmt::format("propLight{}", number), onProps);
  }
  data.manifest["lightGamma"] = lightGammaOf(world.family);
  data.manifest["styles"] = nlohmann::json::array();
  for (const auto& [style, name, startsOn] : lightStylesOf(world))
    data.manifest["styles"].push_back({{"style", style}, {"name", name}, {"startsOn", startsOn}});
}

}  // namespace mapc::page
