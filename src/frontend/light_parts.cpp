#include "frontend/light_parts.h"

#include <fmt/format.h>

#include <algorithm>

#include "geometry/spiral.h"
#include "support/text.h"

namespace mapc {

bool isLightClass(const Entity& entity) { return equalIgnoringCase(entity.className().substr(0, 5), "light"); }

const Entity* findNamed(const std::vector<Entity>& entities, std::string_view name) {
  if (name.empty()) return nullptr;
  const auto found = std::ranges::find_if(
      entities, [&](const Entity& other) { return equalIgnoringCase(other.value("targetname"), name); });
  return found != entities.end() ? &*found : nullptr;
}

const Entity* targetOf(const Entity& light, const std::vector<Entity>& entities, Diagnostics& diagnostics) {
  const std::string_view name = light.value("target");
  if (name.empty()) return nullptr;
  const Entity* target = findNamed(entities, name);
  if (target != nullptr && target->origin() != light.origin()) return target;
  diagnostics.warn("light-target", fmt::format("the light cannot aim at '{}', so it follows its angles", name),
                   light.source, placeOf(light.origin()));
  return nullptr;
}

void addWideSun(Light sun, double angle, std::vector<Light>& lights) {
  // One sun finds its penumbra from its rim, and a wider one would miss a window that only its middle shines through.
  constexpr double kWidestSingle = radians(5);
  constexpr int kParts = 32;
  if (angle <= kWidestSingle) {
    // A single sun is brighter toward its rim, so a smaller one blurs as much.
    sun.spread = static_cast<float>(std::sqrt(0.75) * std::sin(angle));
    lights.push_back(sun);
    return;
  }
  const Vec3 axis = sun.direction.cast<double>();
  const Vec3 across = axis.unitOrthogonal();
  sun.intensity /= kParts;
  sun.isOneOfMany = true;
  for (int part = 0; part < kParts; ++part) {
    const Vec3 local = spiralPoint(part, kParts, std::min(angle, std::numbers::pi));
    sun.direction = (local.x() * across + local.y() * axis.cross(across) + local.z() * axis).cast<float>();
    lights.push_back(sun);
  }
}

}  // namespace mapc
