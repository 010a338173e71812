#include "inspect/image_files.h"

#include <stb_image_write.h>

#include "support/indices.h"

namespace mapc {
namespace {

void append(void* file, void* bytes, int count) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), count);
}

}  // namespace

std::array<uint8_t, 4> pixelOf(const Rgb& displayed, uint8_t alpha) {
  // Unlike clamp, these also bring the NaN of a damaged map into range.
  const auto byte = [](float c) {
    return static_cast<uint8_t>(std::lround(255 * std::fmin(std::fmax(c, 0.0F), 1.0F)));
  };
  return {byte(displayed[0]), byte(displayed[1]), byte(displayed[2]), alpha};
}

std::string pngOf(int width, int height, int channels, const void* bytes) {
  std::string file;
  if (stbi_write_png_to_func(append, &file, width, height, channels, bytes, 0) == 0) throw std::bad_alloc();
  return file;
}

std::string pngOf(const Picture& picture) { return pngOf(picture.width, picture.height, 4, picture.pixels.data()); }

std::string radianceOf(std::span<const Rgb> pixels, int width) {
  std::string file;
  if (stbi_write_hdr_to_func(append, &file, width, countOf(pixels) / width, 3, pixels.front().data()) == 0)
    throw std::bad_alloc();
  return file;
}

}  // namespace mapc
