#pragma once

#include <span>
#include <string>

#include "assets/vtf.h"

namespace mapc {

std::string pngOf(const Picture& picture);
/// A Radiance .hdr file. The rows run from the top.
std::string radianceOf(std::span<const Rgb> pixels, int width);

}  // namespace mapc
