#pragma once

#include "radiosity/light_weights.h"
#include "radiosity/scene.h"

namespace mapc {

struct LitLanes {
  LaneMask facing;
  LaneMask reached;       ///< Of those, the ones that the light gets to as it is,
  LaneMask filtered = 0;  ///< and the ones that it gets to as their filters say.
};

/// Which points of a wide sun the lanes look at.
enum class SunPart { Rim, FirstHalf, SecondHalf };

/// Weighs a light at some samples, and traces its shadows. A surface light may come with its outline.
LitLanes shine(const LitScene& scene, const Light& light, const SampleBlock& block, LightWeights& weights,
               SunPart part = SunPart::Rim, std::span<const Vec3f> outline = {});

}  // namespace mapc
