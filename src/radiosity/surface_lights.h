#pragma once

#include <vector>

#include "radiosity/scene.h"

namespace mapc {

struct GlowPiece {
  Light light;
  std::vector<Vec3f> outline;  ///< Counter-clockwise, seen from the front of its face.
};

/// The lights that stand for the faces that glow: one for each piece a few luxels wide.
std::vector<GlowPiece> surfaceLights(const LitScene& scene);

}  // namespace mapc
