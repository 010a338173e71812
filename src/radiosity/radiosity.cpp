#include "radiosity/radiosity.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "radiosity/ambient.h"
#include "radiosity/dirt.h"
#include "radiosity/face_lamps.h"
#include "radiosity/finishing.h"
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
  int lampsPerPatch;
  int raysPerAmbientSample;
  float softenAbove;
};

constexpr std::array kEfforts{
    Effort{12, 16, 8, 0.25F, 64, 32, std::numeric_limits<float>::max()},  // fast
    Effort{4, 32, 32, 0.11F, 320, 128, 0.08F},                            // normal
    Effort{3, 128, 32, 0.05F, 1280, 512, 0.02F},                          // final
};

/// A face gets no lightmap in a style for the sake of less bounced light than this.
constexpr float kFaintestBounce = 1.0F / 8192;

std::vector<Light> singleLights(const LitScene& scene) {
  std::vector<Light> lights = scene.plan.lights;
  if (scene.plan.listsLights)
    std::ranges::transform(surfaceLights(scene), std::back_inserter(lights), &GlowPiece::light);
  for (Light& light : lights) {
    light.cluster = scene.clusterLitFrom(light.origin);
    // The game passes over a light in no cluster, and the sun's entity may be anywhere.
    const bool isInSky = light.kind == Light::Kind::Sun || light.kind == Light::Kind::Sky;
    if (isInSky && light.cluster < 0) light.cluster = scene.skyClusters.empty() ? 0 : scene.skyClusters.front();
  }
  return lights;
}

LightTree mergedLights(const LitScene& scene) {
  if (scene.plan.listsLights) return LightTree({});
  std::vector<GlowPiece> pieces = surfaceLights(scene);
  std::erase_if(pieces, [&](const GlowPiece& piece) { return scene.isBuried(piece.light.origin); });
  for (GlowPiece& piece : pieces) piece.light.cluster = scene.clusterLitFrom(piece.light.origin);
  return LightTree(std::move(pieces));
}

class Baker {
 public:
  Baker(const World& world, const LightPlan& plan, const Effort& effort, Runner& runner)
      : plan_(plan),
        effort_(effort),
        runner_(runner),
        scene_(world, plan),
        lights_(singleLights(scene_)),
        direct_(scene_, lights_, mergedLights(scene_), effort.softenAbove),
        samples_(scene_.receivers.size()),
        lightmaps_(scene_.receivers.size()) {}

  Lighting bake(const Target& target, Diagnostics& diagnostics) && {
    forEachReceiver("direct light", [&](int i, const Receiver& receiver) {
      samples_[i] = placeSamples(scene_, receiver);
      samples_[i].occlusion = occlusionOf(scene_, receiver, samples_[i]);
      lightmaps_[i] = direct_.onto(receiver, samples_[i], Light::Blend::Add);
    });
    if (plan_.faceLamps && plan_.bounces == 0) {
      raise();
    } else {
      bounce();
    }

    Lighting lighting;
    collect(encode(), lighting, diagnostics);
    copyLuxels(scene_, lighting);
    if (!plan_.listsLights || !patches_) return lighting;
    lighting.lights = lights_;
    std::vector<Rgb> sent;
    for (size_t i = 0; i < steady_.size(); ++i)
      sent.emplace_back(steady_[i] * scene_.receivers[patches_->all()[i].receiver].reflectivity);
    sent.insert(sent.end(), {skyOf(0), Rgb::Zero()});
    bakeAmbient(scene_, *patches_, sent, direct_, {effort_.raysPerAmbientSample, target.limits.ambientSamples}, runner_,
                lighting);
    return lighting;
  }

 private:
  template <class Visit>
  void forEachReceiver(std::string_view step, const Visit& visit) {
    runner_.forEach(step, countOf(scene_.receivers), [&](int i) { visit(i, scene_.receivers[i]); });
  }

  [[nodiscard]] Rgb skyOf(int style) const {
    Rgb sum = Rgb::Zero();
    for (const Light& light : lights_) {
      if (light.kind == Light::Kind::Sky && light.style == style) sum += light.intensity;
    }
    return sum;
  }

