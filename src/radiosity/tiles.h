#pragma once

#include <vector>

#include "radiosity/light_weights.h"
#include "radiosity/luxel_samples.h"

namespace mapc {

/// A packet of neighbouring luxels.
struct Tile {
  SampleBlock block;
  std::array<int, kPacketSize> luxels{};
};

/// Packs the sampled luxels into full packets, square by square.
std::vector<Tile> tilesOf(const Receiver& receiver, const LuxelSamples& samples);

}  // namespace mapc
