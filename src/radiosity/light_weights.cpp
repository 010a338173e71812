#include "radiosity/light_weights.h"

#include "geometry/tolerances.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "radiosity/light_weights.cpp"  // NOLINT
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using PacketLanes = hn::CappedTag<float, kPacketSize>;
using Values = hn::Vec<PacketLanes>;

/// Shadow rays stop this short of the light, which may lie on a wall.
constexpr float kShortOfLight = 0.1F;

HWY_INLINE Values all(float value) { return hn::Set(PacketLanes(), value); }
HWY_INLINE Values saturate(Values value) { return hn::Min(hn::Max(value, all(0)), all(1)); }

HWY_INLINE Values falloffAt(const Falloff& falloff, Values distance) {
  const Values capped = hn::Min(hn::Max(distance, all(falloff.nearDistance)), all(falloff.capDistance));
  const Values divisor =
      hn::MulAdd(hn::MulAdd(all(falloff.quadratic), capped, all(falloff.linear)), capped, all(falloff.constant));
  Values strength = hn::Div(all(1), hn::Max(divisor, all(1e-12F)));
  if (falloff.range != Falloff::kNever)
    strength = hn::Mul(strength, saturate(hn::NegMulAdd(distance, all(1 / falloff.range), all(1))));
  if (falloff.fadeEnd == Falloff::kNever) return strength;
  const Values t =
      saturate(hn::Mul(hn::Sub(all(falloff.fadeEnd), distance), all(1 / (falloff.fadeEnd - falloff.fadeStart))));
  const Values quintic = hn::Mul(hn::Mul(t, hn::Mul(t, t)), hn::MulAdd(t, hn::MulAdd(t, all(6), all(-15)), all(10)));
  return hn::Mul(strength, quintic);
}

/// Of a value that is not negative.
HWY_INLINE Values raised(Values value, float exponent) {
  const PacketLanes d;
  const Values power = hn::Exp(d, hn::Max(hn::Mul(all(exponent), hn::Log(d, hn::Max(value, all(1e-20F)))), all(-80)));
  return hn::IfThenElseZero(hn::Gt(value, all(0)), power);
}

/// A cosine of which `share` is taken to be 1.
HWY_INLINE Values flattened(Values cosine, float share) {
  return hn::MulAdd(hn::Max(cosine, all(0)), all(1 - share), all(share));
}

HWY_INLINE Values coneAt(const Light& light, Values cosine) {
  const Values share = saturate(
      hn::Mul(hn::Sub(cosine, all(light.cosOuter)), all(1 / std::max(light.cosInner - light.cosOuter, 1e-9F))));
  return light.exponent == 0 || light.exponent == 1 ? share : raised(share, light.exponent);
}

/// The share that a surface takes of light that strikes it with this cosine.
HWY_INLINE Values takenAt(const Light& light, const Reception& reception, Values cosine) {
  if (reception.isTwoSided) cosine = hn::Abs(cosine);
  Values taken = hn::IfThenElseZero(hn::Gt(cosine, all(light.horizon)), flattened(cosine, light.wrap));
  if (reception.power != 1) taken = raised(taken, reception.power);
  return hn::Mul(taken, all(reception.scale));
}

