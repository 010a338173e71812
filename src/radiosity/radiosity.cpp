#include "radiosity/radiosity.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "radiosity/ambient.h"
#include "radiosity/bake_watcher.h"
#include "radiosity/dirt.h"
#include "radiosity/effort.h"
#include "radiosity/face_lamps.h"
#include "radiosity/finishing.h"
#include "radiosity/indirect.h"
#include "radiosity/lightmap_encoding.h"
#include "radiosity/path_tracer.h"
#include "radiosity/prop_light.h"
#include "radiosity/seams.h"
#include "radiosity/surface_lights.h"
#include "world/share_out.h"

namespace mapc {
namespace {

/// A face gets no lightmap in a style for the sake of less bounced light than this.
constexpr float kFaintestBounce = 1.0F / 8192;

std::vector<Light> singleLights(const LitScene& scene) {
  std::vector<Light> lights = scene.plan.lights;
  if (scene.plan.listsLights)
    std::ranges::transform(surfaceLights(scene), std::back_inserter(lights), &GlowPiece::light);
  for (Light& light : lights) {
    fitBall(scene, light);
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

/// The lights as the game lists them.
std::vector<Light> listedIn(int range, std::vector<Light> lights) {
  for (Light& light : lights) {
    if (isInAmbientCubes(light, range)) light.flags |= Light::kInAmbientCubes;
    light.intensity = light.intensityIn(range);
  }
  std::erase_if(
      lights, [](const Light& light) { return light.kind == Light::Kind::Surface && light.intensity.maxCoeff() <= 0; });
  return lights;
}

class Baker {
 public:
  Baker(const World& world, const LightPlan& plan, const Effort& effort, Runner& runner, BakeWatcher* watcher)
      : plan_(plan),
        effort_(effort),
        runner_(runner),
        watcher_(watcher),
        scene_(world, plan),
        lights_(singleLights(scene_)),
        direct_(scene_, lights_, mergedLights(scene_), effort.softening),
        samples_(scene_.receivers.size()),
        lightmaps_(scene_.receivers.size()) {}

  std::vector<BakedLight> bake(const Target& target, Diagnostics& diagnostics) && {
    if (watcher_ != nullptr) watcher_->begin(scene_, direct_, lights_);
    shineDirectly();
    if (effort_.tracesPaths && plan_.faceLamps) tracePaths(scene_, direct_, samples_, lightmaps_, runner_);
    plan_.faceLamps&& plan_.bounces == 0 ? raise() : bounce();
    if (effort_.tracesPaths && !plan_.faceLamps) tracePaths(scene_, direct_, samples_, lightmaps_, runner_);

    forEachReceiver("", [&](int i, const Receiver& receiver) {
      for (int range = 0; range < plan_.ranges; ++range) {
        fillLightmap(scene_, direct_, receiver, samples_[i], lightmaps_[i][range]);
        show(BakeStep::Fill, i, range);
      }
    });
    if (effort_.closesSeams) closeSeams(scene_, samples_, lightmaps_, runner_);

    std::vector<BakedLight> baked(plan_.ranges);
    if (plan_.listsLights && patches_ && watcher_ == nullptr) lightModels(*patches_, target, baked);
    for (int range = 0; range < plan_.ranges; ++range) {
      collect(encode(range), baked[range].lighting, diagnostics);
      copyLuxels(scene_, baked[range].lighting);
    }

    return baked;
  }

 private:
  template <class Visit>
  void forEachReceiver(std::string_view step, const Visit& visit) {
    runner_.forEach(step, countOf(scene_.receivers), [&](int i) { visit(i, scene_.receivers[i]); });
  }

  void show(BakeStep step, int receiver, int range) {
    if (watcher_ != nullptr) watcher_->after(step, receiver, range, samples_[receiver], lightmaps_[receiver][range]);
  }

  void shineDirectly() {
    const auto light = [&](int i) {
      const Receiver& receiver = scene_.receivers[i];
      LuxelSamples samples = placeSamples(scene_, receiver);
      if (effort_.skipsHalf || receiver.rules->isCoarse) skipHalf(receiver, samples);
      samples.occlusion = occlusionOf(scene_, receiver, samples);
      Lightmaps lightmaps = direct_.onto(receiver, samples, Light::Blend::Add);
      return std::pair(std::move(samples), std::move(lightmaps));
    };
    const auto store = [&](int i, std::pair<LuxelSamples, Lightmaps> lit) {
      std::tie(samples_[i], lightmaps_[i]) = std::move(lit);
      for (int range = 0; range < plan_.ranges; ++range) show(BakeStep::Direct, i, range);
    };
    shareOut(runner_, "direct light", countOf(samples_), light, store, {0, 1}, scene_.pools());
  }

  /// A batch in which each receiver's lightmaps change. `change` returns whether they have.
  template <class Change>
  void shareLightmaps(std::string_view step, const Change& change) {
    const auto changed = [&](int i) { return change(i) ? std::optional(std::move(lightmaps_[i])) : std::nullopt; };
    shareOut(runner_, step, countOf(lightmaps_), changed, [&](int i, std::optional<Lightmaps> lightmaps) {
      if (lightmaps) lightmaps_[i] = std::move(*lightmaps);
    });
  }

  void lightModels(const Patches& patches, const Target& target, std::span<BakedLight> baked) {
    std::vector<RangeLight> sent(steady_.size() + 2, RangeLight::Zero());
    for (size_t i = 0; i < steady_.size(); ++i) sent[i] = steady_[i].colwise() * patches.all()[i].reflectivity;
    for (int range = 0; range < plan_.ranges; ++range) {
      sent[patches.sky()].col(range) = skyOf(0, range);
      baked[range].lighting.lights = listedIn(range, lights_);
    }
    const Surroundings surroundings(scene_, patches, std::move(sent), effort_.raysPerProbe);
    bakeAmbient(scene_, surroundings, direct_, lights_, {effort_.probesPerLeaf, target.limits.ambientSamples}, runner_,
                baked);
    lightProps(scene_, direct_, surroundings, runner_, baked);
  }

  [[nodiscard]] Rgb skyOf(int style, int range) const {
    Rgb sum = Rgb::Zero();
    for (const Light& light : skies_) {
      if (light.style == style) sum += light.intensityIn(range);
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
    shareLightmaps("", [&](int i) {
      const Receiver& receiver = scene_.receivers[i];
      if (receiver.rules->canBeRaised) direct_.raise(receiver, samples_[i], lightmaps_[i].front());
      show(BakeStep::Raise, i, 0);
      return receiver.rules->canBeRaised;
    });
  }

  /// Per patch.
  std::vector<Rgb> directIn(int style, int range, const Patches& patches) {
    std::vector<Rgb> arriving(patches.all().size(), Rgb::Zero());
    forEachReceiver("", [&](int i, const Receiver& receiver) {
      if (const std::span<const Rgb> luxels = lightmaps_[i][range].find(style); !luxels.empty())
        patches.average(i, samples_[i], luxels, arriving);
      if (style == 0 || receiver.rules->bounceStyle != style) return;
      const Range own = patches.gridOf(i).patches;
      for (int patch = own.first; patch < own.end(); ++patch) arriving[patch] += steady_[patch].col(range);
    });
    return arriving;
  }

  /// Per receiver, over its sampled luxels.
  std::vector<Rgb> meanDirectIn(int style) {
    std::vector<Rgb> means(lightmaps_.size(), Rgb::Zero());
    forEachReceiver("", [&](int i, const Receiver& receiver) {
      const std::span<const Rgb> luxels = lightmaps_[i].front().find(style);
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
      std::vector<Bounce> ranges;
      for (int range = 0; range < plan_.ranges; ++range)
        ranges.push_back({{lamps ? std::vector<Rgb>() : directIn(style, range, patches), skyOf(style, range), style}});
      if (lamps) {
        ranges.front().gathered = lamps->bounce(meanDirectIn(style), plan_.bounces.value_or(1), runner_);
      } else if (transfers) {
        lightPropPatches(scene_, direct_, patches, style, ranges, runner_);
        for (Bounce& range : ranges)
          range.sent = bounceLight(scene_, patches, *transfers, range.primary, plan_.bounces, runner_);
        gatherFinally(scene_, patches, *transfers, ranges, effort_.noise, runner_);
        if (style == 0) keepSteady(ranges);
      }
      if (style == 0) raise();
      shareLightmaps("lightmaps", [&](int i) { return addIndirect(i, patches, ranges); });
    }
  }

  void keepSteady(std::span<const Bounce> ranges) {
    steady_.assign(ranges.front().gathered.size(), RangeLight::Zero());
    for (int range = 0; range < countOf(ranges); ++range) {
      const auto& [primary, sent, gathered] = ranges[range];
      for (size_t i = 0; i < steady_.size(); ++i)
        steady_[i].col(range) = primary.direct[i] + gathered[i].flat.head<3>() + gathered[i].flat[3] * primary.sky;
    }
  }

  /// Returns whether there was any to add.
  bool addIndirect(int index, const Patches& patches, std::span<const Bounce> ranges) {
    const Receiver& receiver = scene_.receivers[index];
    const int style = ranges.front().primary.style;
    const auto isBright = [&](const PatchLight& patch) {
      return (patch.flat.head<3>() + patch.flat[3] * ranges.front().primary.sky).maxCoeff() > kFaintestBounce;
    };
    if (style != 0 && std::ranges::none_of(patches.gridOf(index).patches.of(ranges.front().gathered), isBright))
      return false;
    const std::vector<Indirect> all = spreadIndirect(scene_, patches, ranges, index, samples_[index]);
    for (int range = 0; range < countOf(ranges); ++range) {
      const int count = receiver.luxelCount() * receiver.maps;
      const std::span<const Indirect> spread = Range{range * count, count}.of(all);
      std::vector<Rgb>& luxels = lightmaps_[index][range].luxelsOf(style, receiver);
      for (int i = 0; i < count; ++i)
        luxels[i] += spread[i].head<3>() * samples_[index].cleanShare(i, plan_.dirt.bounce);
      show(BakeStep::Bounce, index, range);
      for (const Light& sky : skies_) {
        // A sky whose style does not bounce still shines.
        if (plan_.stylesBounce && sky.style != style) continue;
        std::vector<Rgb>& skyLit = lightmaps_[index][range].luxelsOf(sky.style, receiver);
        for (int i = 0; i < count; ++i) skyLit[i] += spread[i][3] * sky.intensityIn(range);
      }
      show(BakeStep::Sky, index, range);
    }
    return true;
  }

  std::vector<EncodedLightmap> encode(int range) {
    std::vector<EncodedLightmap> encoded(scene_.receivers.size());
    forEachReceiver("", [&](int i, const Receiver& receiver) {
      if (receiver.isBack || !receiver.rules->keepsLightmap) return;
      Lightmap& lightmap = lightmaps_[i][range];
      show(BakeStep::Seams, i, range);
      finishLightmap(scene_, direct_, receiver, samples_[i], lightmap);
      show(BakeStep::Finish, i, range);
      if (const int back = receiver.twin; back >= 0) {
        finishLightmap(scene_, direct_, scene_.receivers[back], samples_[back], lightmaps_[back][range]);
        blendBack(receiver, lightmaps_[back][range], lightmap);
      }
      show(BakeStep::Back, i, range);
      encoded[i] = encodeLightmap(receiver, plan_.tone, std::move(lightmap));
      if (range + 1 == plan_.ranges) samples_[i] = {};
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
      return light.kind == Light::Kind::Sky && (light.intensity + light.secondIntensity != 0).any();
    });
    return skies;
  }

  const LightPlan& plan_;
  Effort effort_;
  Runner& runner_;
  BakeWatcher* watcher_;
  LitScene scene_;
  std::vector<Light> lights_;
  std::vector<Light> skies_ = litSkies();
  DirectLight direct_;
  std::vector<LuxelSamples> samples_;
  std::vector<Lightmaps> lightmaps_;
  std::optional<Patches> patches_;
  std::vector<RangeLight> steady_;  ///< All the light of style 0 that arrives at each patch.
};

}  // namespace

std::vector<BakedLight> bakeLighting(const World& world, const LightPlan& plan, Quality quality, const Target& target,
                                     Runner& runner, Diagnostics& diagnostics, BakeWatcher* watcher) {
  return Baker(world, plan, effortOf(quality), runner, watcher).bake(target, diagnostics);
}

}  // namespace mapc