  /// Ascending, so steady light comes first.
  [[nodiscard]] std::set<int> bouncingStyles() const {
    std::set<int> styles{0};
    if (!plan_.stylesBounce) return styles;
    for (const Light& light : lights_) styles.insert(light.style);
    for (const FaceRules& face : plan_.faces) styles.insert({face.glow.style, face.shadow.style, face.bounceStyle});
    return styles;
  }

  void raise() {
    if (!direct_.has(Light::Blend::Raise)) return;
    forEachReceiver("", [&](int i, const Receiver& receiver) {
      if (receiver.rules->canBeRaised) direct_.raise(receiver, samples_[i], lightmaps_[i]);
    });
  }

  /// Per patch.
  std::vector<Rgb> directIn(int style, const Patches& patches) {
    std::vector<Rgb> arriving(patches.all().size(), Rgb::Zero());
    forEachReceiver("", [&](int i, const Receiver& receiver) {
      if (const std::span<const Rgb> luxels = lightmaps_[i].find(style); !luxels.empty())
        patches.average(i, samples_[i], luxels, arriving);
      if (style == 0 || receiver.rules->bounceStyle != style) return;
      const Range own = patches.gridOf(i).patches;
      for (int patch = own.first; patch < own.end(); ++patch) arriving[patch] += steady_[patch];
    });
    return arriving;
  }

  /// Per receiver, over its sampled luxels.
  std::vector<Rgb> meanDirectIn(int style) {
    std::vector<Rgb> means(lightmaps_.size(), Rgb::Zero());
    forEachReceiver("", [&](int i, const Receiver& receiver) {
      const std::span<const Rgb> luxels = lightmaps_[i].find(style);
      float sampled = 0;
      for (int luxel = 0; luxel < receiver.luxelCount() && !luxels.empty(); ++luxel) {
        if (!samples_[i].isSampled(luxel)) continue;
        means[i] += luxels[luxel];
        ++sampled;
      }
      means[i] /= std::max(sampled, 1.0F);
    });
    return means;
  }

  void bounce() {
    const Patches& patches = patches_.emplace(scene_, samples_, effort_.luxelsPerPatch, runner_);
    std::optional<FaceLamps> lamps;
    std::optional<Transfers> transfers;
    if (plan_.faceLamps) {
      lamps.emplace(scene_, patches, samples_, effort_.lampsPerPatch);
    } else {
      transfers.emplace(scene_, patches, effort_.raysPerPatch, effort_.mostRounds, runner_);
    }
    for (const int style : bouncingStyles()) {
      const std::vector<Rgb> arriving = directIn(style, patches);
      const PrimaryLight primary{arriving, skyOf(style), style};
      std::vector<PatchLight> indirect;
      if (lamps) {
        indirect = lamps->bounce(meanDirectIn(style), plan_.bounces.value_or(1), runner_);
      } else if (transfers) {
        const std::vector<Indirect> sent = bounceLight(scene_, patches, *transfers, primary, plan_.bounces, runner_);
        indirect = gatherFinally(scene_, patches, *transfers, primary, sent, effort_.noise, runner_);
      }
      if (style == 0) {
        raise();
        for (size_t i = 0; i < arriving.size(); ++i)
          steady_.emplace_back(arriving[i] + indirect[i].flat.head<3>() + indirect[i].flat[3] * primary.sky);
      }
      forEachReceiver("lightmaps", [&](int i, const Receiver&) { addIndirect(i, patches, indirect, primary); });
    }
  }

