#pragma once

#include <map>
#include <vector>

#include "radiosity/scene.h"

namespace mapc {

/// The lights that stand for the faces whose textures glow: one for each piece a few luxels wide.
std::vector<Light> surfaceLights(const World& world, const std::map<int, Rgb>& glowingTextures);

}  // namespace mapc
