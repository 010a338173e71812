#pragma once

#include <vector>

#include "radiosity/luxel_samples.h"

namespace mapc {

/// Per luxel, how much of the plan's dirt depth is taken up by other surfaces, from 0 to 1.
/// Empty where the receiver takes no dirt.
std::vector<float> occlusionOf(const LitScene& scene, const Receiver& receiver, const LuxelSamples& samples);

}  // namespace mapc
