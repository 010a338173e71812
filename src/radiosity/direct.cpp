#include "radiosity/direct.h"

#include <algorithm>

namespace mapc {
namespace {

/// Less than this, summed over a few dozen lights, still does not change a pixel of a black room.
constexpr float kFaintest = 2e-5F;
/// Luxels are traced in square tiles, a packet each.
constexpr int kTileSide = 4;
/// The width, in luxels, of the square over which a shadow's edge is averaged.
constexpr float kSoftness = 1.5F;

struct Tile {
  SampleBlock block;
  std::array<int, kPacketSize> luxels{};
};

/// Packs the sampled luxels into full packets, square by square.
std::vector<Tile> tilesOf(const Receiver& receiver, const LuxelSamples& samples) {
  std::vector<Tile> tiles;
  tiles.reserve(receiver.luxelCount() / kPacketSize + 1);
  std::array<Vec3f, kMostMaps> normals = receiver.mapNormals(receiver.normal);
  int lane = 0;
  for (int top = 0; top < receiver.height; top += kTileSide) {
    for (int column = 0; column < receiver.width; ++column) {
      // Bands run back and forth, so that a packet that spans two stays together.
      const int s = top / kTileSide % 2 == 0 ? column : receiver.width - 1 - column;
      for (int t = top; t < std::min(top + kTileSide, receiver.height); ++t) {
        const int luxel = t * receiver.width + s;
        if (!samples.isSampled(luxel)) continue;
        if (lane == 0) tiles.emplace_back().block.maps = receiver.maps;
        if (receiver.isSmooth()) normals = receiver.mapNormals(receiver.normalAt(samples.positions[luxel]));
        tiles.back().block.set(lane, samples.positions[luxel], normals);
        tiles.back().luxels[lane] = luxel;
        lane = (lane + 1) % kPacketSize;
      }
    }
  }
  return tiles;
}

/// Lights one receiver: first a ray per luxel and light, then a packet for each luxel at a shadow's edge.
class FaceLighter {
 public:
  FaceLighter(const LitScene& scene, const Receiver& receiver, const LuxelSamples& samples)
      : scene_(scene), receiver_(receiver), samples_(samples), tiles_(tilesOf(receiver, samples)), weights_(tiles_.size()),
        lanes_(tiles_.size()) {
    lightmap_.luxelsOf(0, receiver);
  }

  void add(const Light& light) {
    bool anyLit = false;
    bool anyShadowed = false;
    for (size_t i = 0; i < tiles_.size(); ++i) {
      lanes_[i] = shine(scene_, light, tiles_[i].block, weights_[i]);
      anyLit |= lanes_[i].reached != 0;
      anyShadowed |= lanes_[i].reached != lanes_[i].facing;
    }
    if (!anyLit) return;
    std::vector<Rgb>& luxels = lightmap_.luxelsOf(light.style, receiver_);
    for (size_t i = 0; i < tiles_.size(); ++i) {
      for (int map = 0; map < receiver_.maps; ++map) {
        Rgb* const plane = &luxels[static_cast<size_t>(map) * receiver_.luxelCount()];
        forEachBitOfWord(lanes_[i].reached, [&](int lane) { plane[tiles_[i].luxels[lane]] += weights_[i].maps[map][lane] * light.intensity; });
      }
    }
    if (anyShadowed) noteShadowEdges(light);
  }

  Lightmap finish(float softenAbove) && {
    std::erase_if(edges_, [&](const ShadowEdge& edge) {
      const float total = lightmap_.luxelsOf(edge.light->style, receiver_)[edge.luxel].maxCoeff();
      return edge.weights[0] * edge.light->intensity.maxCoeff() <= softenAbove * total + 10 * kFaintest;
    });
    std::ranges::stable_sort(edges_, {}, &ShadowEdge::luxel);
    SampleBlock footprint;
    for (size_t i = 0; i < edges_.size(); ++i) {
      if (i == 0 || edges_[i].luxel != edges_[i - 1].luxel) spreadOver(edges_[i].luxel, footprint);
      soften(edges_[i], footprint);
    }
    return std::move(lightmap_);
  }

 private:
  struct ShadowEdge {
    const Light* light;
    int luxel;
    bool wasLit;
    std::array<float, kMostMaps> weights;
  };

  void noteShadowEdges(const Light& light) {
    constexpr uint8_t kLit = 1;
    constexpr uint8_t kShadowed = 2;
    // With a border, so that every luxel has four neighbours.
    const int stride = receiver_.width + 1;
    states_.assign(static_cast<size_t>(stride) * (receiver_.height + 2), 0);
    const auto placeOf = [&](int luxel) { return luxel + luxel / receiver_.width + stride; };
    for (size_t i = 0; i < tiles_.size(); ++i) {
      forEachBitOfWord(lanes_[i].facing, [&](int lane) {
        states_[placeOf(tiles_[i].luxels[lane])] = (lanes_[i].reached >> lane & 1) != 0 ? kLit : kShadowed;
      });
    }
    for (size_t i = 0; i < tiles_.size(); ++i) {
      forEachBitOfWord(lanes_[i].facing, [&](int lane) {
        const int luxel = tiles_[i].luxels[lane];
        const int at = placeOf(luxel);
        if ((states_[at] | states_[at - 1] | states_[at + 1] | states_[at - stride] | states_[at + stride]) != (kLit | kShadowed)) return;
        ShadowEdge& edge = edges_.emplace_back(ShadowEdge{&light, luxel, states_[at] == kLit, {}});
        for (int map = 0; map < receiver_.maps; ++map) edge.weights[map] = weights_[i].maps[map][lane];
      });
    }
  }