LaneMask weighLanes(const Light& light, const SampleBlock& block, LightWeights& weights, RayPacket& rays) {
  const PacketLanes d;
  LaneMask lit = 0;
  for (size_t i = 0; i < kPacketSize; i += hn::Lanes(d)) {
    Values x = all(-light.direction.x());
    Values y = all(-light.direction.y());
    Values z = all(-light.direction.z());
    Values distance = all(kWorldExtent);
    Values strength = all(1);
    if (light.kind != Light::Kind::Sun) {
      const Values dx = hn::Sub(all(light.origin.x()), hn::Load(d, &block.position[0][i]));
      const Values dy = hn::Sub(all(light.origin.y()), hn::Load(d, &block.position[1][i]));
      const Values dz = hn::Sub(all(light.origin.z()), hn::Load(d, &block.position[2][i]));
      const Values squared = hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, hn::MulAdd(dz, dz, all(1e-12F))));
      distance = hn::Sqrt(squared);
      const Values inverse = hn::Div(all(1), distance);
      const Values cosine = hn::Mul(hn::MulAdd(x, dx, hn::MulAdd(y, dy, hn::Mul(z, dz))), inverse);
      x = hn::Mul(dx, inverse);
      y = hn::Mul(dy, inverse);
      z = hn::Mul(dz, inverse);
      // A surface light is taken for a disc, whose light, unlike a point's, stays finite close up.
      strength = light.kind == Light::Kind::Surface
                     ? hn::Div(hn::Max(cosine, all(0)), hn::Add(squared, all(light.area / std::numbers::pi_v<float>)))
                     : falloffAt(light.falloff, distance);
      if (light.kind == Light::Kind::Spot) {
        strength = hn::Mul(strength, hn::Mul(flattened(cosine, light.sideways), coneAt(light, cosine)));
      } else if (light.kind == Light::Kind::Surface && light.cosInner > 0) {
        strength = hn::Mul(strength, coneAt(light, cosine));
      }
    }

    for (int map = 0; map < block.maps; ++map) {
      const auto& [nx, ny, nz] = block.normals[map];
      const Values facing =
          hn::MulAdd(x, hn::Load(d, &nx[i]), hn::MulAdd(y, hn::Load(d, &ny[i]), hn::Mul(z, hn::Load(d, &nz[i]))));
      const Values weight = hn::Mul(strength, takenAt(light, block.reception, facing));
      hn::Store(weight, d, &weights.maps[map][i]);
      if (map > 0) continue;
      // A tilted map gets nothing from a light that is below the surface itself.
      const auto isLit = hn::Gt(weight, all(0));
      strength = hn::IfThenElseZero(isLit, strength);
      std::array<uint8_t, 8> bits{};
      hn::StoreMaskBits(d, isLit, bits.data());
      lit |= static_cast<LaneMask>(bits[0] | bits[1] << 8) << i;
    }
    for (int axis = 0; axis < 3; ++axis) hn::Store(hn::Load(d, &block.position[axis][i]), d, &rays.origin[axis][i]);
    hn::Store(x, d, &rays.direction[0][i]);
    hn::Store(y, d, &rays.direction[1][i]);
    hn::Store(z, d, &rays.direction[2][i]);
    hn::Store(hn::Max(hn::Sub(distance, all(kShortOfLight)), all(0)), d, &rays.far[i]);
  }
  return lit & block.lanes;
}

float falloffAtDistance(const Falloff& falloff, float distance) {
  return hn::GetLane(falloffAt(falloff, all(distance)));
}

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapc {

HWY_EXPORT(weighLanes);
HWY_EXPORT(falloffAtDistance);

LaneMask weighLight(const Light& light, const SampleBlock& block, LightWeights& weights, RayPacket& shadowRays) {
  return HWY_DYNAMIC_DISPATCH(weighLanes)(light, block, weights, shadowRays);
}

float weightBound(const Light& light, const Bounds& box) {
  if (light.kind == Light::Kind::Sun) return 1;
  const Vec3 origin = light.origin.cast<double>();
  const auto distance = static_cast<float>(box.exteriorDistance(origin));
  if (light.kind != Light::Kind::Point && light.cosOuter >= 0 &&
      Plane::through(origin, light.direction.cast<double>()).distancesTo(box).second <= 0)
    return 0;
  if (light.kind == Light::Kind::Surface) return 1 / (distance * distance + light.area / std::numbers::pi_v<float>);
  return HWY_DYNAMIC_DISPATCH(falloffAtDistance)(light.falloff, distance);
}

}  // namespace mapc
#endif
