#pragma once

#include <span>

#include "radiosity/light_weights.h"

namespace mapc {

/// Close to a piece of a glowing face, its shape matters. Corrects what weighLight() gave for the samples there,
/// and returns the lanes that then get any light. A piece whose outline runs clockwise, seen from there, gives none.
LaneMask weighNearGlow(const Light& light, std::span<const Vec3f> outline, const SampleBlock& block, LaneMask lit,
                       LightWeights& weights, RayPacket& shadowRays);

}  // namespace mapc
