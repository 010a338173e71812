#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace mapc {

/// Of a square texture with one frame and every mipmap, in version 7.3 or later.
struct VtfHeader {
  static constexpr int kBgr888 = 3;
  static constexpr int kRgba16161616F = 24;
  static constexpr uint32_t kIsCubemap = 0x4000;

  int minorVersion = 4;
  uint16_t size = 0;
  int format = kBgr888;
  uint32_t flags = 0;
  std::array<float, 3> reflectivity{1, 1, 1};
};

/// The mipmaps follow it, from the smallest.
std::string writeVtfHeader(const VtfHeader& header);

}  // namespace mapc
