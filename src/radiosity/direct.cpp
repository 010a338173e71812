#include "radiosity/direct.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "geometry/polytope.h"
#include "radiosity/footprint.h"
#include "radiosity/tiles.h"

namespace mapc {
namespace {

/// Less than this, summed over a few dozen lights, still does not change a pixel of a black room.
constexpr float kFaintest = 2e-5F;

/// Whether the light would show on the receiver if nothing were in the way.
bool isBright(const Light& light, const Receiver& receiver, std::span<const Vec3f> outline) {
  const Reception& reception = receiver.rules->reception;
  if (light.kind == Light::Kind::Sky || (light.channels & reception.channels) == 0) return false;
  if (!receiver.isSmooth() && !reception.isTwoSided) {
    // Light that wraps still gets to a wall that it runs along.
    const Vec3f toLight =
        light.kind == Light::Kind::Sun ? Vec3f(-light.direction) : Vec3f(light.origin - receiver.corner);
    const auto isInFront = [&](const Vec3f& point) { return (point - receiver.corner).dot(receiver.normal) > 0; };
    if (toLight.dot(receiver.normal) <= (light.horizon < 0 ? -0.01F : 0) && std::ranges::none_of(outline, isInFront))
      return false;
  }
  return weightBound(light, receiver.sampledBounds) * light.peak() > kFaintest;
}

/// Lights one receiver: first a ray per luxel and light, then a packet for each luxel at a shadow's edge.
class FaceLighter {
 public:
  FaceLighter(const LitScene& scene, const Receiver& receiver, const LuxelSamples& samples, Softening softening,
              LightTally tally = {})
      : scene_(scene),
        receiver_(receiver),
        samples_(samples),
        softening_(receiver.rules->isCoarse ? Softening::none() : softening),
        tally_(std::move(tally)),
        tiles_(tilesOf(receiver, samples)),
        weights_(tiles_.size()),
        lanes_(tiles_.size()) {
    for (int range = 0; range < scene.plan.ranges; ++range) lightmaps_[range].luxelsOf(0, receiver);
  }

  void add(const Light& light, std::span<const Vec3f> outline = {}) {
    bool anyLit = false;
    bool anyShadowed = false;
    for (size_t i = 0; i < tiles_.size(); ++i) {
      lanes_[i] = shine(scene_, light, tiles_[i].block, weights_[i], LightPart::Rim, outline);
      const LaneMask lit = lanes_[i].reached | lanes_[i].filtered;
      anyLit |= lit != 0;
      if (light.dirt.scale > 0) {
        forEachBitOfWord(lit, [&](int lane) {
          weights_[i].maps[0][lane] *= samples_.cleanShare(tiles_[i].luxels[lane], light.dirt);
        });
      }
      // The edge of a spot's cone may be as sharp as a shadow's.
      if (light.kind == Light::Kind::Spot) lanes_[i].facing = tiles_[i].block.lanes;
      anyShadowed |= lanes_[i].reached != lanes_[i].facing;
    }
    if (!anyLit) return;
    for (int range = 0; range < scene_.plan.ranges; ++range) {
      std::vector<Rgb>& luxels = lightmaps_[range].luxelsOf(light.style, receiver_);
      const Rgb& intensity = light.intensityIn(range);
      for (size_t i = 0; i < tiles_.size(); ++i) {
        for (int map = 0; map < receiver_.maps; ++map) {
          Rgb* const plane = &luxels[static_cast<size_t>(map) * receiver_.luxelCount()];
          forEachBitOfWord(lanes_[i].reached,
                           [&](int lane) { plane[tiles_[i].luxels[lane]] += weights_[i].maps[map][lane] * intensity; });
        }
      }
    }
    for (size_t i = 0; tally_ && i < tiles_.size(); ++i) {
      forEachBitOfWord(lanes_[i].reached, [&](int lane) {
        tally_(light, light.style, tiles_[i].luxels[lane], Rgb::Constant(weights_[i].maps[0][lane]));
      });
    }
    for (size_t i = 0; i < tiles_.size(); ++i) {
      forEachBitOfWord(lanes_[i].filtered, [&](int lane) {
        addTo(tiles_[i].luxels[lane], light, weights_[i].filters[lane], weightsOf(weights_[i], lane));
      });
    }
    if (light.isOneOfMany || softening_.near == 0) return;
    const float near = light.kind == Light::Kind::Sun || !outline.empty() ? 0 : softening_.near * receiver_.luxelSize();
    if (anyShadowed || receiver_.bounds.exteriorDistance(light.origin.cast<double>()) < near)
      noteShadowEdges(light, outline, near);
  }

