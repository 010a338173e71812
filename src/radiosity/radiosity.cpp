#include "radiosity/radiosity.h"

#include <fmt/format.h>

#include <algorithm>

#include "radiosity/ambient.h"
#include "radiosity/indirect.h"
#include "radiosity/lightmap_encoding.h"
#include "radiosity/surface_lights.h"

namespace mapc {
namespace {

struct Effort {
  int luxelsPerPatch;  ///< Each way.
  int raysPerPatch;    ///< A power of two.
  int mostRounds;      ///< Of those rays. A power of two.
  float noise;         ///< See gatherFinally().
  int raysPerAmbientSample;
  float softenAbove;
};

constexpr std::array kEfforts{
    Effort{12, 16, 8, 0.25F, 32, std::numeric_limits<float>::max()},  // fast
    Effort{4, 32, 32, 0.11F, 128, 0.08F},                             // normal
    Effort{3, 128, 32, 0.05F, 512, 0.02F},                            // final
};

const Effort& effortOf(const LightSettings& settings) { return kEfforts.at(static_cast<size_t>(settings.quality)); }

std::vector<Light> allLights(const LitScene& scene, const LightSources& sources) {
  std::vector<Light> lights = sources.lights;
  std::ranges::copy(surfaceLights(scene.world, sources.glowingTextures), std::back_inserter(lights));
  for (Light& light : lights) {
    light.cluster = scene.clusterAt(light.origin);
    // The game passes over a light in no cluster, and the sun's entity may be anywhere.
    const bool isInSky = light.kind == Light::Kind::Sun || light.kind == Light::Kind::Sky;
    if (isInSky && light.cluster < 0) light.cluster = scene.skyClusters.empty() ? 0 : scene.skyClusters.front();
  }
  return lights;
}

std::vector<PatchLight> indirectLight(const LitScene& scene, const Patches& patches, const PrimaryLight& primary,
                                      const LightSettings& settings, Runner& runner) {
  const Effort& effort = effortOf(settings);
  const Transfers transfers(scene, patches, effort.raysPerPatch, effort.mostRounds, runner);
  const std::vector<Indirect> sent = bounceLight(scene, patches, transfers, primary, settings.bounces, runner);
  return gatherFinally(scene, patches, transfers, primary, sent, effort.noise, runner);
}

void addIndirect(const Receiver& receiver, std::span<const Indirect> indirect, const Light& sky, Lightmap& lightmap) {
  std::vector<Rgb>& steady = lightmap.luxelsOf(0, receiver);
  for (size_t i = 0; i < indirect.size(); ++i) steady[i] += indirect[i].head<3>();
  if ((sky.intensity == 0).all()) return;
  std::vector<Rgb>& skyLit = lightmap.luxelsOf(sky.style, receiver);
  for (size_t i = 0; i < indirect.size(); ++i) skyLit[i] += indirect[i][3] * sky.intensity;
}

void collect(const LitScene& scene, std::span<const EncodedLightmap> lightmaps, Lighting& lighting,
             Diagnostics& diagnostics) {
  lighting.faces.resize(scene.world.faces.size());
  size_t total = 0;
  for (const EncodedLightmap& lightmap : lightmaps) total += lightmap.luxels.size();
  lighting.luxels.reserve(total);
  for (size_t i = 0; i < lightmaps.size(); ++i) {
    FaceLight& light = lighting.faces[scene.receivers[i].face] = lightmaps[i].light;
    light.firstLuxel += countOf(lighting.luxels);
    lighting.luxels.insert(lighting.luxels.end(), lightmaps[i].luxels.begin(), lightmaps[i].luxels.end());
  }
  const auto crowded = std::ranges::find_if(lightmaps, &EncodedLightmap::lostStyles);
  if (crowded == lightmaps.end()) return;
  diagnostics.warn(
      "too-many-styles",
      fmt::format("faces that more than {} flickering or switchable lights reach keep only the brightest: {}",
                  kStylesPerFace - 1, std::ranges::count_if(lightmaps, &EncodedLightmap::lostStyles)),
      {}, placeOf(centre(scene.receivers[crowded - lightmaps.begin()].winding)));
}

}  // namespace

Lighting bakeLighting(const World& world, const LightSources& sources, const LightSettings& settings,
                      const Target& target, Runner& runner, Diagnostics& diagnostics) {
  const Effort& effort = effortOf(settings);
  const LitScene scene(world);
  const int receivers = countOf(scene.receivers);
  Lighting lighting;
  lighting.lights = allLights(scene, sources);
  const auto found = std::ranges::find(lighting.lights, Light::Kind::Sky, &Light::kind);
  const Light sky = found != lighting.lights.end() ? *found : Light();
  // Only light that is always on bounces.
  const Rgb steadySky = sky.style == 0 ? sky.intensity : Rgb::Zero();

  const DirectLight direct(scene, lighting.lights, effort.softenAbove);
  std::vector<LuxelSamples> samples(receivers);
  std::vector<Lightmap> lightmaps(receivers);
  runner.forEach("direct light", receivers, [&](int i) {
    samples[i] = placeSamples(scene, scene.receivers[i]);
    lightmaps[i] = direct.onto(scene.receivers[i], samples[i]);
  });

  const Patches patches(scene, samples, effort.luxelsPerPatch, runner);
  std::vector<Rgb> arriving(patches.all().size());
  runner.forEach("patches", receivers,
                 [&](int i) { patches.average(i, samples[i], lightmaps[i].layers.front().luxels, arriving); });
  const std::vector<PatchLight> indirect = indirectLight(scene, patches, {arriving, steadySky}, settings, runner);

  std::vector<EncodedLightmap> encoded(receivers);
  runner.forEach("lightmaps", receivers, [&](int i) {
    addIndirect(scene.receivers[i], spreadIndirect(scene, patches, indirect, i, samples[i]), sky, lightmaps[i]);
    encoded[i] = encodeLightmap(scene.receivers[i], samples[i], std::move(lightmaps[i]));
    samples[i] = {};
  });
  collect(scene, encoded, lighting, diagnostics);

  std::vector<Rgb> sent;
  for (size_t i = 0; i < arriving.size(); ++i) {
    const Indirect& gathered = indirect[i].flat;
    sent.emplace_back((arriving[i] + gathered.head<3>() + gathered[3] * steadySky) *
                      scene.receivers[patches.all()[i].receiver].reflectivity);
  }
  sent.insert(sent.end(), {steadySky, Rgb::Zero()});
  bakeAmbient(scene, patches, sent, direct, {effort.raysPerAmbientSample, target.limits.ambientSamples}, runner,
              lighting);
  return lighting;
}

}  // namespace mapc
