#include "inspect/export/export.h"

#include <fmt/format.h>

#include "inspect/export/atlas_images.h"
#include "inspect/export/axes.h"
#include "inspect/export/gltf_level.h"
#include "inspect/export/light_directions.h"

namespace mapc {
namespace {

using Json = nlohmann::json;

Json listOf(const Rgb& colour) { return {colour[0], colour[1], colour[2]}; }

/// Puts each 8-bit image both into the .glb and beside it, since importers drop what no material shows.
Json describe(AtlasImages& images, const std::string& stem, std::span<const LightStyle> styles, GlbBuilder& glb,
              ExportedLevel& level) {
  const auto add = [&](const std::string& ending, std::string& png) -> Json {
    const int texture = glb.addTexture(stem + ending, png, GlbBuilder::Wrap::Clamp);
    level.files[stem + ending] = std::move(png);
    return {{"file", stem + ending}, {"texture", texture}};
  };
  level.files[stem + ".hdr"] = std::move(images.hdr);
  Json atlas{{"hdr", {{"file", stem + ".hdr"}}},
             {"colour", add(".png", images.colour)},
             {"scale", listOf(images.scale)},
             {"bias", listOf(images.bias)},
             {"direction", add(".direction.png", images.direction)}};
  for (int number = 0; number < countOf(images.masks); ++number) {
    Json mask = add(fmt::format(".mask{}.png", number), images.masks[number].png);
    for (const auto& [style, colour] : images.masks[number].lights) {
      const LightStyle& light = *std::ranges::find(styles, style, &LightStyle::style);
      mask["lights"].push_back(
          {{"style", style}, {"name", light.name}, {"startsOn", light.startsOn}, {"colour", listOf(colour)}});
    }
    atlas["masks"].push_back(std::move(mask));
  }
  return atlas;
}

Json probesOf(const SceneLight& light, double metresPerUnit) {
  Json probes = Json::array();
  for (const auto& [position, indirect] : light.probes) {
    const Vec3 place = gltfAxes() * position.cast<double>() * metresPerUnit;
    probes.push_back({{"position", placeOf((place.array() * 1e4).round() / 1e4)}, {"cube", gltfCubeOf(indirect)}});
  }
  return probes;
}

}  // namespace

ExportedLevel exportLevel(const World& world, const World* bumped, const ExportOptions& options, SearchPaths& content,
                          Runner& runner, Diagnostics& diagnostics) {
  PictureShelf pictures(world, content, options.pictureSide, diagnostics);
  const Scene scene = sceneOf(world, pictures, content, diagnostics);
  const SceneLight light = lightOf(scene, world, options.range, runner);
  const LightmapLayout layout(scene, world, options.range, options.atlasSide, options.padding);
  const std::vector<std::vector<Vec3f>> directions = lightDirectionsOf(scene, world, bumped, options.range);
  std::vector<AtlasImages> images(layout.atlas.pages.size());
  runner.forEach("atlases", countOf(images), [&](int page) { images[page] = imagesOf(layout, page, directions); });

  ExportedLevel level{{}, {}, countOf(images), layout.atlas.fill()};
  GlbBuilder glb;
  const std::vector<LightStyle> styles = lightStylesOf(world);
  Json lightmaps = Json::array();
  std::vector<int> occlusions;
  for (int page = 0; page < countOf(images); ++page) {
    const std::string stem = fmt::format("{}.lightmap{}", options.name, page);
    lightmaps.push_back(describe(images[page], stem, styles, glb, level));
    occlusions.push_back(glb.addTexture(stem + ".occlusion", images[page].occlusion, GlbBuilder::Wrap::Clamp));
  }
  const std::string lightFile = options.name + ".light.json";
  level.files[lightFile] = Json{{"lightmaps", lightmaps}, {"probes", probesOf(light, options.metresPerUnit)}}.dump(
      -1, ' ', false, Json::error_handler_t::replace);

  tinygltf::Scene& root = glb.model.scenes.emplace_back();
  glb.model.defaultScene = 0;
  root.name = utf8Of(options.name);
  root.extras = extrasOf({{"lightmaps", lightmaps}, {"lightFile", lightFile}});
  root.nodes = addLevel({world, scene, light, layout, occlusions, options.metresPerUnit}, runner, glb);
  level.glb = glb.bytes();
  return level;
}

}  // namespace mapc
