#include "radiosity/ambient.h"

#include <algorithm>

#include "radiosity/surface_lights.h"
#include "world/share_out.h"

namespace mapc {
namespace {

/// A leaf is tried at a place for about each cube of this size.
constexpr double kSampleSpacing = 128;
/// A leaf is done once so many places in a row have had the light that its samples foretell.
constexpr int kEnoughForetold = 3;
/// On the screen, of 255: a place that is foretold to within this needs no sample.
constexpr float kUnnoticed = 5;
/// Of these, many are not in the leaf, or are in a brush.
constexpr int kPlacesTried = 192;

using Cube = Surroundings::Cube;

struct Probe {
  Vec3f point;
  std::array<uint8_t, 3> position;
  Cube cube;
  float surprise;  ///< How far off the earlier ones of its leaf were here.
};

/// As the game blends a leaf's samples.
float surpriseOf(const Probe& probe, std::span<const Probe> earlier) {
  if (earlier.empty()) return std::numeric_limits<float>::infinity();
  Cube sum;
  sum.fill(RangeLight::Zero());
  float total = 0;
  for (const Probe& other : earlier) {
    const float weight = 1 / ((other.point - probe.point).squaredNorm() + 1);
    total += weight;
    for (size_t side = 0; side < 6; ++side) sum[side] += weight * other.cube[side];
  }
  // A square root is near enough to the screen's curve.
  float most = 0;
  for (size_t side = 0; side < 6; ++side)
    most = std::max(most, 255 * ((sum[side] / total).sqrt() - probe.cube[side].sqrt()).abs().maxCoeff());
  return most;
}

class AmbientBaker {
 public:
  AmbientBaker(const LitScene& scene, const Surroundings& surroundings, const DirectLight& direct,
               std::span<const Light> lights)
      : scene_(scene), surroundings_(surroundings), direct_(direct) {
    for (const Light& light : lights) {
      if (isInAmbientCubes(light, 0) || (scene.plan.ranges > 1 && isInAmbientCubes(light, 1))) dim_.push_back(&light);
    }
  }

  /// Keeps only the places at which the light is not what the earlier ones foretell.
  [[nodiscard]] std::vector<Probe> probesOf(int leaf, int most) const {
    const Bounds& box = scene_.tree.leaves[leaf].bounds;
    double left = std::round((box.sizes() / kSampleSpacing).cwiseMax(1.0).prod());
    std::vector<Probe> probes;
    int foretold = 0;
    for (int tried = 0; tried < kPlacesTried && left > 0 && foretold < kEnoughForetold; ++tried) {
      // Roberts's R3 sequence, which starts in the middle and stays evenly spread however far it is taken.
      Eigen::Array3d share = 0.5 + tried * Eigen::Array3d(0.8191725134, 0.6710436067, 0.5497004779);
      share = (255 * (0.05 + 0.9 * (share - share.floor()))).round();
      const Vec3 exact = box.min().array() + box.sizes().array() * share / 255;
      const Vec3f point = exact.cast<float>();
      if (scene_.tree.leafAt(exact) != leaf || scene_.isBuried(point) || isBehindTerrain(point)) continue;
      --left;
      Probe probe{point, {}, surroundings_.cubeAt(point), 0};
      std::ranges::copy(Eigen::Array<uint8_t, 3, 1>(share.cast<uint8_t>()), probe.position.begin());
      addDimLights(point, scene_.tree.leaves[leaf].cluster, probe.cube);
      probe.surprise = surpriseOf(probe, probes);
      foretold = probe.surprise < kUnnoticed ? foretold + 1 : 0;
      if (foretold == 0) probes.push_back(probe);
      if (countOf(probes) == most) break;
    }
    return probes;
  }

 private:
  /// It is dark there, and a model that stands on the ground above must not take its light from it.
  [[nodiscard]] bool isBehindTerrain(const Vec3f& point) const {
    if (scene_.terrains.empty()) return false;
    RayPacket packet;
    for (int side = 0; side < 6; ++side)
      packet.set(side, point, axisOfSide(side), std::numeric_limits<float>::infinity());
    scene_.lookPastProps(packet, firstLanes(6));
    int backs = 0;
    int fronts = 0;
    for (int side = 0; side < 6; ++side) {
      if (scene_.hitsTerrain(packet, side)) ++(packet.hitFront(side) ? fronts : backs);
    }
    return backs > fronts;
  }