  Lightmaps finish() && {
    std::erase_if(edges_, [&](const ShadowEdge& edge) {
      for (int range = 0; range < scene_.plan.ranges; ++range) {
        const float total = lightmaps_[range].luxelsOf(edge.light->style, receiver_)[edge.luxel].maxCoeff();
        if (edge.step * edge.light->intensityIn(range).maxCoeff() > softening_.above * total + 10 * kFaintest)
          return false;
      }
      return true;
    });
    std::ranges::stable_sort(edges_, {}, &ShadowEdge::luxel);
    SampleBlock footprint;
    for (size_t i = 0; i < edges_.size(); ++i) {
      if (i == 0 || edges_[i].luxel != edges_[i - 1].luxel)
        spreadOver(scene_, receiver_, samples_, edges_[i].luxel, footprint);
      soften(edges_[i], footprint);
      for (int range = 0; range < scene_.plan.ranges && !edges_[i].isClear; ++range) {
        lightmaps_[range].softened.resize(receiver_.luxelCount());
        lightmaps_[range].softened[edges_[i].luxel] = true;
      }
    }
    return std::move(lightmaps_);
  }

 private:
  using MapWeights = Eigen::Array<float, kMostMaps, 1>;
  struct ShadowEdge {
    const Light* light;
    std::span<const Vec3f> outline;
    int luxel;
    float step;                    ///< The greatest weight of any lit luxel here: how much is at stake.
    MapWeights weights;            ///< What the luxel got so far,
    std::optional<Filter> filter;  ///< and through what.
    bool isClear;                  ///< No shadow is near, so it needs no rays.
  };

  [[nodiscard]] MapWeights weightsOf(const LightWeights& weights, int lane) const {
    MapWeights found = MapWeights::Zero();
    for (int map = 0; map < receiver_.maps; ++map) found[map] = weights.maps[map][lane];
    return found;
  }

  void addTo(int index, const Light& light, const Filter& filter, const MapWeights& weights) {
    if (tally_) tally_(light, filter.style, index, weights[0] * filter.tint);
    for (int range = 0; range < scene_.plan.ranges; ++range) {
      std::vector<Rgb>& luxels = lightmaps_[range].luxelsOf(filter.style, receiver_);
      for (int map = 0; map < receiver_.maps; ++map) {
        Rgb& luxel = luxels[map * receiver_.luxelCount() + index];
        luxel = (luxel + weights[map] * filter.tint * light.intensityIn(range)).max(0.0F);
      }
    }
  }

  /// Notes the luxels that have both lit and unlit ones about them, and those within `near` of the light.
  void noteShadowEdges(const Light& light, std::span<const Vec3f> outline, float near) {
    // A wide light is first tried at a different point of its rim from each luxel. Where its shadow is partial,
    // some luxel of any few disagrees with the rest.
    const int reach = light.isWide() ? 2 : 1;
    const int stride = receiver_.width + reach;  // with a border, so that every luxel has all its neighbours
    constexpr float kUnlit = -1;                 // and 0 where nothing is known
    grid_.assign(static_cast<size_t>(stride) * (receiver_.height + 2 * reach) + reach, 0);
    const auto forEachFacing = [&](const auto& visit) {
      for (size_t tile = 0; tile < tiles_.size(); ++tile) {
        forEachBitOfWord(lanes_[tile].facing, [&](int lane) {
          const int luxel = tiles_[tile].luxels[lane];
          visit(tile, lane, &grid_[luxel + luxel / receiver_.width * reach + reach * stride + reach]);
        });
      }
    };
    forEachFacing([&](size_t tile, int lane, float* at) {
      *at = (lanes_[tile].reached >> lane & 1) != 0 ? weights_[tile].maps[0][lane] : kUnlit;
    });
    forEachFacing([&](size_t tile, int lane, const float* at) {
      float least = 0;
      float most = 0;
      for (int t = -reach; t <= reach; ++t) {
        for (int s = -reach; s <= reach; ++s) {
          least = std::min(least, at[t * stride + s]);
          most = std::max(most, at[t * stride + s]);
        }
      }
      const int luxel = tiles_[tile].luxels[lane];
      if (most <= 0 || (least >= 0 && (samples_.positions[luxel] - light.origin).squaredNorm() >= near * near)) return;
      ShadowEdge& edge =
          edges_.emplace_back(ShadowEdge{&light, outline, luxel, most, MapWeights::Zero(), {}, least >= 0});
      if ((lanes_[tile].filtered >> lane & 1) != 0) edge.filter = weights_[tile].filters[lane];
      if (*at > 0 || edge.filter) edge.weights = weightsOf(weights_[tile], lane);
    });
  }