  /// A packet of points round a luxel's sample, less those that a wall parts from it.
  void spreadOver(int luxel, SampleBlock& block) const {
    const Vec3f& middle = samples_.positions[luxel];
    const Vec3f normal = receiver_.normalAt(middle);
    RayPacket ways;
    for (int lane = 0; lane < kPacketSize; ++lane) {
      // No two share a row or a column, so an edge along the grid gets all 16 steps.
      const float s = (static_cast<float>(lane) + 0.5F) / kPacketSize - 0.5F;
      const float t = (static_cast<float>((lane * 7 + 3) % kPacketSize) + 0.5F) / kPacketSize - 0.5F;
      const Vec3f way = kSoftness * (s * receiver_.stepS + t * receiver_.stepT);
      block.set(lane, middle + way, {normal, normal, normal, normal});
      ways.set(lane, middle, way, 1.01F);
    }
    if (samples_.isObstructed || samples_.kinds[luxel] != LuxelSamples::Kind::Inner) block.lanes = scene_.rays.unblocked(ways, block.lanes);
  }

  void soften(const ShadowEdge& edge, const SampleBlock& footprint) {
    LightWeights unused;
    const LitLanes lanes = shine(scene_, *edge.light, footprint, unused);
    if (lanes.facing == 0) return;
    const float share = static_cast<float>(std::popcount(lanes.reached)) / static_cast<float>(std::popcount(lanes.facing));
    std::vector<Rgb>& luxels = lightmap_.luxelsOf(edge.light->style, receiver_);
    for (int map = 0; map < receiver_.maps; ++map) {
      luxels[map * receiver_.luxelCount() + edge.luxel] += (share - (edge.wasLit ? 1.0F : 0.0F)) * edge.weights[map] * edge.light->intensity;
    }
  }

  const LitScene& scene_;
  const Receiver& receiver_;
  const LuxelSamples& samples_;
  std::vector<Tile> tiles_;
  std::vector<LightWeights> weights_;  ///< Per tile, of the light in hand.
  std::vector<LitLanes> lanes_;
  std::vector<uint8_t> states_;
  std::vector<ShadowEdge> edges_;
  Lightmap lightmap_;
};

}  // namespace

std::vector<Rgb>& Lightmap::luxelsOf(int style, const Receiver& receiver) {
  const auto found = std::ranges::find(layers, style, &StyleLayer::style);
  if (found != layers.end()) return found->luxels;
  return layers.emplace_back(StyleLayer{style, std::vector<Rgb>(static_cast<size_t>(receiver.luxelCount()) * receiver.maps, Rgb::Zero())}).luxels;
}

LitLanes shine(const LitScene& scene, const Light& light, const SampleBlock& block, LightWeights& weights) {
  RayPacket rays;
  const LaneMask facing = weighLight(light, block, weights, rays);
  if (facing == 0) return {0, 0};
  if (light.kind != Light::Kind::Sun) return {facing, scene.rays.unblocked(rays, facing)};
  // What lies beyond the sky casts no shadow, so it is the first hit that counts.
  scene.rays.intersect(rays, facing);
  LaneMask reached = 0;
  forEachBitOfWord(facing, [&](int lane) { reached |= static_cast<LaneMask>(scene.tagHit(rays, lane) == LitScene::kSky) << lane; });
  return {facing, reached};
}

DirectLight::DirectLight(const LitScene& scene, std::span<const Light> lights, float softenAbove)
    : scene_(scene), lights_(lights), softenAbove_(softenAbove), seesSky_(BitMatrix::wordsFor(scene.world.visibility.pvs.rows())) {
  if (scene.world.visibility.empty()) return;
  for (const int cluster : scene.skyClusters) addBits(seesSky_, scene.world.visibility.pvs[cluster]);
}

bool DirectLight::reaches(int light, int cluster) const {
  const Visibility& visibility = scene_.world.visibility;
  if (visibility.empty()) return true;
  if (lights_[light].kind == Light::Kind::Sun) return testBit(seesSky_, cluster);
  // A light that lies on a wall may count as being in it.
  return lights_[light].cluster < 0 || testBit(visibility.pvs[lights_[light].cluster], cluster);
}

bool DirectLight::mayLight(int index, const Receiver& receiver, const Bounds& sampled) const {
  const Light& light = lights_[index];
  if (light.kind == Light::Kind::Sky) return false;
  const Vec3f toLight = light.kind == Light::Kind::Sun ? Vec3f(-light.direction) : Vec3f(light.origin - receiver.corner);
  if (!receiver.isSmooth() && toLight.dot(receiver.normal) <= 0) return false;
  return std::ranges::any_of(receiver.clusters, [&](int cluster) { return reaches(index, cluster); }) &&
         weightBound(light, sampled) * light.intensity.maxCoeff() > kFaintest;
}

Lightmap DirectLight::onto(const Receiver& receiver, const LuxelSamples& samples) const {
  const Bounds sampled = grown(receiver.bounds, receiver.luxelSize() + kSampleLift);
  FaceLighter lighter(scene_, receiver, samples);
  for (int light = 0; light < countOf(lights_); ++light) {
    if (mayLight(light, receiver, sampled)) lighter.add(lights_[light]);
  }
  return std::move(lighter).finish(softenAbove_);
}

}  // namespace mapc
