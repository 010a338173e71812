// Path tracing with next-event estimation (Kajiya, 1986), a packet of paths at a time. Work is saved only by Russian
// roulette, which makes up for what it skips.

#include "radiosity/path_tracer.h"

#include <numbers>
#include <random>

#include "radiosity/final_gather.h"
#include "radiosity/footprint.h"
#include "radiosity/surface_lights.h"
#include "support/hash.h"
#include "world/share_out.h"

namespace mapc {
namespace {

constexpr int kDirectPackets = 16;
constexpr int kLeastPackets = 16;
constexpr int kMostPackets = 512;
/// A luxel is done when its standard error is under this on the screen, where 1 is white.
constexpr float kNoise = 0.002F;
/// A light that could give less than this, at the luxel and farther on, is traced only by chance.
constexpr float kWeakAtLuxel = 0.001F;
constexpr float kWeakOnPath = 0.01F;
/// Paths go on only by chance where they carry less than this in the mean.
constexpr float kFaintPath = 0.1F;
/// At each point of a path about this many lights are looked at.
constexpr int kLightsOnPath = 64;
constexpr float kLift = 0.25F;

class PathTracer {
 public:
  PathTracer(const LitScene& scene, const DirectLight& direct);

  /// Each holds only these luxels, by map.
  [[nodiscard]] std::vector<StyleLayer> layersOf(const Receiver& receiver, const LuxelSamples& samples, int range,
                                                 Range luxels) const;

 private:
  class Luxel;

  const LitScene& scene_;
  const DirectLight& direct_;
  std::vector<GlowPiece> lights_;
  std::vector<Light> skies_;
};

class PathTracer::Luxel {
 public:
  Luxel(const PathTracer& tracer, const Receiver& receiver, const LuxelSamples& samples, int luxel, int range,
        Lightmap& lightmap)
      : tracer_(tracer),
        scene_(tracer.scene_),
        receiver_(receiver),
        samples_(samples),
        luxel_(luxel),
        range_(range),
        lightmap_(lightmap),
        random_(scramble(static_cast<uint64_t>(receiver.face) << 32 | static_cast<uint32_t>(luxel))) {}

  /// The mean over the luxel's square, since shadows are sharper than a lightmap can show.
  void addDirect(std::span<const GlowPiece* const> lights) {
    for (int packet = 0; packet < kDirectPackets; ++packet) {
      const SampleBlock block = start();
      for (const GlowPiece* source : lights) {
        const float clean = samples_.cleanShare(luxel_, source->light.dirt);
        shineByChance(*source, block, kWeakAtLuxel,
                      [&](int lane, int style, const LightWeights& weights, const Rgb& light) {
                        for (int map = 0; map < receiver_.maps; ++map)
                          sumOf(style)[map] += clean * weights.maps[map][lane] * light;
                      });
      }
    }
    store();
  }

  /// At the luxel's own sample. Returns how many packets the noise called for.
  int addIndirect(int least) {
    const float direct = lightmap_.luxelsOf(0, receiver_)[luxel_].mean();
    const Vec2f shift(next(), next());
    SampleBlock block;
    block.maps = receiver_.maps;
    for (int lane = 0; lane < kPacketSize; ++lane) setToSample(block, lane);
    float sum = 0;
    float squares = 0;
    float needed = 0;
    for (int packets = 1; packets <= kMostPackets; ++packets) {
      const float found = followPaths(block, shift, packets);
      points_ += kPacketSize;
      sum += found;
      squares += found * found;
      const auto count = static_cast<float>(packets);
      const float variance = std::max(squares / count - sum * sum / (count * count), 0.0F);
      // The screen shows about the square root of the light.
      needed = variance / (4 * kNoise * kNoise * (direct + sum / count) + 1e-20F);
      if (packets >= least && count >= needed) break;
    }
    store();
    return static_cast<int>(std::fmin(needed, static_cast<float>(kMostPackets)));
  }

 private:
  using Maps = std::array<Rgb, kMostMaps>;

  /// What is left of a path, which started at the luxel.
  struct Path {
    Eigen::Array4f maps;  ///< What its first direction counts for in each.
    Rgb carried = Rgb::Ones();
    int style = 0;  ///< Where not 0, it has met a surface that reflects steady light in this style.
  };

