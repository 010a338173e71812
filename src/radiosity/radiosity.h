#pragma once

#include <map>
#include <optional>
#include <vector>

#include "support/runner.h"
#include "world/quality.h"
#include "world/target.h"
#include "world/world.h"

namespace mapc {

struct LightSources {
  std::vector<Light> lights;
  std::map<int, Rgb> glowingTextures = {};  ///< By their position in the world's textures.
};

struct LightSettings {
  Quality quality = Quality::Normal;
  std::optional<int> bounces = {};  ///< Where not given, light bounces until no more is added.
};

/// Lightmaps, the lights that models get, and ambient cubes. Uses the world's PVS where it has one.
Lighting bakeLighting(const World& world, const LightSources& sources, const LightSettings& settings,
                      const Target& target, Runner& runner, Diagnostics& diagnostics);

}  // namespace mapc
