#include "frontend/goldsrc_lights.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/rad_file.h"
#include "frontend/light_extras.h"
#include "frontend/light_parts.h"
#include "geometry/spiral.h"
#include "support/text.h"

namespace mapc {
namespace {

/// An open sky gives a floor this share of its stated brightness.
constexpr float kSkyShare = 1.0F / 8;

/// The sky is `nearSun` at the sun, and turns evenly to `opposite`. What all of it has is one light; the rest is suns.
void addSky(Light sun, const Rgb& nearSun, const Rgb& opposite, std::vector<Light>& lights) {
  const Rgb least = nearSun.min(opposite);
  Light& even = lights.emplace_back(sun);
  even.kind = Light::Kind::Sky;
  even.intensity = kSkyShare * least;
  if ((nearSun == opposite).all()) return;

  constexpr int kParts = 96;
  const Vec3f axis = sun.direction;
  sun.isOneOfMany = true;
  for (int part = 0; part < kParts; ++part) {
    sun.direction = spiralPoint(part, kParts, std::numbers::pi).cast<float>();
    const float away = (1 - axis.dot(sun.direction)) / 2;
    // The cosine on a floor, over the whole sphere, comes to a quarter.
    sun.intensity = (nearSun + away * (opposite - nearSun) - least).max(0.0F) * 4 * kSkyShare / kParts;
    lights.push_back(sun);
  }
}

void addSunAndSky(Light sun, const Entity& entity, Diagnostics& diagnostics, std::vector<Light>& lights) {
  const auto diffuse = [&](std::string_view key, const Rgb& fallback) -> Rgb {
    const std::optional<Rgb> stated = goldSrcBrightness(entity, key, diagnostics);
    return stated ? Rgb(stated->max(0.0F) / kGoldSrcWhite) : fallback;
  };
  sun.kind = Light::Kind::Sun;
  // The sun dims toward the edge of its spread. This even disc blurs as much.
  const double spread = std::clamp(LightNumbers(entity, diagnostics).number("_spread"), 0.0, 180.0);
  addWideSun(sun, radians(spread) * std::sqrt(2.0 / 3), lights);

  const Rgb nearSun = diffuse("_diffuse_light", sun.blend == Light::Blend::Add ? sun.intensity : Rgb::Zero());
  sun.blend = Light::Blend::Add;
  addSky(sun, nearSun, diffuse("_diffuse_light2", nearSun), lights);
}

Falloff falloffOf(const Entity& lamp, float intensity, Diagnostics& diagnostics) {
  const LightNumbers keys(lamp, diagnostics);
  const double stated = keys.number("_fade");
  const auto fade = static_cast<float>(stated > 0 ? std::clamp(stated, 1e-6, 1e9) : 1);
  if (keys.number("_falloff") != 1) return {.quadratic = fade};
  // The older tools read this key and SDHLT does not. A lamp that it would make blinding was tuned without it.
  constexpr float kBlindingReach = 512;
  if (intensity / fade <= kBlindingReach) return {.linear = fade};
  diagnostics.warn(
      "bad-light",
      fmt::format("with _falloff 1 the light would be full white {:.0f} units away, so the key is ignored, "
                  "as SDHLT ignores it; lower _light or raise _fade to use it",
                  intensity / fade),
      lamp.source, placeOf(lamp.origin()));
  return {.quadratic = fade};
}

/// The way that a spot or the sun shines.
Vec3 goldSrcAimOf(const Entity& light, const std::vector<Entity>& entities, Diagnostics& diagnostics) {
  if (const Entity* target = targetOf(light, entities, diagnostics))
    return (target->origin() - light.origin()).normalized();
  const LightNumbers keys(light, diagnostics);
  const double yaw = keys.number("angle");
  if (yaw == -1 || yaw == -2) return {0, 0, yaw == -1 ? 1.0 : -1.0};
  const Vec3 angles = keys.vector("angles").value_or(Vec3::Zero());
  const double pitch = keys.number("pitch");
  return aimOf(yaw != 0 ? yaw : angles.y(), pitch != 0 ? pitch : angles.x());
}

void addLight(const Entity& entity, const std::vector<Entity>& entities, Diagnostics& diagnostics,
              std::vector<Light>& lights) {
  const LightNumbers keys(entity, diagnostics);
  const std::optional<Rgb> stated = goldSrcBrightness(entity, "_light", diagnostics);
  if (!stated) return;
  Light light;
  light.origin = entity.origin().cast<float>();
  light.style = goldSrcStyleOf(entity, diagnostics);

  const bool darkens = stated->sum() < 0;
  light.blend = darkens ? Light::Blend::Subtract : Light::Blend::Add;
  light.intensity = (darkens ? Rgb(-*stated) : *stated).max(0.0F) / kGoldSrcWhite;

  if (entity.is("light_spot") || entity.is("light_environment") || !entity.value("target").empty()) {
    light.direction = goldSrcAimOf(entity, entities, diagnostics).cast<float>();
    if (entity.is("light_environment") || keys.number("_sky") != 0) {
      addSunAndSky(light, entity, diagnostics, lights);
      return;
    }
    const double inner = keys.number("_cone") != 0 ? keys.number("_cone") : 10;
    light.kind = Light::Kind::Spot;
    light.cosInner = cosineOf(inner);
    light.cosOuter = cosineOf(std::max(inner, keys.number("_cone2")));
  }
  light.size = lampSizeOf(entity, diagnostics);
  // A lamp's light grows with the cube of its stated brightness.
  light.intensity *= stated->maxCoeff() * stated->maxCoeff() / 10;
  light.falloff = falloffOf(entity, light.intensity.maxCoeff(), diagnostics);
  if (light.intensity.maxCoeff() > 0) lights.push_back(light);
}

}  // namespace

std::string goldSrcRoleOf(const Entity& entity) {
  if (!isLightClass(entity)) return lowerCase(entity.className());
  if (!entity.value("_tex").empty()) return "light_surface";
  if (entity.is("light_environment") && entity.number("_fake").value_or(0) != 0) return "info_sunlight";
  const std::string_view earlier = entity.value("convertfrom");
  return lowerCase(earlier.empty() ? entity.className() : earlier);
}

void convertGoldSrcLights(std::vector<Entity>& entities, Diagnostics& diagnostics) {
  for (Entity& entity : entities) {
    if (entity.is("light_environment") || entity.is("info_sunlight")) {
      // The game lights models along `angles`, whatever else aims the sun.
      const Vec3 aim = goldSrcAimOf(entity, entities, diagnostics);
      const auto degrees = [](double y, double x) {
        return std::round(std::atan2(y, x) / radians(1) * 100) / 100 + 0.0;
      };
      const double yaw = aim.head<2>().norm() > 1e-9 ? degrees(aim.y(), aim.x()) : 0;
      entity.set("angles",
                 fmt::format("{:g} {:g} 0", degrees(aim.z(), aim.head<2>().norm()), yaw < 0 ? yaw + 360 : yaw));
      entity.erase("pitch");
      entity.erase("angle");
    }
    if (entity.is("light_shadow") || entity.is("light_bounce")) {
      entity.set("convertfrom", lowerCase(entity.className()));
    } else if (!entity.is("light_surface")) {
      continue;
    } else if (entity.value("_tex").empty()) {
      entity.set("convertfrom", "light_surface");
    }
    std::string wanted(entity.value("convertto"));
    if (!wanted.empty() && !lowerCase(wanted).starts_with("light")) {
      diagnostics.error("bad-light", fmt::format("convertto is '{}', which is not a class of light", wanted),
                        entity.source, placeOf(entity.origin()));
    }
    entity.set("classname", wanted.empty() ? "light" : wanted);
    entity.erase("convertto");
  }
  // The game lights models by the last sun that it finds. A copy goes to the end, so that no entity changes its number.
  for (size_t i = 0, count = entities.size(); i < count; ++i) {
    if (!entities[i].is("info_sunlight")) continue;
    Entity sun = entities[i];
    sun.set("classname", "light_environment");
    sun.set("_fake", "1");
    if (std::ranges::count(entities, sun.pairs, &Entity::pairs) == 0) entities.push_back(std::move(sun));
  }
}

int goldSrcStyleOf(const Entity& entity, Diagnostics& diagnostics) {
  constexpr double kLastStyle = 63;
  return static_cast<int>(std::min(std::abs(LightNumbers(entity, diagnostics).number("style")), kLastStyle));
}

std::optional<Rgb> goldSrcBrightness(const Entity& entity, std::string_view key, Diagnostics& diagnostics) {
  std::array<double, 4> numbers{};
  const size_t count = LightNumbers(entity, diagnostics).read(key, numbers, {1, 3, 4}, "\"r g b brightness\"");
  return linearLightOf(std::span(numbers).first(count));
}

std::vector<Light> readGoldSrcLights(const std::vector<Entity>& entities, Diagnostics& diagnostics) {
  constexpr std::array<std::string_view, 4> kNoLamps{"light_surface", "light_shadow", "light_bounce", "info_sunlight"};
  std::vector<Light> lights;
  for (const Entity& entity : entities) {
    if (isLightClass(entity) && std::ranges::count(kNoLamps, goldSrcRoleOf(entity)) == 0)
      addLight(entity, entities, diagnostics, lights);
  }
  return lights;
}

}  // namespace mapc
