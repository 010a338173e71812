#include "radiosity/direct.h"

#include <algorithm>
#include <numbers>

namespace mapc {
namespace {

/// Less than this, summed over a few dozen lights, still does not change a pixel of a black room.
constexpr float kFaintest = 2e-5F;
/// Luxels are traced in square tiles, a packet each.
constexpr int kTileSide = 4;
/// The width, in luxels, of the square over which a luxel is averaged where its light changes sharply.
constexpr float kSoftness = 1.5F;
/// Within this many luxels of a light, its falloff is too steep for one sample.
constexpr float kNearLight = 3;

/// A Fibonacci lattice in a unit square about the origin, which gives an edge at any angle its full range of steps.
Vec2f footprintPoint(int lane) {
  const float turns = 0.2F + static_cast<float>(lane) * (std::numbers::phi_v<float> - 1);
  return {(static_cast<float>(lane) + 0.5F) / kPacketSize - 0.5F,
          turns - static_cast<float>(static_cast<int>(turns)) - 0.5F};
}

/// Aims each lane of a packet of rays to the sun at its own point of the sun's disc.
void spreadOverSun(const Light& sun, SunPart part, RayPacket& rays) {
  using Lanes = Eigen::Array<float, kPacketSize, 1>;
  static const auto kPoints = [] {
    std::array<std::array<Lanes, 2>, 3> points;
    for (int i = 0; i < 3 * kPacketSize; ++i) {
      const auto [set, lane] = std::div(i, kPacketSize);
      // The halves make a spiral that thickens toward the rim, as Source's sun does. Next lanes are far apart.
      const double height = set == 0 ? 0 : (2 * lane + set - 0.5) / (2 * kPacketSize);
      const double angle =
          2 * std::numbers::pi * (set == 0 ? 7.0 * lane / kPacketSize : std::numbers::phi * (2 * lane + set));
      points[set][0][lane] = static_cast<float>(std::sqrt(1 - height * height) * std::cos(angle));
      points[set][1][lane] = static_cast<float>(std::sqrt(1 - height * height) * std::sin(angle));
    }
    return points;
  }();
  const auto& [xs, ys] = kPoints.at(static_cast<size_t>(part));
  const Vec3f u = sun.spread * sun.direction.unitOrthogonal();
  const Vec3f v = sun.direction.cross(u);
  for (int axis = 0; axis < 3; ++axis) Lanes::Map(rays.direction[axis].data()) += u[axis] * xs + v[axis] * ys;
}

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
        if (receiver.isSmooth()) normals = receiver.mapNormals(receiver.normalAt(luxel));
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
      : scene_(scene),
        receiver_(receiver),
        samples_(samples),
        tiles_(tilesOf(receiver, samples)),
        weights_(tiles_.size()),
        lanes_(tiles_.size()) {
    lightmap_.luxelsOf(0, receiver);
  }

  void add(const Light& light) {
    bool anyLit = false;
    bool anyShadowed = false;
    for (size_t i = 0; i < tiles_.size(); ++i) {
      lanes_[i] = shine(scene_, light, tiles_[i].block, weights_[i]);
      anyLit |= lanes_[i].reached != 0;
      // The edge of a spot's cone may be as sharp as a shadow's.
      if (light.kind == Light::Kind::Spot) lanes_[i].facing = tiles_[i].block.lanes;
      anyShadowed |= lanes_[i].reached != lanes_[i].facing;
    }
    if (!anyLit) return;
    std::vector<Rgb>& luxels = lightmap_.luxelsOf(light.style, receiver_);
    for (size_t i = 0; i < tiles_.size(); ++i) {
      for (int map = 0; map < receiver_.maps; ++map) {
        Rgb* const plane = &luxels[static_cast<size_t>(map) * receiver_.luxelCount()];
        forEachBitOfWord(lanes_[i].reached, [&](int lane) {
          plane[tiles_[i].luxels[lane]] += weights_[i].maps[map][lane] * light.intensity;
        });
      }
    }
    const float near = light.kind == Light::Kind::Sun ? 0 : kNearLight * receiver_.luxelSize();
    if (anyShadowed || receiver_.bounds.exteriorDistance(light.origin.cast<double>()) < near)
      noteShadowEdges(light, near);
  }

  Lightmap finish(float softenAbove) && {
    std::erase_if(edges_, [&](const ShadowEdge& edge) {
      const float total = lightmap_.luxelsOf(edge.light->style, receiver_)[edge.luxel].maxCoeff();
      return edge.step * edge.light->intensity.maxCoeff() <= softenAbove * total + 10 * kFaintest;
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
    float step;                            ///< The greatest weight of any lit luxel here: how much is at stake.
    std::array<float, kMostMaps> weights;  ///< What the luxel got so far.
  };

  /// Notes the luxels that have both lit and unlit ones about them, and those within `near` of the light.
  void noteShadowEdges(const Light& light, float near) {
    // A wide sun is first tried at a different point of its rim from each luxel. Where its shadow is partial,
    // some luxel of any few disagrees with the rest.
    const int reach = light.spread > 0 ? 2 : 1;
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
      ShadowEdge& edge = edges_.emplace_back(ShadowEdge{&light, luxel, most, {}});
      if (*at > 0) {
        for (int map = 0; map < receiver_.maps; ++map) edge.weights[map] = weights_[tile].maps[map][lane];
      }
    });
  }

