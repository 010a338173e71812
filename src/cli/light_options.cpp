#include "cli/light_options.h"

namespace mapc {
namespace {

constexpr std::array kLightOptions{
    Option{"bounces", "N", "bounce light this often (default: as the game's classic tools do)"},
    Option{"lights", "FILE", "read texture lights from this .rad file too"},
    Option{"static-prop-lighting", nullptr, "bake the light of each static prop's vertices (default for csgo)"},
    Option{"static-prop-polys", nullptr, "static props cast shadows with their meshes, not their collision"},
    Option{"static-prop-bounce", nullptr, "static props bounce light"},
    Option{"texture-shadows", nullptr, "as --static-prop-polys, with holes where a model asks for them"},
    Option{"world-texture-shadows", nullptr, "alpha-tested Source brushes cast shadows with holes"},
    Option{"translucent-shadows", nullptr, "blended Source brushes tint the light that passes them"},
    Option{"textured-bounce", nullptr, "bounced light takes the colour of each part of a texture"},
    Option{"ao", nullptr, "darken corners with ambient occlusion"},
    Option{"ao-radius", "UNITS", "how far that reaches (default: 32)"},
    Option{"ao-scale", "SHARE", "how much it takes from the inside of a corner (default: 0.5)"},
};

LightOptions lightOptionsOf(const CommandLine& line) {
  LightOptions light{.propVertices = line.has("static-prop-lighting"),
                     .propPolygons = line.has("static-prop-polys") || line.has("texture-shadows"),
                     .propBounce = line.has("static-prop-bounce"),
                     .propTextureShadows = line.has("texture-shadows"),
                     .worldTextureShadows = line.has("world-texture-shadows"),
                     .translucentShadows = line.has("translucent-shadows"),
                     .texturedBounce = line.has("textured-bounce")};
  if (line.has("ao") || line.has("ao-radius") || line.has("ao-scale")) {
    LightOptions::Occlusion& occlusion = light.occlusion.emplace(LightOptions::Occlusion{});
    occlusion.radius = static_cast<float>(line.number("ao-radius", 1, 4096).value_or(occlusion.radius));
    occlusion.scale = static_cast<float>(line.number("ao-scale", 0, 10).value_or(occlusion.scale));
  }
  return light;
}

}  // namespace

std::vector<Option> withLightOptions(std::span<const Option> own) {
  std::vector<Option> all(own.begin(), own.end());
  all.insert(all.end(), kLightOptions.begin(), kLightOptions.end());
  return all;
}

void readLightOptions(const CommandLine& line, BuildOptions& options) {
  options.light = lightOptionsOf(line);
  options.bounces = line.integer("bounces", 0, 1000);
  for (const std::string& file : line.texts("lights")) options.radFiles.emplace_back(file);
}

}  // namespace mapc
