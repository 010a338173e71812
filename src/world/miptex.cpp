#include "world/miptex.h"

#include "support/bytes.h"
#include "support/indices.h"
#include "world/texels.h"

namespace mapc {
namespace {

constexpr size_t kNameSize = 16;
constexpr uint32_t kHeaderSize = kNameSize + 6 * sizeof(uint32_t);
constexpr uint32_t kLargestSide = 16384;

}  // namespace

Texture readMiptex(std::string_view bytes, bool hasPalette) {
  ByteReader in(bytes);
  const std::string_view name = in.readName(kNameSize);
  const auto [width, height] = in.read<std::array<uint32_t, 2>>();
  if (std::max(width, height) > kLargestSide) throw MapError("damaged-file", "a texture's size is out of range");
  Texture texture{std::string(name), {}, static_cast<int>(width), static_cast<int>(height)};
  const auto offsets = in.read<std::array<uint32_t, 4>>();
  texture.isEmbedded = offsets[0] != 0;
  for (size_t level = 0; level < offsets.size() && texture.isEmbedded; ++level) {
    in = ByteReader(bytes, offsets[level]);
    texture.mips += in.take(int64_t{width >> level} * (height >> level));
  }
  if (hasPalette && texture.isEmbedded) {
    texture.palette = in.take(3 * std::min<int64_t>(in.read<uint16_t>(), 256));
    texture.palette.resize(kPaletteBytes);
  }
  measureReflectivity(texture);
  return texture;
}

std::string writeMiptex(const Texture& texture, bool hasPalette) {
  std::string bytes = texture.name.substr(0, kNameSize - 1);
  bytes.resize(kNameSize);
  append<std::array<int32_t, 2>>(bytes, {texture.width, texture.height});
  for (uint32_t level = 0, offset = kHeaderSize; level < 4; ++level) {
    append<uint32_t>(bytes, texture.isEmbedded ? offset : 0);
    offset += (texture.width >> level) * (texture.height >> level);
  }
  if (!texture.isEmbedded) return bytes;
  bytes += texture.mips;
  if (hasPalette) {
    append<uint16_t>(bytes, 256);
    bytes += texture.palette;
    append<uint16_t>(bytes, 0);
  }
  bytes.resize((bytes.size() + 3) / 4 * 4);
  return bytes;
}

void measureReflectivity(Texture& texture) {
  const bool isKnown = hasPixels(texture) && !texture.palette.empty();
  texture.reflectivity = isKnown ? meanColourOf(texture, 2.2F).colour : Rgb::Constant(kOrdinaryReflectivity);
}

std::string frameSetOf(std::string_view name) {
  if (name.size() < 2 || (name[0] != '+' && name[0] != '-')) return {};
  return name[0] + std::string(name.substr(2));
}

}  // namespace mapc