  float next() { return static_cast<float>(random_() >> 40) * 0x1p-24F; }

  /// Evenly over the hemisphere round +z.
  Vec3f anyUpward() { return around(next(), next()); }

  static Vec3f around(float height, float turn) {
    const float radius = std::sqrt(1 - height * height);
    const float angle = 2 * std::numbers::pi_v<float> * turn;
    return {radius * std::cos(angle), radius * std::sin(angle), height};
  }

  static Vec3f turnedTo(const Vec3f& normal, const Vec3f& local) {
    const Vec3f x = normal.unitOrthogonal();
    return local.x() * x + local.y() * normal.cross(x) + local.z() * normal;
  }

  Maps& sumOf(int style) {
    return sums_.try_emplace(style, Maps{Rgb::Zero(), Rgb::Zero(), Rgb::Zero(), Rgb::Zero()}).first->second;
  }

  void store() {
    for (const auto& [style, maps] : std::exchange(sums_, {})) {
      std::vector<Rgb>& luxels = lightmap_.luxelsOf(style, receiver_);
      for (int map = 0; map < receiver_.maps; ++map)
        luxels[map * receiver_.luxelCount() + luxel_] += maps[map] / points_;
    }
    points_ = 0;
  }

  void setToSample(SampleBlock& block, int lane) const {
    block.set(lane, samples_.positions[luxel_], receiver_.mapNormals(receiver_.normalAt(luxel_)));
  }

  /// Some more points of the luxel's square.
  SampleBlock start() {
    SampleBlock block;
    spreadOver(scene_, receiver_, samples_, luxel_, block, {next(), next()});
    if (block.lanes == 0) setToSample(block, 0);
    points_ += static_cast<float>(std::popcount(block.lanes));
    return block;
  }

  /// A wide light is a random point of it.
  const Light& pointOf(const Light& light) {
    if (!light.isWide()) return light;  // NOLINT(bugprone-return-const-ref-from-parameter): it is the scene's
    point_ = light;
    point_.spread = point_.size = 0;
    if (light.kind == Light::Kind::Sun) {
      const Vec3f onDome = anyUpward();
      point_.direction =
          turnedTo(light.direction, {light.spread * onDome.x(), light.spread * onDome.y(), 1}).normalized();
      return point_;
    }
    RayPacket spoke;
    spoke.set(0, light.origin, around(2 * next() - 1, next()), light.size + kWallClearance);
    scene_.rays.intersect(spoke, 1);
    point_.origin += std::max(spoke.far[0] - kWallClearance, 0.0F) * spoke.directionOf(0);
    return point_;
  }

  /// Calls `take(lane, style, weights, intensity)` for each lane that the light reaches.
  template <class Take>
  void shineByChance(const GlowPiece& source, const SampleBlock& block, float weak, const Take& take) {
    const Light& light = pointOf(source.light);
    LightWeights weights;
    RayPacket unused;
    float most = 0;
    forEachBitOfWord(weighLight(light, block, weights, unused),
                     [&](int lane) { most = std::max(most, weights.maps[0][lane]); });
    // Close to a glowing face, even what its middle does not face gets light.
    const bool isClose = (unused.originOf(std::countr_zero(block.lanes)) - light.origin).squaredNorm() < 4 * light.area;
    const float chance = isClose ? 1 : std::min(most * light.peak() / weak, 1.0F);
    if (next() >= chance) return;
    const LitLanes lanes = shine(scene_, light, block, weights, LightPart::Rim, source.outline);
    const Rgb intensity = light.intensityIn(range_) / chance;
    forEachBitOfWord(lanes.reached, [&](int lane) { take(lane, light.style, weights, intensity); });
    forEachBitOfWord(lanes.filtered, [&](int lane) {
      take(lane, weights.filters[lane].style, weights, intensity * weights.filters[lane].tint);
    });
  }

