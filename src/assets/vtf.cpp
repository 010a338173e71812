#include "assets/vtf.h"

#include <fmt/format.h>
#include <squish.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "support/bytes.h"
#include "support/text.h"

namespace mapc {
namespace {

/// A run of a pixel's bits, counted from the lowest. One of no bits is always full.
struct Channel {
  int first = 0;
  int bits = 0;
};

constexpr Channel byte(int index) { return {8 * index, 8}; }

enum class Coding { Plain, BlueIsHole, LinearHalves };

struct PixelFormat {
  int number;
  int bytes;                        ///< Of a pixel, or where compressed of a block of sixteen.
  std::array<Channel, 4> channels;  ///< Red, green, blue and alpha.
  Coding coding = Coding::Plain;
  int compression = 0;
};

constexpr std::array<Channel, 4> kRgb{byte(0), byte(1), byte(2)};
constexpr std::array<Channel, 4> kBgr{byte(2), byte(1), byte(0)};
constexpr std::array<Channel, 4> kRgba{byte(0), byte(1), byte(2), byte(3)};
constexpr std::array<Channel, 4> kWideRgba{{{0, 16}, {16, 16}, {32, 16}, {48, 16}}};

constexpr std::array kFormats{
    PixelFormat{0, 4, kRgba},
    PixelFormat{1, 4, {byte(3), byte(2), byte(1), byte(0)}},
    PixelFormat{2, 3, kRgb},
    PixelFormat{3, 3, kBgr},
    PixelFormat{4, 2, {{{0, 5}, {5, 6}, {11, 5}}}},
    PixelFormat{5, 1, {byte(0), byte(0), byte(0)}},
    PixelFormat{6, 2, {byte(0), byte(0), byte(0), byte(1)}},
    PixelFormat{8, 1, {{{}, {}, {}, byte(0)}}},
    PixelFormat{9, 3, kRgb, Coding::BlueIsHole},
    PixelFormat{10, 3, kBgr, Coding::BlueIsHole},
    PixelFormat{11, 4, {byte(3), byte(0), byte(1), byte(2)}},  // not in the order that its name, ARGB, says
    PixelFormat{12, 4, {byte(2), byte(1), byte(0), byte(3)}},
    PixelFormat{13, 8, {}, {}, squish::kDxt1},
    PixelFormat{14, 16, {}, {}, squish::kDxt3},
    PixelFormat{15, 16, {}, {}, squish::kDxt5},
    PixelFormat{16, 4, kBgr},
    PixelFormat{17, 2, {{{11, 5}, {5, 6}, {0, 5}}}},
    PixelFormat{18, 2, {{{10, 5}, {5, 5}, {0, 5}}}},
    PixelFormat{19, 2, {{{8, 4}, {4, 4}, {0, 4}, {12, 4}}}},
    PixelFormat{20, 8, {}, {}, squish::kDxt1},
    PixelFormat{21, 2, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}}},
    PixelFormat{22, 2, {byte(0), byte(1)}},
    PixelFormat{23, 4, kRgba},
    PixelFormat{24, 8, kWideRgba, Coding::LinearHalves},
    PixelFormat{25, 8, kWideRgba},
    PixelFormat{26, 4, kRgba},
};

const PixelFormat& formatNumbered(int number) {
  const auto found = std::ranges::find(kFormats, number, &PixelFormat::number);
  if (found == kFormats.end())
    throw MapError("bad-asset", fmt::format("its pixels are in format {}, which is not read", number));
  return *found;
}

int64_t bytesOf(const PixelFormat& format, int64_t width, int64_t height) {
  return format.bytes * (format.compression != 0 ? ((width + 3) / 4) * ((height + 3) / 4) : width * height);
}

std::array<uint8_t, 4> pixelOf(std::string_view bytes, const PixelFormat& format) {
  uint64_t stored = 0;
  bytes.copy(reinterpret_cast<char*>(&stored), format.bytes);
  std::array<uint8_t, 4> pixel{255, 255, 255, 255};
  for (size_t i = 0; i < pixel.size(); ++i) {
    const auto [first, bits] = format.channels[i];
    if (bits == 0) continue;
    const uint32_t full = (1U << bits) - 1;
    const auto value = static_cast<uint16_t>(stored >> first & full);
    if (format.coding == Coding::LinearHalves) {
      const float light =
          std::fmin(std::fmax(static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(value)), 0.0F), 1.0F);
      pixel[i] = static_cast<uint8_t>(std::lround(255 * (i < 3 ? std::pow(light, 1 / 2.2F) : light)));
    } else {
      pixel[i] = static_cast<uint8_t>(bits == 8 ? value : (255U * value + full / 2) / full);
    }
  }
  const bool isHole = format.coding == Coding::BlueIsHole && pixel == std::array<uint8_t, 4>{0, 0, 255, 255};
  return isHole ? std::array<uint8_t, 4>{} : pixel;
}