  /// The game adds the direct light of all other lights itself.
  void addDimLights(const Vec3f& point, int cluster, Cube& cube) const {
    SampleBlock block;
    for (int side = 0; side < 6; ++side) block.set(side, point, {axisOfSide(side), {}, {}, {}});
    LightWeights weights;
    for (const Light* light : dim_) {
      if (!direct_.reaches(*light, cluster)) continue;
      forEachBitOfWord(shine(scene_, *light, block, weights).reached, [&](int side) {
        for (int range = 0; range < scene_.plan.ranges; ++range) {
          if (isInAmbientCubes(*light, range))
            cube[side].col(range) += weights.maps[0][side] * light->intensityIn(range);
        }
      });
    }
  }

  const LitScene& scene_;
  const Surroundings& surroundings_;
  const DirectLight& direct_;
  std::vector<const Light*> dim_;
};

/// Drops the probes that surprised least, until the map has room for the rest.
void thin(std::vector<std::vector<Probe>>& probes, int most) {
  std::vector<std::pair<float, size_t>> ranks;  // with the leaf, which settles ties
  for (size_t leaf = 0; leaf < probes.size(); ++leaf) {
    for (const Probe& probe : probes[leaf]) ranks.emplace_back(probe.surprise, leaf);
  }
  if (countOf(ranks) <= most) return;
  std::ranges::nth_element(ranks, ranks.begin() + most, std::greater{});
  for (size_t leaf = 0; leaf < probes.size(); ++leaf)
    std::erase_if(probes[leaf], [&](const Probe& probe) { return std::pair(probe.surprise, leaf) <= ranks[most]; });
}

/// A model whose middle is in a wall takes its light from the nearest leaf that has samples.
void lendToEmptyLeaves(const Tree& tree, std::vector<Range>& leafAmbient) {
  std::vector<Bounds> boxes;
  for (size_t leaf = 0; leaf < leafAmbient.size(); ++leaf)
    boxes.push_back(leafAmbient[leaf].count > 0 ? tree.leaves[leaf].bounds : Bounds());
  const BoundsTree lenders(boxes);
  int lender = 0;
  for (size_t leaf = 0; leaf < leafAmbient.size(); ++leaf) {
    if (leafAmbient[leaf].count > 0) continue;
    const Vec3 middle = tree.leaves[leaf].bounds.center();
    // Leaves with close numbers are close in space, so the last lender rules most others out.
    double least = boxes[lender].isEmpty() ? kWorldExtent : boxes[lender].exteriorDistance(middle);
    lenders.forEachTouching(grown(Bounds(middle), least), [&](int other) {
      std::tie(least, lender) = std::min(std::pair(least, lender), {boxes[other].exteriorDistance(middle), other});
    });
    leafAmbient[leaf].first = lender;
  }
}

}  // namespace

void bakeAmbient(const LitScene& scene, const Surroundings& surroundings, const DirectLight& direct,
                 std::span<const Light> lights, MostCubes most, Runner& runner, std::span<BakedLight> ranges) {
  const AmbientBaker baker(scene, surroundings, direct, lights);
  std::vector<std::vector<Probe>> probes(scene.tree.leaves.size());
  const auto probesOf = [&](int index) {
    const Tree::Leaf& leaf = scene.tree.leaves[index];
    return !leaf.isSolid() && leaf.cluster >= 0 ? baker.probesOf(index, most.inLeaf) : std::vector<Probe>();
  };
  shareOut(runner, "ambient cubes", countOf(probes), probesOf, into(probes));
  thin(probes, most.inMap);

  // Some leaf must have a sample for the others to borrow.
  if (std::ranges::all_of(probes, &std::vector<Probe>::empty))
    probes.front().emplace_back().cube.fill(RangeLight::Zero());
  std::vector<Range> leafAmbient;
  for (const std::vector<Probe>& ofLeaf : probes) {
    leafAmbient.push_back({countOf(ranges.front().lighting.ambient), countOf(ofLeaf)});
    for (const Probe& probe : ofLeaf) {
      for (int range = 0; range < countOf(ranges); ++range) {
        AmbientSample& sample = ranges[range].lighting.ambient.emplace_back(AmbientSample{{}, probe.position});
        for (size_t side = 0; side < 6; ++side) sample.cube[side] = Rgbe::encode(probe.cube[side].col(range));
      }
    }
  }
  lendToEmptyLeaves(scene.tree, leafAmbient);
  for (BakedLight& range : ranges) range.lighting.leafAmbient = leafAmbient;
}

}  // namespace mapc
