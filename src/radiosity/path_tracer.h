#pragma once

#include "radiosity/direct.h"
#include "support/runner.h"

namespace mapc {

/// Works out lightmaps slowly and plainly, to hold the fast way to. It has the same scene, lights and luxels, but no
/// patches, filters or merged lights: each luxel is the mean of random paths, and so right but for its noise.
///
/// Replaces each receiver's lightmaps by all the light but that of face lamps. Luxels with no sample are left black.
void tracePaths(const LitScene& scene, const DirectLight& direct, std::span<const LuxelSamples> samples,
                std::span<Lightmaps> lightmaps, Runner& runner);

}  // namespace mapc
