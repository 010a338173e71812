// Heckbert's box cutting ("Color image quantization for frame buffer display", 1982). The box with the greatest
// squared error along some channel is cut next, and at its mean, which never parts two pixels of one colour.
#include "world/palette.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "support/indices.h"

namespace mapc {
namespace {

struct ColourBox {
  std::span<Colour> pixels;
  std::array<double, 3> mean{};
  int widestChannel = 0;
  double error = 0;  ///< Along that channel.

  explicit ColourBox(std::span<Colour> held) : pixels(held) {
    for (int channel = 0; channel < 3; ++channel) {
      // Whole numbers, so that the order of the pixels does not matter.
      int64_t sum = 0;
      int64_t squares = 0;
      for (const Colour& pixel : pixels) {
        sum += pixel[channel];
        squares += int64_t{pixel[channel]} * pixel[channel];
      }
      mean[channel] = static_cast<double>(sum) / countOf(pixels);
      const double spread = static_cast<double>(squares) - mean[channel] * static_cast<double>(sum);
      if (spread > error) {
        error = spread;
        widestChannel = channel;
      }
    }
  }
};

}  // namespace

std::vector<Colour> choosePalette(std::vector<Colour> pixels, int most) {
  if (pixels.empty()) return {};
  std::vector<ColourBox> boxes{ColourBox(pixels)};
  while (countOf(boxes) < most) {
    const auto worst = std::ranges::max_element(boxes, {}, &ColourBox::error);
    const ColourBox box = *worst;
    if (box.error == 0) break;
    const auto isLow = [&](const Colour& pixel) { return pixel[box.widestChannel] <= box.mean[box.widestChannel]; };
    const auto middle = std::partition(box.pixels.begin(), box.pixels.end(), isLow);
    *worst = ColourBox({box.pixels.begin(), middle});
    boxes.emplace_back(std::span(middle, box.pixels.end()));
  }

  std::vector<Colour> palette(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (int channel = 0; channel < 3; ++channel)
      palette[i][channel] = static_cast<uint8_t>(std::lround(boxes[i].mean[channel]));
  }
  return palette;
}

int nearestColour(const std::vector<Colour>& palette, const Colour& colour) {
  int nearest = 0;
  int least = std::numeric_limits<int>::max();
  for (int index = 0; index < countOf(palette); ++index) {
    int distance = 0;
    for (int channel = 0; channel < 3; ++channel) {
      const int difference = palette[index][channel] - colour[channel];
      distance += difference * difference;
    }
    if (distance < least) {
      least = distance;
      nearest = index;
    }
  }
  return nearest;
}

}  // namespace mapc