  void soften(ShadowEdge edge, const SampleBlock& footprint) {
    const Light& light = *edge.light;
    const auto points = static_cast<float>(std::popcount(footprint.lanes) * (light.isWide() ? 2 : 1));
    if (points == 0) return;
    if (edge.filter) addTo(edge.luxel, light, *edge.filter, -std::exchange(edge.weights, MapWeights::Zero()));
    const float share = samples_.cleanShare(edge.luxel, light.dirt) / points;
    LightWeights weights;
    MapWeights sums = MapWeights::Zero();
    for (const LightPart part : {LightPart::FirstHalf, LightPart::SecondHalf}) {
      RayPacket untraced;
      const LitLanes lanes = edge.isClear ? LitLanes{0, weighLight(light, footprint, weights, untraced)}
                                          : shine(scene_, light, footprint, weights, part, edge.outline);
      forEachBitOfWord(lanes.reached, [&](int lane) { sums += weightsOf(weights, lane); });
      forEachBitOfWord(lanes.filtered, [&](int lane) {
        addTo(edge.luxel, light, weights.filters[lane], share * weightsOf(weights, lane));
      });
      if (!light.isWide()) break;
    }
    addTo(edge.luxel, light, {Rgb::Ones(), light.style}, share * sums - edge.weights);
  }

