// Every lit face is a lamp, and thousands may be in sight. A packet of neighbouring patches weighs them all, which is
// cheap, and traces only to some: the strong ones always, and the weak ones by systematic sampling, each of which then
// stands for those that were passed over.

#include "radiosity/face_lamps.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <numeric>

#include "radiosity/shine.h"
#include "support/hash.h"
#include "support/parallel.h"
#include "world/share_out.h"

namespace mapc {
namespace {

/// When patches are grouped, facing at right angles counts as being about this far apart.
constexpr float kNormalSpread = 192;

/// A patch's position and normal as one point.
using Place = Eigen::Matrix<float, 6, 1>;

struct PlacedPatch {
  Place place;
  int patch;
};

/// Orders the patches so that each run of a packet's length is compact.
void arrange(std::span<PlacedPatch> patches) {
  if (patches.size() <= kPacketSize) return;
  Eigen::AlignedBox<float, 6> box;
  for (const PlacedPatch& patch : patches) box.extend(patch.place);
  int axis = 0;
  box.sizes().maxCoeff(&axis);
  const int half = (countOf(patches) / kPacketSize + 1) / 2 * kPacketSize;
  std::ranges::nth_element(patches, patches.begin() + half, {},
                           [&](const PlacedPatch& each) { return std::pair(each.place[axis], each.patch); });
  tbb::parallel_invoke([&] { arrange(patches.first(half)); }, [&] { arrange(patches.subspan(half)); });
}

/// The share of a lightmap's rectangle that has light. The mean light is taken over all of it.
float litShareOf(const Receiver& receiver, const LuxelSamples& samples) {
  int lit = 0;
  for (int t = 0; t < receiver.height; ++t) {
    for (int s = 0; s < receiver.width; ++s) {
      const int luxel = t * receiver.width + s;
      const bool isOnNeighbour = samples.kinds[luxel] == LuxelKind::Unseen && samples.surface.holds(Vec2f(s, t));
      lit += samples.kinds[luxel] <= LuxelKind::Skipped || isOnNeighbour ? 1 : 0;
    }
  }
  return static_cast<float>(lit) / static_cast<float>(receiver.luxelCount());
}

}  // namespace

struct FaceLamps::Lit {
  struct Lamp {
    Vec3f origin;
    Vec3f direction;
    Rgb intensity;
    float squaredReach;
  };
  /// Those that may be seen from anywhere come first, then each cluster's.
  std::vector<std::vector<Lamp>> byCluster;
};

FaceLamps::FaceLamps(const LitScene& scene, const Patches& patches, std::span<const LuxelSamples> samples,
                     int lampsPerPatch)
    : scene_(scene), patches_(patches), lampsPerPatch_(lampsPerPatch) {
  faces_ = mapInParallel(scene.receivers.size(), [&](int i) {
    const Receiver& receiver = scene.receivers[i];
    const Vec3f middle = centre(receiver.winding).cast<float>() + kSampleLift * receiver.normal;
    const std::vector<float>& occlusion = samples[i].occlusion;
    const float mean = std::reduce(occlusion.begin(), occlusion.end()) / static_cast<float>(receiver.luxelCount());
    return Face{
        middle, scene.world.visibility.empty() ? kNoCluster : scene.clusterLitFrom(middle),
        scene.isBuried(middle) ? 0 : static_cast<float>(area(receiver.winding)) * litShareOf(receiver, samples[i]),
        scene.plan.dirt.bounce.shareAt(mean)};
  });
  order_.reserve(patches.all().size());
  for (const bool isTwoSided : {true, false}) {
    std::vector<PlacedPatch> placed = gatherInParallel<PlacedPatch>(scene.receivers.size(), [&](int i, auto& found) {
      const Reception& reception = scene.receivers[i].rules->reception;
      if ((reception.channels & kMainChannel) == 0 || reception.isTwoSided != isTwoSided) return;
      const Range own = patches.gridOf(i).patches;
      for (int index = own.first; index < own.end(); ++index) {
        const Patch& patch = patches.all()[index];
        found.push_back({(Place() << patch.position, kNormalSpread * patch.normal).finished(), index});
      }
    });
    arrange(placed);
    for (int i = 0; i < countOf(placed); ++i) {
      if (i % kPacketSize == 0) groups_.push_back({countOf(order_), std::min(kPacketSize, countOf(placed) - i)});
      order_.push_back(placed[i].patch);
    }
  }
}

Rgb FaceLamps::meanOn(int receiver, std::span<const Rgb> perPatch) const {
  const Range own = patches_.gridOf(receiver).patches;
  Rgb sum = Rgb::Zero();
  float total = 1e-9F;
  for (int patch = own.first; patch < own.end(); ++patch) {
    sum += patches_.all()[patch].area * perPatch[patch];
    total += patches_.all()[patch].area;
  }
  return sum / total;
}

FaceLamps::Lit FaceLamps::lampsLitBy(std::span<const Rgb> means) const {
  const FaceLampBounce& rules = *scene_.plan.faceLamps;
  Lit lit;
  lit.byCluster.resize(scene_.world.visibility.pvs.rows() + 1);
  for (int i = 0; i < countOf(faces_); ++i) {
    const Receiver& receiver = scene_.receivers[i];
    const Face& face = faces_[i];
    const Rgb intensity = means[i] * face.size * receiver.reflectivity * rules.lamp.intensity;
    if (intensity.maxCoeff() <= 0) continue;
    lit.byCluster[face.cluster + 1].push_back({face.middle, receiver.normal, intensity,
                                               intensity.maxCoeff() / (rules.faintest * rules.lamp.falloff.quadratic)});
  }
  return lit;
}

std::array<Rgb, kPacketSize> FaceLamps::gather(int group, const Lit& lit) const {
  using Lanes = Eigen::Array<float, kPacketSize, 1>;
  const FaceLampBounce& rules = *scene_.plan.faceLamps;
  const BitMatrix& pvs = scene_.world.visibility.pvs;
  const std::span<const int> members = groups_[group].of(order_);
  SampleBlock block;
  Eigen::AlignedBox3f box;
  std::vector<BitMatrix::Word> seen(BitMatrix::wordsFor(pvs.rows()));
  for (int lane = 0; lane < kPacketSize; ++lane) {
    const Patch& patch = patches_.all()[members[std::min(lane, countOf(members) - 1)]];
    block.set(lane, patch.position, {patch.normal, {}, {}, {}});
    block.reception.isTwoSided = scene_.receivers[patch.receiver].rules->reception.isTwoSided;
    box.extend(patch.position);
    if (pvs.rows() == 0) continue;
    const int cluster = scene_.clusterLitFrom(patch.position);
    cluster < 0 ? static_cast<void>(std::ranges::fill(seen, ~BitMatrix::Word{})) : addBits(seen, pvs[cluster]);
  }
  block.lanes = firstLanes(countOf(members));

  Light light = rules.lamp;
  if (block.reception.isTwoSided) light.wrap = 1;
  LightWeights weights;
  RayPacket unused;
  std::vector<std::pair<const Lit::Lamp*, float>> candidates;
  float total = 0;
  const auto consider = [&](const std::vector<Lit::Lamp>& lamps) {
    for (const Lit::Lamp& lamp : lamps) {
      if (box.squaredExteriorDistance(lamp.origin) > lamp.squaredReach) continue;
      light.origin = lamp.origin;
      light.direction = lamp.direction;
      if (weighLight(light, block, weights, unused) == 0) continue;
      const float most = Lanes::Map(weights.maps[0].data()).maxCoeff() * lamp.intensity.maxCoeff();
      if (most <= rules.faintest) continue;
      candidates.emplace_back(&lamp, most);
      total += most;
    }
  };
  consider(lit.byCluster.front());
  forEachBit(seen, [&](int cluster) {
    if (cluster < pvs.rows()) consider(lit.byCluster[cluster + 1]);
  });

  // The strong lamps are often behind a wall, so they must not use up the others' rays.
  float stride = total / static_cast<float>(lampsPerPatch_);
  float weak = 0;
  for (const auto& [lamp, most] : candidates) weak += std::min(most, stride);
  stride = weak / static_cast<float>(lampsPerPatch_);

  std::array<Rgb, kPacketSize> sums;
  sums.fill(Rgb::Zero());
  float due = keyedRandom(group);
  for (const auto& [lamp, most] : candidates) {
    const float chance = std::min(most / stride, 1.0F);
    due += chance;
    if (due < 1) continue;
    due -= 1;
    light.origin = lamp->origin;
    light.direction = lamp->direction;
    const LitLanes lanes = shine(scene_, light, block, weights);
    const float least = rules.faintest / lamp->intensity.maxCoeff();
    const Rgb intensity = lamp->intensity / chance;
    forEachBitOfWord(lanes.reached | lanes.filtered, [&](int lane) {
      if (const float weight = weights.maps[0][lane]; weight > least)
        sums[lane] +=
            weight * intensity * ((lanes.filtered >> lane & 1) != 0 ? weights.filters[lane].tint : Rgb::Ones());
    });
  }
  return sums;
}

std::vector<PatchLight> FaceLamps::bounce(std::vector<Rgb> means, int bounces, Runner& runner) const {
  std::vector<PatchLight> light(patches_.all().size());
  std::vector<Rgb> received(light.size(), Rgb::Zero());
  for (int bounce = 0; bounce < bounces; ++bounce) {
    const Lit lit = lampsLitBy(means);
    if (std::ranges::all_of(lit.byCluster, [](const auto& lamps) { return lamps.empty(); })) break;
    const auto store = [&](int group, const std::array<Rgb, kPacketSize>& sums) {
      for (int lane = 0; lane < groups_[group].count; ++lane) received[groups_[group].of(order_)[lane]] = sums[lane];
    };
    shareOut(runner, "bounce", countOf(groups_), [&](int group) { return gather(group, lit); }, store,
             {1.0 * bounce / bounces, (bounce + 1.0) / bounces});
    runner.forEach("", countOf(means), [&](int i) {
      const Range own = patches_.gridOf(i).patches;
      for (int patch = own.first; patch < own.end(); ++patch) light[patch].flat.head<3>() += received[patch];
      means[i] = faces_[i].clean * meanOn(i, received);
    });
  }
  return light;
}

}  // namespace mapc
