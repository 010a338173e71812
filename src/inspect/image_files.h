#pragma once

#include <span>
#include <string>

#include "assets/vtf.h"

namespace mapc {

/// A colour as it is displayed, from 0 to 1, in bytes.
std::array<uint8_t, 4> pixelOf(const Rgb& displayed, uint8_t alpha = 255);

/// `bytes` has `channels` to a pixel.
std::string pngOf(int width, int height, int channels, const void* bytes);
std::string pngOf(const Picture& picture);
/// A Radiance .hdr file. The rows run from the top.
std::string radianceOf(std::span<const Rgb> pixels, int width);

}  // namespace mapc
