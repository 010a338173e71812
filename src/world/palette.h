#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace mapc {

using Colour = std::array<uint8_t, 3>;

/// Up to `most` colours to stand for those of a picture. One that has no more than that keeps its own.
std::vector<Colour> choosePalette(std::vector<Colour> pixels, int most);

/// The position of the nearest colour in a palette that is not empty.
int nearestColour(const std::vector<Colour>& palette, const Colour& colour);

}  // namespace mapc