  /// Returns the mean brightness that the paths found.
  float followPaths(SampleBlock block, const Vec2f& shift, int packet) {
    std::array<Path, kPacketSize> paths;
    RayPacket rays = firstRays(block, shift, packet, paths);
    float found = 0;

    const auto take = [&](int lane, int style, const Rgb& light, bool isBounced, bool isSky) {
      const Path& path = paths[lane];
      if (isBounced && style != 0 && (!scene_.plan.stylesBounce || (path.style != 0 && path.style != style))) return;
      found += path.maps[0] * (path.carried * light).mean() / kPacketSize;
      // An open sky lights every map alike.
      const float tilted = isSky && !isBounced ? 1 / kTiltedShare : 1;
      Maps& sums = sumOf(std::max(style, path.style));
      for (int map = 0; map < receiver_.maps; ++map)
        sums[map] += (map > 0 ? tilted : 1) * path.maps[map] * path.carried * light;
    };

    LaneMask alive = block.lanes;
    for (int bounce = 0; alive != 0; ++bounce) {
      rays.far.fill(std::numeric_limits<float>::infinity());
      scene_.lookOut(rays, alive, -1, RaySpread::Apart);
      block.lanes = 0;
      block.maps = 1;
      block.spread = RaySpread::Apart;
      forEachBitOfWord(alive, [&](int lane) {
        if (LitScene::isSky(scene_.tagHit(rays, lane))) {
          for (const Light& sky : tracer_.skies_) take(lane, sky.style, sky.intensityIn(range_), bounce > 0, true);
        } else if (bounce != scene_.plan.bounces) {
          reflect(rays, lane, paths[lane], block);
        }
      });
      if (block.lanes == 0) break;

      const int stride = countOf(tracer_.lights_) / kLightsOnPath + 1;
      for (auto i = static_cast<int>(random_() % stride); i < countOf(tracer_.lights_); i += stride) {
        shineByChance(tracer_.lights_[i], block, kWeakOnPath,
                      [&](int lane, int style, const LightWeights& weights, const Rgb& light) {
                        take(lane, style, static_cast<float>(stride) * weights.maps[0][lane] * light, true, false);
                      });
      }

      float carried = 0;
      forEachBitOfWord(block.lanes, [&](int lane) { carried += paths[lane].carried.maxCoeff() / kPacketSize; });
      const float chance = std::min(carried / kFaintPath, 1.0F);
      alive = next() < chance ? block.lanes : 0;
      forEachBitOfWord(alive, [&](int lane) {
        paths[lane].carried /= chance;
        const Vec3f way = turnedTo(block.normalOf(lane), around(std::sqrt(next()), next()));
        rays.set(lane, block.positionOf(lane), way, 0);
      });
    }
    return found;
  }

  /// The first directions follow the R2 sequence, which leaves fewer gaps than chance does.
  [[nodiscard]] RayPacket firstRays(const SampleBlock& block, const Vec2f& shift, int packet,
                                    std::span<Path> paths) const {
    RayPacket rays{};
    forEachBitOfWord(block.lanes, [&](int lane) {
      Eigen::Array2d at =
          shift.cast<double>().array() + (packet * kPacketSize + lane) * Eigen::Array2d(0.7548776662, 0.5698402910);
      at -= at.floor();
      // A tilted map takes light from low down, where rays that are spread by the cosine are few.
      const bool isEven = receiver_.maps > 1;
      const Vec3f local = around(static_cast<float>(isEven ? at[0] : std::sqrt(at[0])), static_cast<float>(at[1]));
      const Vec3f way = turnedTo(block.normalOf(lane), local);
      rays.set(lane, block.positionOf(lane), way, 0);
      for (int map = 0; map < receiver_.maps; ++map)
        paths[lane].maps[map] = isEven ? 2 * std::max(way.dot(block.normalOf(lane, map)), 0.0F) : 1;
    });
    return rays;
  }

  /// Puts the point that a ray hit into the block, unless the path ends there.
  void reflect(const RayPacket& rays, int lane, Path& path, SampleBlock& block) const {
    const int tag = scene_.tagHit(rays, lane);
    if (tag < 0 && !scene_.props.owns(rays.triangle[lane])) return;
    if (!rays.hitFront(lane)) return;
    const Vec3f point = rays.hitPoint(lane);
    if (tag >= 0) {
      const Receiver& hit = scene_.receivers[tag];
      path.carried *= hit.reflectivityAt(scene_.world, scene_.plan, point, 0);
      if (path.style == 0) path.style = hit.rules->bounceStyle;
    } else {
      path.carried *= scene_.props.reflectivityOf(rays.triangle[lane]);
    }
    const Vec3f normal = rays.hitNormalOf(lane).normalized();
    if ((path.carried > 0).any()) block.set(lane, point + kLift * normal, {normal, {}, {}, {}});
  }

