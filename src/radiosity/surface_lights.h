#pragma once

#include <vector>

#include "radiosity/scene.h"

namespace mapc {

/// The lights that stand for the faces that glow: one for each piece a few luxels wide.
std::vector<Light> surfaceLights(const LitScene& scene);

}  // namespace mapc
