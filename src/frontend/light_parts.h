#pragma once

#include <string_view>
#include <vector>

#include "world/texels.h"
#include "world/world.h"

// What the families' lights have in common.
namespace mapc {

/// Whether its class starts with "light".
bool isLightClass(const Entity& entity);

/// The first entity with this name, or null.
const Entity* findNamed(const std::vector<Entity>& entities, std::string_view name);

/// The entity that a light's `target` names. Warns where there is none, or it is at the light itself.
const Entity* targetOf(const Entity& light, const std::vector<Entity>& entities, Diagnostics& diagnostics);

/// In degrees. Unlike every other entity's, a light's pitch is negative downward.
inline Vec3 aimOf(double yaw, double pitch) { return rotationOf({-pitch, yaw, 0}).col(0); }

/// Of an angle in degrees.
inline float cosineOf(double angle) { return static_cast<float>(std::cos(radians(angle))); }

/// Adds a sun whose light comes evenly from within an angle of it, in radians.
void addWideSun(Light sun, double angle, std::vector<Light>& lights);

}  // namespace mapc
