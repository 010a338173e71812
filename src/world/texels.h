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

/// Roughly how bright a colour of Quake's palette is. That is ramps of sixteen shades, of which the first eight rise
/// and the next six fall, and then the colours that glow.
inline float shadeOfQuakeColour(size_t index) {
  constexpr std::array kBrightest{0.9F, 0.55F, 0.8F,  0.4F,  0.5F,  0.7F, 1.0F,
                                  0.9F, 0.65F, 0.75F, 0.85F, 0.45F, 1.0F, 1.0F};
  const size_t ramp = index / 16;
  if (ramp >= kBrightest.size()) return 0.7F;
  return kBrightest[ramp] * static_cast<float>(ramp < 8 ? index % 16 + 1 : 16 - index % 16) / 16;
}

/// From 0 to 1, as displayed. Only Quake's textures come without their palette, and are then taken for grey.
inline Rgb paletteColour(const Texture& texture, size_t index) {
  if (texture.palette.size() < 3 * index + 3) return Rgb::Constant(shadeOfQuakeColour(index));
  const auto byte = [&](size_t channel) { return static_cast<uint8_t>(texture.palette[3 * index + channel]); };
  return Rgb(byte(0), byte(1), byte(2)) / 255;
}

inline bool isCutOut(const Texture& texture) { return texture.name.starts_with('{'); }

struct MeanColour {
  Rgb colour;   ///< Of the pixels that are not holes.
  float solid;  ///< Their share.
};
/// Each channel is raised to `gamma` first.
MeanColour meanColourOf(const Texture& texture, float gamma);

}  // namespace mapc
