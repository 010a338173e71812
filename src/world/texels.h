#pragma once

#include <cmath>
#include <cstdint>

#include "world/texture.h"

// Reads the pictures that Quake and GoldSrc keep in their maps.
namespace mapc {

/// The palette index that is a hole in a cut-out texture.
inline constexpr uint8_t kHoleIndex = 255;

inline bool hasPixels(const Texture& texture) {
  return texture.width > 0 && texture.height > 0 &&
         texture.mips.size() >= static_cast<size_t>(texture.width) * texture.height;
}

/// The texture repeats, and must have pixels.
inline uint8_t indexAt(const Texture& texture, double s, double t) {
  const auto wrapped = [](double at, int size) {
    return static_cast<size_t>(std::fmin(std::fmax(at - size * std::floor(at / size), 0), size - 1));
  };
  return static_cast<uint8_t>(texture.mips[wrapped(t, texture.height) * texture.width + wrapped(s, texture.width)]);
}

/// From 0 to 1, as displayed. Mid grey where the palette is unknown.
inline Rgb paletteColour(const Texture& texture, size_t index) {
  if (texture.palette.size() < 3 * index + 3) return Rgb::Constant(0.5F);
  const auto byte = [&](size_t channel) { return static_cast<uint8_t>(texture.palette[3 * index + channel]); };
  return Rgb(byte(0), byte(1), byte(2)) / 255;
}

}  // namespace mapc
