#include "world/texels.h"

#include <utility>

namespace mapc {

MeanColour meanColourOf(const Texture& texture, float gamma) {
  if (!hasPixels(texture)) return {Rgb::Constant(std::pow(0.5F, gamma)), 1};
  const size_t pixels = static_cast<size_t>(texture.width) * texture.height;
  std::array<int, 256> counts{};
  for (size_t i = 0; i < pixels; ++i) ++counts[static_cast<uint8_t>(texture.mips[i])];
  const auto solid = static_cast<float>(pixels - (isCutOut(texture) ? std::exchange(counts[kHoleIndex], 0) : 0));
  Rgb sum = Rgb::Zero();
  for (size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0) sum += static_cast<float>(counts[index]) * paletteColour(texture, index).pow(gamma);
  }
  return {sum / std::max(solid, 1.0F), solid / static_cast<float>(pixels)};
}

}  // namespace mapc
