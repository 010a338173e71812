#include "inspect/export/image_files.h"

#include <stb_image_write.h>

#include "support/indices.h"

namespace mapc {
namespace {

void append(void* file, void* bytes, int count) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), count);
}

}  // namespace

std::string pngOf(const Picture& picture) {
  std::string file;
  if (stbi_write_png_to_func(append, &file, picture.width, picture.height, 4, picture.pixels.data(), 0) == 0)
    throw std::bad_alloc();
  return file;
}

std::string radianceOf(std::span<const Rgb> pixels, int width) {
  std::string file;
  if (stbi_write_hdr_to_func(append, &file, width, countOf(pixels) / width, 3, pixels.front().data()) == 0)
    throw std::bad_alloc();
  return file;
}

}  // namespace mapc
