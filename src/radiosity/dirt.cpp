#include "radiosity/dirt.h"

#include "radiosity/tiles.h"

namespace mapc {
namespace {

constexpr int kRings = 3;
constexpr int kRaysPerRing = 8;

/// Rings that are evenly spaced in angle, each turned a little from the last.
std::vector<Vec3f> feelers(float widest) {
  std::vector<Vec3f> directions;
  for (int ring = 0; ring < kRings; ++ring) {
    const double tilt = widest * (ring + 0.5) / kRings;
    for (int ray = 0; ray < kRaysPerRing; ++ray) {
      const double turn = 2 * std::numbers::pi * (ray + (ring + 0.5) / kRings) / kRaysPerRing;
      directions.emplace_back(
          Vec3(std::sin(tilt) * std::cos(turn), std::sin(tilt) * std::sin(turn), std::cos(tilt)).cast<float>());
    }
  }
  return directions;
}

}  // namespace

std::vector<float> occlusionOf(const LitScene& scene, const Receiver& receiver, const LuxelSamples& samples) {
  const Dirt& dirt = scene.plan.dirt;
  if (dirt.depth == 0 || !receiver.rules->takesDirt) return {};
  using Lanes = Eigen::Array<float, kPacketSize, 1>;
  const std::vector<Vec3f> directions = feelers(dirt.angle);
  // Faces on one plane feel the same ways, so no seam shows between them.
  const Vec3f reference = receiver.normal.unitOrthogonal();
  std::vector<Rgb> taken(receiver.luxelCount(), Rgb::Zero());
  for (const Tile& tile : tilesOf(receiver, samples)) {
    std::array<std::array<Lanes, 3>, 3> frames;
    for (int lane = 0; lane < kPacketSize; ++lane) {
      const auto& [x, y, z] = tile.block.normals[0];
      const Vec3f normal(x[lane], y[lane], z[lane]);
      const Vec3f across = normal.cross(reference).normalized();
      const Vec3f along = across.cross(normal);
      for (int axis = 0; axis < 3; ++axis) {
        frames[axis][0][lane] = along[axis];
        frames[axis][1][lane] = across[axis];
        frames[axis][2][lane] = normal[axis];
      }
    }
    RayPacket rays{};
    rays.origin = tile.block.position;
    std::array<float, kPacketSize> sums{};
    for (const Vec3f& local : directions) {
      for (int axis = 0; axis < 3; ++axis) {
        Lanes::Map(rays.direction[axis].data()) =
            frames[axis][0] * local.x() + frames[axis][1] * local.y() + frames[axis][2] * local.z();
      }
      rays.far.fill(dirt.depth);
      scene.look(rays, tile.block.lanes);
      forEachBitOfWord(tile.block.lanes, [&](int lane) {
        if (rays.triangle[lane] != -1 && !LitScene::isSky(scene.tagHit(rays, lane)))
          sums[lane] += dirt.depth - rays.far[lane];
      });
    }
    forEachBitOfWord(tile.block.lanes, [&](int lane) {
      taken[tile.luxels[lane]].setConstant(sums[lane] / (dirt.depth * kRings * kRaysPerRing));
    });
  }
  fillUnsampled(receiver, samples, taken);
  std::vector<float> occlusion;
  occlusion.reserve(taken.size());
  for (const Rgb& luxel : taken) occlusion.push_back(luxel[0]);
  return occlusion;
}

}  // namespace mapc
