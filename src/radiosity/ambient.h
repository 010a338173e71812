#pragma once

#include <span>

#include "radiosity/direct.h"
#include "radiosity/patches.h"

namespace mapc {

struct AmbientSettings {
  int raysPerSample;  ///< A multiple of kPacketSize.
  int mostSamples;    ///< In the whole map.
};

/// Fills in the ambient cubes of `lighting`, whose lights must be those of `direct`.
/// `sent` is the light that leaves each patch, then the sky's, then black.
void bakeAmbient(const LitScene& scene, const Patches& patches, std::span<const Rgb> sent, const DirectLight& direct,
                 AmbientSettings settings, Runner& runner, Lighting& lighting);

}  // namespace mapc