  void addIndirect(int index, const Patches& patches, const std::vector<PatchLight>& light,
                   const PrimaryLight& primary) {
    const Receiver& receiver = scene_.receivers[index];
    const auto isBright = [&](const PatchLight& patch) {
      return (patch.flat.head<3>() + patch.flat[3] * primary.sky).maxCoeff() > kFaintestBounce;
    };
    if (primary.style != 0 && std::ranges::none_of(patches.gridOf(index).patches.of(light), isBright)) return;

    const std::vector<Indirect> spread = spreadIndirect(scene_, patches, light, index, samples_[index]);
    std::vector<Rgb>& luxels = lightmaps_[index].luxelsOf(primary.style, receiver);
    for (size_t i = 0; i < spread.size(); ++i)
      luxels[i] += spread[i].head<3>() * samples_[index].cleanShare(i, plan_.dirt.bounce);
    for (const Light& sky : skies_) {
      // A sky whose style does not bounce still shines.
      if (plan_.stylesBounce && sky.style != primary.style) continue;
      std::vector<Rgb>& skyLit = lightmaps_[index].luxelsOf(sky.style, receiver);
      for (size_t i = 0; i < spread.size(); ++i) skyLit[i] += spread[i][3] * sky.intensity;
    }
  }

  std::vector<EncodedLightmap> encode() {
    std::vector<EncodedLightmap> encoded(scene_.receivers.size());
    forEachReceiver("", [&](int i, const Receiver& receiver) {
      if (receiver.isBack || !receiver.rules->keepsLightmap) return;
      finishLightmap(scene_, direct_, receiver, samples_[i], lightmaps_[i]);
      if (const int back = receiver.twin; back >= 0) {
        finishLightmap(scene_, direct_, scene_.receivers[back], samples_[back], lightmaps_[back]);
        blendBack(receiver, lightmaps_[back], lightmaps_[i]);
      }
      encoded[i] = encodeLightmap(receiver, plan_.tone, std::move(lightmaps_[i]));
      samples_[i] = {};
    });
    return encoded;
  }

  void collect(const std::vector<EncodedLightmap>& lightmaps, Lighting& lighting, Diagnostics& diagnostics) const {
    lighting.faces.resize(scene_.world.faces.size());
    size_t total = 0;
    for (const EncodedLightmap& lightmap : lightmaps) total += lightmap.luxels.size();
    lighting.luxels.reserve(total);
    for (size_t i = 0; i < lightmaps.size(); ++i) {
      if (lightmaps[i].luxels.empty()) continue;
      FaceLight& light = lighting.faces[scene_.receivers[i].face] = lightmaps[i].light;
      light.firstLuxel += countOf(lighting.luxels);
      lighting.luxels.insert(lighting.luxels.end(), lightmaps[i].luxels.begin(), lightmaps[i].luxels.end());
    }
    const auto crowded = std::ranges::find_if(lightmaps, &EncodedLightmap::lostStyles);
    if (crowded == lightmaps.end()) return;
    diagnostics.warn(
        "too-many-styles",
        fmt::format("faces that more than {} flickering or switchable lights reach keep only the brightest: {}",
                    kStylesPerFace - 1, std::ranges::count_if(lightmaps, &EncodedLightmap::lostStyles)),
        {}, placeOf(centre(scene_.receivers[crowded - lightmaps.begin()].winding)));
  }

  [[nodiscard]] std::vector<Light> litSkies() const {
    std::vector<Light> skies;
    std::ranges::copy_if(lights_, std::back_inserter(skies), [](const Light& light) {
      return light.kind == Light::Kind::Sky && (light.intensity != 0).any();
    });
    return skies;
  }

  const LightPlan& plan_;
  const Effort& effort_;
  Runner& runner_;
  LitScene scene_;
  std::vector<Light> lights_;
  std::vector<Light> skies_ = litSkies();
  DirectLight direct_;
  std::vector<LuxelSamples> samples_;
  std::vector<Lightmap> lightmaps_;
  std::optional<Patches> patches_;
  std::vector<Rgb> steady_;  ///< All the light of style 0 that arrives at each patch.
};

}  // namespace

Lighting bakeLighting(const World& world, const LightPlan& plan, Quality quality, const Target& target, Runner& runner,
                      Diagnostics& diagnostics) {
  return Baker(world, plan, kEfforts.at(static_cast<size_t>(quality)), runner).bake(target, diagnostics);
}

}  // namespace mapc