  const PathTracer& tracer_;
  const LitScene& scene_;
  const Receiver& receiver_;
  const LuxelSamples& samples_;
  int luxel_;
  int range_;
  Lightmap& lightmap_;
  std::mt19937_64 random_;
  Light point_;
  std::map<int, Maps> sums_;
  float points_ = 0;  ///< That the sums are over.
};

PathTracer::PathTracer(const LitScene& scene, const DirectLight& direct)
    : scene_(scene), direct_(direct), lights_(surfaceLights(scene)) {
  std::erase_if(lights_, [&](const GlowPiece& piece) { return scene.isBuried(piece.light.origin); });
  for (const Light& light : scene.plan.lights) {
    if (light.blend == Light::Blend::Add)
      light.kind == Light::Kind::Sky ? skies_.push_back(light) : lights_.push_back({light, {}});
  }
  for (GlowPiece& source : lights_) source.light.cluster = scene.clusterLitFrom(source.light.origin);
}

std::vector<StyleLayer> PathTracer::layersOf(const Receiver& receiver, const LuxelSamples& samples, int range,
                                             Range luxels) const {
  std::vector<const GlowPiece*> lights;
  for (const GlowPiece& source : lights_) {
    if (source.light.isWide() || direct_.mayLight(source.light, receiver, source.outline)) lights.push_back(&source);
  }
  Lightmap lightmap;
  lightmap.luxelsOf(0, receiver);
  // Paths that have all missed a small bright spot seem to have no noise, so a luxel also heeds those before it.
  int least = 4 * kLeastPackets;
  for (int index = luxels.first; index < luxels.end(); ++index) {
    if (!samples.isSampled(index)) continue;
    Luxel luxel(*this, receiver, samples, index, range, lightmap);
    luxel.addDirect(lights);
    if (!scene_.plan.faceLamps) least = std::max({kLeastPackets, least * 3 / 4, luxel.addIndirect(least)});
  }
  for (StyleLayer& layer : lightmap.layers) {
    const std::vector<Rgb> whole = std::exchange(layer.luxels, {});
    for (int map = 0; map < receiver.maps; ++map) {
      const std::span part = Range{map * receiver.luxelCount() + luxels.first, luxels.count}.of(whole);
      layer.luxels.insert(layer.luxels.end(), part.begin(), part.end());
    }
  }
  return std::move(lightmap.layers);
}

}  // namespace

void tracePaths(const LitScene& scene, const DirectLight& direct, std::span<const LuxelSamples> samples,
                std::span<Lightmaps> lightmaps, Runner& runner) {
  // A large face takes minutes, which is too much for a stopped build to lose, or for a farm to wait for.
  constexpr int kLuxelsAtOnce = 128;
  struct Piece {
    int receiver;
    int range;
    Range luxels;
  };
  std::vector<Piece> pieces;
  for (int i = 0; i < countOf(lightmaps); ++i) {
    const int count = scene.receivers[i].luxelCount();
    for (int range = 0; range < scene.plan.ranges; ++range) {
      lightmaps[i][range] = {};
      for (int first = 0; first < count; first += kLuxelsAtOnce)
        pieces.push_back({i, range, {first, std::min(kLuxelsAtOnce, count - first)}});
    }
  }

  const PathTracer tracer(scene, direct);
  std::vector<std::vector<StyleLayer>> traced(pieces.size());
  const auto trace = [&](int i) {
    const Piece& piece = pieces[i];
    return tracer.layersOf(scene.receivers[piece.receiver], samples[piece.receiver], piece.range, piece.luxels);
  };
  shareOut(runner, "paths", countOf(pieces), trace, into(traced));

  for (size_t i = 0; i < pieces.size(); ++i) {
    const auto [index, range, luxels] = pieces[i];
    const Receiver& receiver = scene.receivers[index];
    for (const StyleLayer& layer : traced[i]) {
      std::vector<Rgb>& whole = lightmaps[index][range].luxelsOf(layer.style, receiver);
      for (int map = 0; map < receiver.maps; ++map)
        std::ranges::copy(Range{map * luxels.count, luxels.count}.of(layer.luxels),
                          &whole[map * receiver.luxelCount() + luxels.first]);
    }
  }
}

}  // namespace mapc