uint32_t minorVersionOf(std::string_view vtf) { return ByteReader(vtf, 8).read<uint32_t>(); }

/// At one size, the file has every face and slice of every frame.
int64_t picturesAt(std::string_view vtf, int level) {
  constexpr uint32_t kIsCubemap = 0x4000;
  const auto [frames, firstFrame] = ByteReader(vtf, 24).read<std::array<uint16_t, 2>>();
  const bool hasSphereMap = minorVersionOf(vtf) < 5 && firstFrame != 0xFFFF;
  const int faces = (ByteReader(vtf, 20).read<uint32_t>() & kIsCubemap) == 0 ? 1 : hasSphereMap ? 7 : 6;
  const int depth = minorVersionOf(vtf) < 2 ? 1 : ByteReader(vtf, 63).read<uint16_t>();
  return int64_t{faces} * std::max<int>(frames, 1) * std::max(depth >> level, 1);
}

/// Where the smallest of the mipmaps starts.
int64_t firstImageOf(std::string_view vtf) {
  constexpr uint32_t kImageResource = 0x30;
  if (minorVersionOf(vtf) < 3) {
    const auto thumbnail = ByteReader(vtf, 57).read<int32_t>();
    const auto [width, height] = ByteReader(vtf, 61).read<std::array<uint8_t, 2>>();
    const bool hasThumbnail = thumbnail >= 0 && width > 0;
    return ByteReader(vtf, 12).read<uint32_t>() +
           (hasThumbnail ? bytesOf(formatNumbered(thumbnail), width, height) : 0);
  }
  ByteReader resources(vtf, 80);
  for (auto left = ByteReader(vtf, 68).read<uint32_t>(); left > 0; --left) {
    if (const auto [tag, offset] = resources.read<std::array<uint32_t, 2>>(); (tag & 0xFFFFFF) == kImageResource)
      return offset;
  }
  throw MapError("bad-asset", "it has no picture");
}

}  // namespace

std::string textureFileOf(std::string_view name) {
  std::string path = contentPath(name);
  const size_t dot = path.rfind('.');
  if (dot != std::string::npos && path.find('/', dot) == std::string::npos && !path.ends_with(".hdr")) path.resize(dot);
  return fmt::format("{}{}.vtf", path.starts_with("materials/") ? "" : "materials/", path);
}

// Every version starts alike.
void readVtfHeader(std::string_view vtf, Texture& texture) {
  if (vtf.size() < kVtfHeaderBytes || !vtf.starts_with(std::string_view("VTF\0", 4)))
    throw MapError("bad-asset", "it is not a VTF");
  const auto [width, height] = ByteReader(vtf, 16).read<std::array<uint16_t, 2>>();
  const auto reflectivity = ByteReader(vtf, 32).read<std::array<float, 3>>();
  texture.width = std::max<int>(width, 1);
  texture.height = std::max<int>(height, 1);
  if (const Rgb value(reflectivity.data()); value.allFinite()) texture.reflectivity = value;
}

Picture readVtfPicture(std::string_view vtf, int mostSide) {
  Texture whole;
  readVtfHeader(vtf, whole);
  const PixelFormat& format = formatNumbered(ByteReader(vtf, 52).read<int32_t>());
  const auto sideAt = [](int side, int level) { return std::max(side >> level, 1); };

  int level = std::clamp(ByteReader(vtf, 56).read<uint8_t>() - 1, 0, 16);
  ByteReader in(vtf, firstImageOf(vtf));
  for (; level > 0 && sideAt(std::max(whole.width, whole.height), level - 1) <= mostSide; --level) {
    // One is taken first, which keeps the product in range.
    const auto size = std::ssize(in.take(bytesOf(format, sideAt(whole.width, level), sideAt(whole.height, level))));
    in.take(std::min<int64_t>(picturesAt(vtf, level) - 1, std::ssize(vtf)) * size);
  }
  Picture picture{sideAt(whole.width, level), sideAt(whole.height, level), {}};
  const std::string_view bytes = in.take(bytesOf(format, picture.width, picture.height));

  picture.pixels.resize(static_cast<size_t>(picture.width) * picture.height);
  if (format.compression != 0) {
    squish::DecompressImage(picture.pixels.front().data(), picture.width, picture.height, bytes.data(),
                            format.compression);
    return picture;
  }
  for (size_t i = 0; i < picture.pixels.size(); ++i)
    picture.pixels[i] = pixelOf(bytes.substr(i * format.bytes), format);
  return picture;
}

}  // namespace mapc
