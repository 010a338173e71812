#pragma once

#include "world/world.h"

namespace mapc {

/// The light at a place in luxel space, blended from the four luxels round it. The face's map starts at `firstLuxel`.
Rgb blendLuxels(const Lighting& lighting, const World::Face& face, int firstLuxel, const std::array<double, 2>& place);

}  // namespace mapc