  const LitScene& scene_;
  const Receiver& receiver_;
  const LuxelSamples& samples_;
  Softening softening_;
  LightTally tally_;
  std::vector<Tile> tiles_;
  std::vector<LightWeights> weights_;  ///< Per tile, of the light in hand.
  std::vector<LitLanes> lanes_;
  std::vector<float> grid_;
  std::vector<ShadowEdge> edges_;
  Lightmaps lightmaps_;
};

}  // namespace

std::span<const Rgb> Lightmap::find(int style) const {
  const auto found = std::ranges::find(layers, style, &StyleLayer::style);
  return found != layers.end() ? found->luxels : std::span<const Rgb>();
}

std::vector<Rgb>& Lightmap::luxelsOf(int style, const Receiver& receiver) {
  const auto found = std::ranges::find(layers, style, &StyleLayer::style);
  if (found != layers.end()) return found->luxels;
  return layers
      .emplace_back(
          StyleLayer{style, std::vector<Rgb>(static_cast<size_t>(receiver.luxelCount()) * receiver.maps, Rgb::Zero())})
      .luxels;
}

DirectLight::DirectLight(const LitScene& scene, std::span<const Light> lights, LightTree merged, Softening softening)
    : scene_(scene),
      merged_(std::move(merged)),
      softening_(softening),
      seesSky_(BitMatrix::wordsFor(scene.world.visibility.pvs.rows())) {
  for (const Light& light : lights) byBlend_.at(static_cast<size_t>(light.blend)).push_back(&light);
  if (scene.world.visibility.empty()) return;
  // The sun shines from beyond the fog, where the PVS has nothing to say.
  if ((scene.world.leaves.back().flags & World::Leaf::kRadialVis) != 0)
    std::ranges::fill(seesSky_, ~BitMatrix::Word{0});
  for (const int cluster : scene.skyClusters) addBits(seesSky_, scene.world.visibility.pvs[cluster]);

  const std::vector<const Light*>& added = lightsThat(Light::Blend::Add);
  addedTo_ = BitMatrix(scene.world.visibility.pvs.rows(), countOf(added));
  // A word of lights at a time, so that no two threads write to one.
  tbb::parallel_for(0, countOf(added), 64, [&](int first) {
    for (int cluster = 0; cluster < addedTo_.rows(); ++cluster) {
      for (int light = first; light < std::min(first + 64, countOf(added)); ++light) {
        if (reaches(*added[light], cluster)) setBit(addedTo_[cluster], light);
      }
    }
  });
}

std::vector<const Light*> DirectLight::lightsAddedTo(std::span<const int> clusters) const {
  const std::vector<const Light*>& added = lightsThat(Light::Blend::Add);
  if (clusters.empty()) return {};
  if (addedTo_.rows() == 0) return added;
  std::vector<BitMatrix::Word> any(BitMatrix::wordsFor(countOf(added)));
  for (const int cluster : clusters) addBits(any, addedTo_[cluster]);
  std::vector<const Light*> found;
  forEachBit(any, [&](int light) { found.push_back(added[light]); });
  return found;
}

bool DirectLight::sees(int from, int cluster) const {
  // A light that lies on a wall may count as being in it.
  return scene_.world.visibility.empty() || from < 0 || testBit(scene_.world.visibility.pvs[from], cluster);
}

bool DirectLight::reaches(const Light& light, int cluster) const {
  if ((light.shadowChannels & kMainChannel) == 0 || light.size > 0) return true;
  if (light.kind != Light::Kind::Sun) return sees(light.cluster, cluster);
  return scene_.world.visibility.empty() || testBit(seesSky_, cluster);
}

bool DirectLight::mayLight(const Light& light, const Receiver& receiver, std::span<const Vec3f> outline) const {
  return isBright(light, receiver, outline) &&
         (receiver.seesAll ||
          std::ranges::any_of(receiver.clusters, [&](int cluster) { return reaches(light, cluster); }));
}

std::vector<const Light*> DirectLight::lightsInto(const Bounds& box) const {
  std::vector<int> clusters;
  for (const int leaf : scene_.tree.leavesTouching(Wireframe(grown(box, kSampleLift)))) {
    if (const int cluster = scene_.tree.leaves[leaf].cluster; cluster >= 0) clusters.push_back(cluster);
  }
  std::vector<const Light*> found = lightsAddedTo(clusters);
  std::erase_if(found, [&](const Light* light) {
    return light->kind == Light::Kind::Sky || !(weightBound(*light, box) * light->peak() > kFaintest);
  });
  return found;
}

Lightmaps DirectLight::onto(const Receiver& receiver, const LuxelSamples& samples, Light::Blend blend,
                            const LightTally& tally) const {
  FaceLighter lighter(scene_, receiver, samples, softening_, tally);
  const bool isListed = blend == Light::Blend::Add && !receiver.seesAll;
  for (const Light* light : isListed ? lightsAddedTo(receiver.clusters) : lightsThat(blend)) {
    if (mayLight(*light, receiver)) lighter.add(*light);
  }
  if (blend != Light::Blend::Add) return std::move(lighter).finish();
  merged_.forEachSeenFrom(receiver.sampledBounds, [&](const LightTree::Node& node) {
    const auto isSeen = [&](int from) {
      return std::ranges::any_of(receiver.clusters, [&](int cluster) { return sees(from, cluster); });
    };
    if (isBright(node.light, receiver, node.outline) &&
        (receiver.seesAll || std::ranges::any_of(merged_.clustersOf(node), isSeen)))
      lighter.add(node.light, node.outline);
  });
  return std::move(lighter).finish();
}

void DirectLight::raise(const Receiver& receiver, const LuxelSamples& samples, Lightmap& lightmap) const {
  for (const Light* light : lightsThat(Light::Blend::Raise)) {
    if (!mayLight(*light, receiver)) continue;
    FaceLighter lighter(scene_, receiver, samples, softening_);
    lighter.add(*light);
    const Lightmaps own = std::move(lighter).finish();
    for (const StyleLayer& layer : own.front().layers) {
      std::vector<Rgb>& luxels = lightmap.luxelsOf(layer.style, receiver);
      for (size_t i = 0; i < luxels.size(); ++i) luxels[i] = luxels[i].max(layer.luxels[i]);
    }
  }
}

std::map<int, Rgb> DirectLight::around(const Vec3f& point, const Reception& reception) const {
  SampleBlock block;
  block.reception = reception;
  block.reception.isTwoSided = true;
  // It may be within its own model, which must not shadow it.
  block.reception.model = -1;
  for (int axis = 0; axis < 3; ++axis) block.set(axis, point, {Vec3f::Unit(axis), {}, {}, {}});
  const int cluster = scene_.clusterLitFrom(point);
  std::map<int, Rgb> sums;
  LightWeights weights;
  for (const Light* light : lightsThat(Light::Blend::Add)) {
    if (light->kind == Light::Kind::Sky || (light->channels & reception.channels) == 0 ||
        (cluster >= 0 && !reaches(*light, cluster)))
      continue;
    const LitLanes lanes = shine(scene_, *light, block, weights);
    float most = 0;
    forEachBitOfWord(lanes.reached | lanes.filtered, [&](int lane) { most = std::max(most, weights.maps[0][lane]); });
    if (most > 0) sums.try_emplace(light->style, Rgb::Zero()).first->second += most * light->intensity;
  }
  return sums;
}

}  // namespace mapc