  /// A packet of points round a luxel's sample, less those that are off the surface or that a wall parts from it.
  void spreadOver(int luxel, SampleBlock& block) const {
    const Vec3f& middle = samples_.positions[luxel];
    const Vec2f inLuxels = receiver_.luxelsOfSample(middle);
    const bool isInner = samples_.kinds[luxel] == LuxelKind::Inner;
    const std::array<Vec3f, kMostMaps> normals = receiver_.mapNormals(receiver_.normalAt(luxel));
    block.maps = receiver_.maps;
    block.lanes = 0;
    RayPacket ways;
    for (int lane = 0; lane < kPacketSize; ++lane) {
      const Vec2f offset = kSoftness * footprintPoint(lane);
      if (!isInner && !samples_.surface.holds(inLuxels + offset)) continue;
      const Vec3f way = offset.x() * receiver_.stepS + offset.y() * receiver_.stepT;
      block.set(lane, middle + way, normals);
      ways.set(lane, middle, way, 1.01F);
    }
    if (samples_.isObstructed() || !isInner) block.lanes = scene_.rays.unblocked(ways, block.lanes);
  }

  void soften(const ShadowEdge& edge, const SampleBlock& footprint) {
    LightWeights weights;
    std::array<float, kMostMaps> sums{};
    int points = 0;
    for (const SunPart part : {SunPart::FirstHalf, SunPart::SecondHalf}) {
      points += std::popcount(footprint.lanes);
      forEachBitOfWord(shine(scene_, *edge.light, footprint, weights, part).reached, [&](int lane) {
        for (int map = 0; map < receiver_.maps; ++map) sums[map] += weights.maps[map][lane];
      });
      if (edge.light->spread == 0) break;
    }
    std::vector<Rgb>& luxels = lightmap_.luxelsOf(edge.light->style, receiver_);
    for (int map = 0; map < receiver_.maps && points > 0; ++map) {
      Rgb& luxel = luxels[map * receiver_.luxelCount() + edge.luxel];
      luxel += (sums[map] / static_cast<float>(points) - edge.weights[map]) * edge.light->intensity;
      luxel = luxel.max(0.0F);
    }
  }

  const LitScene& scene_;
  const Receiver& receiver_;
  const LuxelSamples& samples_;
  std::vector<Tile> tiles_;
  std::vector<LightWeights> weights_;  ///< Per tile, of the light in hand.
  std::vector<LitLanes> lanes_;
  std::vector<float> grid_;
  std::vector<ShadowEdge> edges_;
  Lightmap lightmap_;
};

}  // namespace

std::vector<Rgb>& Lightmap::luxelsOf(int style, const Receiver& receiver) {
  const auto found = std::ranges::find(layers, style, &StyleLayer::style);
  if (found != layers.end()) return found->luxels;
  return layers
      .emplace_back(
          StyleLayer{style, std::vector<Rgb>(static_cast<size_t>(receiver.luxelCount()) * receiver.maps, Rgb::Zero())})
      .luxels;
}

LitLanes shine(const LitScene& scene, const Light& light, const SampleBlock& block, LightWeights& weights,
               SunPart part) {
  RayPacket rays;
  const LaneMask facing = weighLight(light, block, weights, rays);
  if (facing == 0) return {0, 0};
  if (light.kind != Light::Kind::Sun) return {facing, scene.rays.unblocked(rays, facing, RaySpread::Together)};
  if (light.spread > 0) spreadOverSun(light, part, rays);
  // What lies beyond the sky casts no shadow, so it is the first hit that counts.
  scene.rays.intersect(rays, facing);
  LaneMask reached = 0;
  forEachBitOfWord(
      facing, [&](int lane) { reached |= static_cast<LaneMask>(scene.tagHit(rays, lane) == LitScene::kSky) << lane; });
  return {facing, reached};
}

DirectLight::DirectLight(const LitScene& scene, std::span<const Light> lights, float softenAbove)
    : scene_(scene),
      lights_(lights),
      softenAbove_(softenAbove),
      seesSky_(BitMatrix::wordsFor(scene.world.visibility.pvs.rows())) {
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
  const Vec3f toLight =
      light.kind == Light::Kind::Sun ? Vec3f(-light.direction) : Vec3f(light.origin - receiver.corner);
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
