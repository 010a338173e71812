#include "inspect/scene/face_lightmaps.h"

#include <set>

#include "support/text.h"

namespace mapc {

FaceLightmaps::FaceLightmaps(const World& world, const Lighting& lighting, int face)
    : scale_(1 / (world.family == Family::Source ? kLuxelScale : 128)), gamma_(lightGammaOf(world.family)) {
  const Texinfo& texinfo = world.texinfos[world.faces[face].texinfo];
  if (lighting.luxels.empty() || lighting.faces.empty() || !texinfo.isLit()) return;
  const FaceLight& light = lighting.faces[face];
  if (light.firstLuxel < 0 && (world.family == Family::Source || hasAny(texinfo.flags, SurfaceFlags::Warp))) return;
  width = world.faces[face].luxelSpan[0] + 1;
  height = world.faces[face].luxelSpan[1] + 1;
  maps = texinfo.mapsPerStyle();
  if (light.firstLuxel < 0) return;
  styles = std::span(light.styles).first(light.styleCount());
  first_ = lighting.luxels.data() + light.firstLuxel;
}

Rgb FaceLightmaps::lightAt(int luxel, int map, int switchedOn) const {
  Rgb sum = Rgb::Zero();
  for (int slot = 0; slot < countOf(styles); ++slot) {
    if (styles[slot] < LightStyle::kFirstSwitchable || styles[slot] == switchedOn) sum += at(slot, map, luxel);
  }
  // A damaged map may hold infinity.
  return (gamma_ == 1 ? sum : sum.pow(gamma_)).min(1e9F);
}

std::vector<LightStyle> lightStylesOf(const World& world) {
  std::set<int> used;
  for (const Lighting& lighting : world.lightings) {
    for (int face = 0; face < countOf(world.faces); ++face) {
      for (const int style : FaceLightmaps(world, lighting, face).styles) used.insert(style);
    }
  }
  std::vector<LightStyle> styles;
  for (const int style : used) {
    const auto light = std::ranges::find_if(world.entities, [&](const Entity& entity) {
      return entity.className().starts_with("light") && parseInteger(entity.value("style")) == style;
    });
    styles.push_back({style});
    if (style < LightStyle::kFirstSwitchable || light == world.entities.end()) continue;
    styles.back().name = light->value("targetname");
    styles.back().startsOn = parseInteger(light->value("spawnflags")).value_or(0) % 2 == 0;
  }
  return styles;
}

}  // namespace mapc
