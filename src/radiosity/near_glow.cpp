// A sample looks toward the glowing plane in a fixed set of directions, and counts those that meet the piece. All the
// pieces of a plane use the same set, so their errors cancel where they meet.

#include "radiosity/near_glow.h"

#include <algorithm>
#include <numbers>

#include "world/bit_matrix.h"

namespace mapc {
namespace {

constexpr int kDirections = 512;
using Values = Eigen::Array<float, kDirections, 1>;

/// In radii of the piece: within the first only its shape counts, and beyond the second only its middle.
constexpr float kNear = 1.5F;
constexpr float kFar = 3;

/// Evenly spread over the cone in which a piece shines, in a frame whose z points from the samples to its plane.
struct Looks {
  explicit Looks(const Light& light) {
    static const std::array<Values, 2> kTurns = [] {
      const Values angle = (Eigen::Array<double, kDirections, 1>::LinSpaced(0, kDirections - 1) * std::numbers::phi)
                               .unaryExpr([](double turns) { return 2 * std::numbers::pi * std::fmod(turns, 1); })
                               .cast<float>();
      return std::array<Values, 2>{angle.cos(), angle.sin()};
    }();
    const float step = (1 - light.cosOuter) / kDirections;
    z = Values::LinSpaced(1 - step / 2, light.cosOuter + step / 2);
    const Values sine = (1 - z.square()).max(0.0F).sqrt();
    x = sine * kTurns[0];
    y = sine * kTurns[1];
    strength.setConstant(2 * std::numbers::pi_v<float> * step / light.area);
    if (light.cosInner > light.cosOuter)
      strength *= ((z - light.cosOuter) / (light.cosInner - light.cosOuter)).min(1.0F);

    const Vec3f across = light.direction.unitOrthogonal();
    frame << across, light.direction.cross(across), -light.direction;
  }

  [[nodiscard]] Values along(const Vec3f& vector) const {
    const Vec3f local = frame.transpose() * vector;
    return local.x() * x + local.y() * y + local.z() * z;
  }

  Eigen::Matrix3f frame;
  Values x, y, z;
  Values strength;
};

}  // namespace

LaneMask weighNearGlow(const Light& light, std::span<const Vec3f> outline, const SampleBlock& block, LaneMask lit,
                       LightWeights& weights, RayPacket& shadowRays) {
  float radius = 0;
  for (const Vec3f& corner : outline) radius = std::max(radius, (corner - light.origin).norm());
  std::optional<Looks> looks;
  forEachBitOfWord(block.lanes, [&](int lane) {
    if (shadowRays.far[lane] >= kFar * radius) return;
    const Vec3f point = shadowRays.originOf(lane);
    const auto& [nx, ny, nz] = block.normals[0];
    const Vec3f normal(nx[lane], ny[lane], nz[lane]);
    const float height = (point - light.origin).dot(light.direction);
    if (height <= 0 ||
        std::ranges::none_of(outline, [&](const Vec3f& corner) { return (corner - point).dot(normal) > 0; }))
      return;

    if (!looks) looks.emplace(light);
    Values taken = looks->along(normal).max(0.0F);
    if (block.reception.power != 1) taken = (taken > 0).select(taken.pow(block.reception.power), 0.0F);
    Values inside = Values::Ones();
    for (size_t i = 0; i < outline.size(); ++i)
      inside = inside.min(looks->along((outline[(i + 1) % outline.size()] - point).cross(outline[i] - point)));
    taken *= (inside * 1e12F).max(0.0F).min(1.0F) * looks->strength;
    const float sum = taken.sum();

    const float farness = std::max(0.0F, (shadowRays.far[lane] / radius - kNear) / (kFar - kNear));
    float& weight = weights.maps[0][lane];
    weight = std::lerp(block.reception.scale * sum, weight, farness);
    lit = (lit & ~(1U << lane)) | static_cast<LaneMask>(weight > 0) << lane;
    if (sum <= 0) return;
    // The middle of the piece may be behind the sample, so the ray goes to the middle of the part that it sees.
    const Vec3f mean =
        Vec3f((taken * looks->x).sum(), (taken * looks->y).sum(), (taken * looks->z).sum()).stableNormalized();
    shadowRays.set(lane, point, looks->frame * mean, height / mean.z());
  });
  return lit;
}

}  // namespace mapc
