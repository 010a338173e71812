#include "inspect/mipmaps.h"

#include "assets/shadow_pictures.h"

namespace mapc {
namespace {

Eigen::Array4f blendIn(const Picture& picture, const Eigen::Array2d& place) {
  static const auto kLinear = [] {
    std::array<float, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte) table[byte] = colourOf({static_cast<uint8_t>(byte), 0, 0, 0})[0];
    return table;
  }();
  const Eigen::Array2d at = (place - place.floor()) * Eigen::Array2d(picture.width, picture.height) - 0.5;
  const Eigen::Array2i before = at.floor().cast<int>();
  const Eigen::Array2f part = (at - at.floor()).cast<float>();
  const auto pixel = [&](int x, int y) {
    const size_t row = (before.y() + y + picture.height) % picture.height;
    const auto [red, green, blue, alpha] =
        picture.pixels[row * picture.width + (before.x() + x + picture.width) % picture.width];
    return Eigen::Array4f(kLinear[red], kLinear[green], kLinear[blue], static_cast<float>(alpha) / 255);
  };
  const auto row = [&](int y) -> Eigen::Array4f { return (1 - part.x()) * pixel(0, y) + part.x() * pixel(1, y); };
  return (1 - part.y()) * row(0) + part.y() * row(1);
}

}  // namespace

Mipmaps::Mipmaps(Picture picture) {
  levels_.push_back(std::move(picture));
  while (levels_.back().pixels.size() > 1) levels_.push_back(halved(levels_.back()));
}

Eigen::Array4f Mipmaps::at(const Eigen::Array2d& place, double width) const {
  if (!place.allFinite()) return blendIn(levels_.back(), Eigen::Array2d::Zero());
  // Unlike clamp, these also bring the NaN of a damaged map into range.
  const double level = std::fmin(std::fmax(std::log2(width * levels_.front().width), 0), countOf(levels_) - 1);
  const auto finer = static_cast<size_t>(level);
  const auto part = static_cast<float>(level - std::floor(level));
  if (part == 0) return blendIn(levels_[finer], place);
  return (1 - part) * blendIn(levels_[finer], place) + part * blendIn(levels_[finer + 1], place);
}

}  // namespace mapc
