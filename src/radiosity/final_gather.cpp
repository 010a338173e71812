#include "radiosity/final_gather.h"

#include <algorithm>

#include "world/share_out.h"

namespace mapc {
namespace {

/// Light below this shows no blotches on a screen, however uneven it is.
constexpr float kDark = 0.015F;

class GroupGatherer {
 public:
  GroupGatherer(const LitScene& scene, const Patches& patches, const Transfers& transfers,
                std::span<const Indirect> sent, int group)
      : scene_(scene),
        patches_(patches),
        transfers_(transfers),
        sent_(sent),
        group_(group),
        members_(transfers.groups()[group]) {}

  /// How many rounds bring the noise down. It is judged for the group as a whole, since the very patches that
  /// missed a small source would seem to have none.
  [[nodiscard]] int roundsFor(const PrimaryLight& primary, float noise) const {
    const Indirect toBrightness(1.0F / 3, 1.0F / 3, 1.0F / 3, primary.sky.mean());
    float mean = 0;
    float variance = 0;
    const auto samples = static_cast<float>(transfers_.rays());
    for (int lane = 0; lane < members_.count; ++lane) {
      Indirect sum = Indirect::Zero();
      float squares = 0;
      for (const Transfers::Hits& hits : transfers_.hitsOf(group_)) {
        const Indirect part = sent_[hits[lane]] * toBrightness;
        sum += part;
        squares += part.sum() * part.sum();
      }
      const float own = sum.sum() / samples;
      mean += own / static_cast<float>(members_.count);
      variance += (squares / samples - own * own) / static_cast<float>(members_.count);
    }
    float exposure = 0;
    for (int lane = 0; lane < members_.count; ++lane) {
      const float light = primary.direct[members_.patches[lane]].mean() + mean + kDark;
      // A sliver of a patch has little room to show a blotch in.
      const Patch& patch = patchOf(lane);
      const bool shows = patch.receiver >= 0 && !receiverOf(lane).rules->isCoarse;
      const float size = shows ? std::clamp(patch.area / (patch.spacing * patch.spacing), 0.2F, 1.0F) : 0;
      exposure += size / (light * light * static_cast<float>(members_.count));
    }
    const float wanted =
        std::fmin(variance * exposure / (samples * noise * noise), static_cast<float>(transfers_.rounds()));
    return std::max(1, static_cast<int>(std::ceil(wanted)));
  }

  void add(int round, std::span<const Transfers::Hits> found) {
    rays_ += countOf(found);
    for (int lane = 0; lane < members_.count; ++lane) {
      Sums& sums = sums_[lane];
      for (const Transfers::Hits& hits : found) sums.maps[0] += sent_[hits[lane]];
      if (!needsTilts(lane)) continue;

      const std::array<Vec3f, kMostMaps> normals = receiverOf(lane).mapNormals(patchOf(lane).normal);
      const Eigen::Matrix3f frame = transfers_.frameOf(group_, lane);
      Eigen::Matrix<float, 4, 3> facing = Eigen::Matrix<float, 4, 3>::Zero();
      for (int map = 1; map < kMostMaps; ++map) facing.row(map) = normals[map].transpose() * frame;
      for (size_t ray = 0; ray < found.size(); ++ray) {
        const auto& [x, y, z] = transfers_.directionsOf(round)[ray];
        // The rays were spread by the flat cosine. This takes it back out, short of letting a grazing ray count for
        // all.
        const Eigen::Array4f weights =
            (facing * Vec3f(x[lane], y[lane], z[lane])).array().max(0.0F) / std::max(z[lane], 0.15F);
        for (int map = 1; map < kMostMaps; ++map) sums.maps[map] += weights[map] * sent_[found[ray][lane]];
        sums.weights += weights;
      }
    }
  }

  /// Adds each member's.
  void listLight(std::vector<PatchLight>& all) const {
    for (int lane = 0; lane < members_.count; ++lane) {
      PatchLight& light = all.emplace_back();
      light.flat = sums_[lane].maps[0] / static_cast<float>(rays_);
      light.tiltedMean = kTiltedShare * light.flat;
      if (!needsTilts(lane)) continue;

      const Vec3f& normal = patchOf(lane).normal;
      const std::array<Vec3f, kMostMaps> normals = receiverOf(lane).mapNormals(normal);
      light.tiltedMean.setZero();
      for (int map = 1; map < kMostMaps; ++map) {
        const Indirect tilted = sums_[lane].maps[map] * (kTiltedShare / sums_[lane].weights[map]);
        const Vec3f tilt = normals[map] - normals[map].dot(normal) * normal;
        light.tiltedMean += tilted / 3;
        for (int axis = 0; axis < 3; ++axis) light.slopes[axis] += tilted * tilt[axis];
      }
    }
  }

 private:
  struct Sums {
    std::array<Indirect, kMostMaps> maps{Indirect::Zero(), Indirect::Zero(), Indirect::Zero(), Indirect::Zero()};
    Eigen::Array4f weights = Eigen::Array4f::Zero();  ///< Per map.
  };

  [[nodiscard]] const Patch& patchOf(int lane) const { return patches_.all()[members_.patches[lane]]; }
  [[nodiscard]] const Receiver& receiverOf(int lane) const { return scene_.receivers[patchOf(lane).receiver]; }
  [[nodiscard]] bool needsTilts(int lane) const {
    return patchOf(lane).receiver >= 0 && (receiverOf(lane).maps > 1 || receiverOf(lane).isSmooth());
  }

  const LitScene& scene_;
  const Patches& patches_;
  const Transfers& transfers_;
  std::span<const Indirect> sent_;
  int group_;
  const Transfers::Group& members_;
  int rays_ = 0;
  std::array<Sums, kPacketSize> sums_;
};

}  // namespace

void gatherFinally(const LitScene& scene, const Patches& patches, const Transfers& transfers, std::span<Bounce> ranges,
                   float noise, Runner& runner) {
  for (Bounce& range : ranges) range.gathered.resize(patches.all().size());
  const auto gather = [&](int group) {
    std::vector<GroupGatherer> gatherers;
    gatherers.reserve(ranges.size());
    int rounds = 1;
    for (const Bounce& range : ranges) {
      GroupGatherer& gatherer = gatherers.emplace_back(scene, patches, transfers, range.sent, group);
      gatherer.add(0, transfers.hitsOf(group));
      rounds = std::max(rounds, gatherer.roundsFor(range.primary, noise));
    }
    for (int round = 1; round < rounds; ++round) {
      const std::vector<Transfers::Hits> found = transfers.trace(group, round);
      for (GroupGatherer& gatherer : gatherers) gatherer.add(round, found);
    }
    std::vector<PatchLight> light;
    light.reserve(ranges.size() * kPacketSize);
    for (const GroupGatherer& gatherer : gatherers) gatherer.listLight(light);
    return light;
  };
  shareOut(runner, "final gather", countOf(transfers.groups()), gather,
           [&](int group, const std::vector<PatchLight>& light) {
             const auto& [members, count] = transfers.groups()[group];
             for (int i = 0; i < countOf(light); ++i) ranges[i / count].gathered[members[i % count]] = light[i];
           });
}

}  // namespace mapc
