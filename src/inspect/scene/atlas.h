#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace mapc {

/// Where rectangles lie on pages.
struct Atlas {
  struct Page {
    int width = 0;
    int height = 0;
    int64_t used = 0;  ///< The area of its rectangles.

    [[nodiscard]] size_t area() const { return static_cast<size_t>(width) * height; }
  };

  struct Place {
    int page = -1;  ///< -1 for an empty rectangle.
    int x = 0;
    int y = 0;
  };

  std::vector<Page> pages;
  std::vector<Place> places;

  /// The share of all pages that the rectangles take.
  [[nodiscard]] double fill() const;
};

/// `side` is a multiple of 4, and no rectangle is longer. Each page is then cut down to what it holds, in fours.
Atlas packAtlas(std::span<const std::array<int, 2>> sizes, int side);

/// Paints a lightmap with its padding, which repeats its rim, from the corner x, y of a page.
/// `pixelOf` is given a luxel's number.
template <class Pixel, class PixelOf>
void paintPadded(Pixel* page, int pageWidth, int x, int y, std::array<int, 2> size, int padding,
                 const PixelOf& pixelOf) {
  const auto [width, height] = size;
  for (int row = -padding; row < height + padding; ++row) {
    Pixel* to = page + static_cast<ptrdiff_t>(y + padding + row) * pageWidth + x;
    for (int column = -padding; column < width + padding; ++column)
      *to++ = pixelOf(std::clamp(row, 0, height - 1) * width + std::clamp(column, 0, width - 1));
  }
}

}  // namespace mapc
