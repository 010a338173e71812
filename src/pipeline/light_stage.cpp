#include "pipeline/light_stage.h"

#include <algorithm>

#include "assets/rad_file.h"
#include "frontend/lights.h"
#include "radiosity/radiosity.h"
#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr std::array kRanges{DynamicRange::Low, DynamicRange::High};

LightSources sourcesOf(const World& world, DynamicRange range, Job& job) {
  LightSources sources;
  for (const EntityLight& found : readLights(world.entities, range, job.diagnostics()))
    sources.lights.push_back(found.light);

  TextureLights glows;
  addTextureLights(job.game.content.read("lights.rad").value_or(""), "lights.rad", range, glows, job.diagnostics());
  const std::filesystem::path source = std::filesystem::absolute(job.options.source);
  if (const auto own = CaselessFinder().find(source.parent_path(), source.stem().string() + ".rad")) {
    addTextureLights(readFile(*own), own->string(), range, glows, job.diagnostics());
  }
  for (const World::Face& face : world.faces) {
    const int texture = world.texinfos[face.texinfo].texture;
    if (glows.empty() || sources.glowingTextures.contains(texture)) continue;
    if (const auto glow = glows.find(contentPath(world.textures[texture].name)); glow != glows.end())
      sources.glowingTextures[texture] = glow->second;
  }
  return sources;
}

bool shineAlike(const LightSources& a, const LightSources& b) {
  return std::ranges::equal(a.lights, b.lights, [](const Light& x, const Light& y) { return shineAlike(x, y); }) &&
         std::ranges::equal(a.glowingTextures, b.glowingTextures, [](const auto& x, const auto& y) {
           return x.first == y.first && (x.second == y.second).all();
         });
}

}  // namespace

std::vector<DynamicRange> rangesToBake(const World& world, const Job& job) {
  std::vector<DynamicRange> ranges = job.options.ranges;
  if (ranges.empty())
    std::ranges::copy_if(kRanges, std::back_inserter(ranges),
                         [&](DynamicRange range) { return world.lighting(range).isBaked(); });
  if (ranges.empty()) ranges.push_back(job.target().defaultRange);
  return ranges;
}

void lightWorld(World& world, Job& job) {
  const std::vector<DynamicRange> ranges = rangesToBake(world, job);
  for (const DynamicRange range : kRanges) {
    if (!world.lighting(range).isBaked() || std::ranges::count(ranges, range) > 0) continue;
    job.diagnostics().warn("stale-light", range == DynamicRange::Low ? "the LDR light is kept as it was"
                                                                     : "the HDR light is kept as it was");
  }
  for (Texinfo& texinfo : world.texinfos) texinfo.flags = without(texinfo.flags, SurfaceFlags::Light);

  std::optional<LightSources> previous;
  for (const DynamicRange range : ranges) {
    const LightSources sources = sourcesOf(world, range, job);
    for (Texinfo& texinfo : world.texinfos) {
      if (sources.glowingTextures.contains(texinfo.texture)) texinfo.flags |= SurfaceFlags::Light;
    }
    if (sources.lights.empty() && sources.glowingTextures.empty()) {
      job.diagnostics().warn("no-lights", "the map has no lights, so the game will show it at full brightness",
                             {job.options.source.string()});
      world.lighting(range) = {};
    } else if (previous && shineAlike(*previous, sources)) {
      world.lighting(range) = world.lighting(ranges.front());
    } else {
      world.lighting(range) = bakeLighting(world, sources, {job.options.quality, job.options.bounces}, job.target(),
                                           job.runner, job.diagnostics());
    }
    previous = sources;
  }
}

}  // namespace mapc
