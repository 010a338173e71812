#include "frontend/lights.h"

#include <algorithm>
#include <utility>

#include "assets/rad_file.h"
#include "frontend/entity_keys.h"
#include "frontend/light_extras.h"
#include "frontend/light_parts.h"
#include "support/text.h"

namespace mapc {
namespace {

/// The falloff that halves the light at one distance and all but ends it at another.
Falloff fittedFalloff(double half, double zero, bool hardEnd) {
  if (zero <= half) zero = 2 * half;
  // The divisor passes through (0, 1), (half, middle) and (zero, 256). The middle value starts at 2,
  // and moves toward the straight line until the curve rises from the start.
  const double straightSlope = 255 / zero;
  double quadratic = 0;
  double linear = 0;
  for (int step = 0; step <= 20; ++step) {
    const double middle = std::lerp(2.0, 1 + straightSlope * half, step / 20.0);
    quadratic = (straightSlope - (middle - 1) / half) / (zero - half);
    linear = straightSlope - quadratic * zero;
    if (2 * quadratic + linear >= 0) break;
  }
  const double scale = 2 / (1 + half * (linear + half * quadratic));
  Falloff falloff{static_cast<float>(scale), static_cast<float>(linear * scale), static_cast<float>(quadratic * scale)};
  if (hardEnd) {
    falloff.fadeStart = static_cast<float>(0.75 * zero + 0.25 * half);
    falloff.fadeEnd = static_cast<float>(zero);
  } else if (quadratic < 0) {
    // Past its peak the curve would brighten the light again.
    falloff.capDistance = falloff.fadeStart = static_cast<float>(-linear / (2 * quadratic));
    falloff.fadeEnd = 10 * falloff.fadeStart;
  }
  return falloff;
}

class LightReader {
 public:
  LightReader(const Entity& entity, const std::vector<Entity>& all, DynamicRange range, Diagnostics& diagnostics)
      : entity_(entity), all_(all), keys_(entity, diagnostics), range_(range), diagnostics_(diagnostics) {}

  [[nodiscard]] Light point() const {
    Light light = common(Light::Kind::Point);
    light.size = lampSizeOf(entity_, diagnostics_);

    if (keys_.number("_castentityshadow", 1) != 0) light.flags |= Light::kCastsEntityShadows;
    if (const double half = keys_.number("_fifty_percent_distance"); half > 0) {
      light.falloff = fittedFalloff(half, keys_.number("_zero_percent_distance"), keys_.number("_hardfalloff") != 0);
      return light;
    }
    light.radius = static_cast<float>(keys_.number("_distance"));
    const auto term = [&](std::string_view key) {
      return static_cast<float>(std::clamp(keys_.number(key), 0.0, 1e12));
    };
    Falloff& falloff = light.falloff = {term("_constant_attn"), term("_linear_attn"), term("_quadratic_attn")};
    if (falloff.constant + falloff.linear + falloff.quadratic < 1e-12F) falloff.constant = 1;
    // The stated brightness is what arrives 100 units away.
    light.intensity *= falloff.constant + 100 * falloff.linear + 10000 * falloff.quadratic;
    return light;
  }

  [[nodiscard]] Light spot() const {
    Light light = point();
    double inner = keys_.number("_inner_cone");
    if (inner == 0) inner = 10;
    const double outer = std::max(inner, keys_.number("_cone"));
    if (inner == 180 && outer == 180) return light;
    light.kind = Light::Kind::Spot;
    light.cosInner = cosineOf(std::min(inner, 90.0));
    light.cosOuter = cosineOf(std::min(outer, 90.0));
    light.exponent = static_cast<float>(std::clamp(keys_.number("_exponent"), 0.0, 1e4));
    return light;
  }

  [[nodiscard]] Light sun() const {
    Light light = common(Light::Kind::Sun);
    light.spread = static_cast<float>(std::sin(radians(std::clamp(keys_.number("SunSpreadAngle"), 0.0, 90.0))));
    return light;
  }

  [[nodiscard]] Light sky(const Light& sun) const {
    Light light = sun;
    light.kind = Light::Kind::Sky;
    light.direction.setZero();
    light.intensity = colour("_ambient", "_ambientHDR", "_AmbientScaleHDR").value_or(sun.intensity / 2);
    return light;
  }

 private:
  [[nodiscard]] Light common(Light::Kind kind) const {
    Light light;
    light.kind = kind;
    light.origin = entity_.origin().cast<float>();
    light.direction = direction().cast<float>();
    light.intensity = colour("_light", "_lightHDR", "_lightscaleHDR").value_or(Rgb::Zero());
    light.style = static_cast<int>(std::clamp(keys_.number("style"), 0.0, 63.0));
    return light;
  }

  [[nodiscard]] std::optional<Rgb> colour(std::string_view key, std::string_view hdrKey,
                                          std::string_view hdrScale) const {
    const bool high = range_ == DynamicRange::High;
    // Editors fill the HDR key with negative numbers to mean "the same".
    std::array<double, 8> numbers{};
    const bool isBlank = parseNumbers(entity_.value(hdrKey), numbers) == 0U;
    if (high && !isBlank && std::ranges::min(numbers) >= 0) key = hdrKey;
    std::optional<Rgb> read = keys_.checked(key, parseLightColour(entity_.value(key), range_), "\"r g b brightness\"");
    if (read && high) *read *= static_cast<float>(std::clamp(keys_.number(hdrScale, 1), 0.0, 1e6));
    return read;
  }

  [[nodiscard]] Vec3 direction() const {
    if (const Entity* target = targetOf(entity_, all_, diagnostics_))
      return (target->origin() - entity_.origin()).normalized();
    const Vec3 angles = keys_.vector("angles").value_or(Vec3::Zero());
    const double pitch = keys_.number("pitch");
    return aimOf(angles.y(), pitch != 0 ? pitch : angles.x());
  }

  const Entity& entity_;
  const std::vector<Entity>& all_;
  EntityKeys keys_;
  DynamicRange range_;
  Diagnostics& diagnostics_;
};

}  // namespace

std::vector<EntityLight> readLights(const std::vector<Entity>& entities, DynamicRange range, Diagnostics& diagnostics) {
  std::vector<EntityLight> lights;
  bool hasSun = false;
  for (const Entity& entity : entities) {
    const LightReader reader(entity, entities, range, diagnostics);
    if (entity.is("light")) {
      lights.push_back({reader.point(), &entity});
    } else if (entity.is("light_spot")) {
      lights.push_back({reader.spot(), &entity});

    } else if (entity.is("light_directional")) {
      lights.push_back({reader.sun(), &entity});
    } else if (entity.is("light_environment") && !std::exchange(hasSun, true)) {
      const Light sun = reader.sun();
      lights.push_back({sun, &entity});
      lights.push_back({reader.sky(sun), &entity});
    }
  }
  return lights;
}

}  // namespace mapc
