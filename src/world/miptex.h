#pragma once

#include <string>
#include <string_view>

#include "world/texture.h"

// A texture as WADs, and the BSPs of Quake and GoldSrc, store it.
namespace mapc {

inline constexpr size_t kPaletteBytes = 768;

constexpr size_t mipBytes(int width, int height) {
  size_t bytes = 0;
  for (int level = 0; level < 4; ++level) bytes += static_cast<size_t>(width >> level) * (height >> level);
  return bytes;
}

/// Throws MapError where the bytes end first.
Texture readMiptex(std::string_view bytes, bool hasPalette);
std::string writeMiptex(const Texture& texture, bool hasPalette);

/// Sets the reflectivity to the picture's mean colour, or to an ordinary grey where that is unknown.
void measureReflectivity(Texture& texture);

/// What the frames of an animation, or a set of random tiles, have in common: "+0lamp" and "+alamp" give "+lamp".
/// Empty for any other name.
std::string frameSetOf(std::string_view name);

}  // namespace mapc
