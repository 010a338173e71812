#pragma once

#include <optional>

#include "frontend/light_numbers.h"
#include "world/light.h"

namespace mapc {

/// The brightness that an intensity of 1 stands for. It shows as full white.
inline constexpr float kGoldSrcWhite = 128;

/// Turns the lights that only the compiler knows into classes that the game does.
void convertGoldSrcLights(std::vector<Entity>& entities, Diagnostics& diagnostics);

/// What an entity was in the map, before it was turned into a class that the game knows.
std::string goldSrcRoleOf(const Entity& entity);

/// The game reads a negative style as one that starts switched off.
int goldSrcStyleOf(const Entity& entity, Diagnostics& diagnostics);

/// A key that holds "grey", "r g b" or "r g b brightness".
std::optional<Rgb> goldSrcBrightness(const Entity& entity, std::string_view key, Diagnostics& diagnostics);

/// The lights of a GoldSrc map's entities, but for those that make textures glow.
std::vector<Light> readGoldSrcLights(const std::vector<Entity>& entities, Diagnostics& diagnostics);

}  // namespace mapc
