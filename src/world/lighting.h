#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "support/indices.h"
#include "world/light.h"

namespace mapc {

/// A colour as three mantissas with one exponent: a third the size of floats, and good to 0.4%.
struct Rgbe {
  std::array<uint8_t, 3> mantissas{};
  int8_t exponent = 0;

  static Rgbe encode(const Rgb& colour) {
    const float largest = std::min(colour.maxCoeff(), 0x1p100F);
    if (!(largest > 0x1p-100F)) return {};
    // The largest mantissa comes to lie between 128 and 255.
    const int power = static_cast<int>(std::bit_cast<uint32_t>(largest) >> 23) - 127 - 7;
    const auto scale = std::bit_cast<float>(static_cast<uint32_t>(127 - power) << 23);
    const auto mantissa = [&](float c) { return static_cast<uint8_t>(std::clamp(c * scale + 0.5F, 0.0F, 255.0F)); };
    return {{mantissa(colour[0]), mantissa(colour[1]), mantissa(colour[2])}, static_cast<int8_t>(power)};
  }

  [[nodiscard]] Rgb decode() const {
    return Rgb(mantissas[0], mantissas[1], mantissas[2]) * std::ldexp(1.0F, exponent);
  }
};

/// A luxel holds its light times this.
inline constexpr float kLuxelScale = 255;

inline constexpr uint8_t kNoStyle = 255;
inline constexpr int kStylesPerFace = 4;

/// Where a face's lightmaps are: by style, then map, then row. Before them is each style's typical colour, last first.
struct FaceLight {
  std::array<uint8_t, kStylesPerFace> styles{kNoStyle, kNoStyle, kNoStyle, kNoStyle};
  int firstLuxel = -1;  ///< -1 where the face has none.

  [[nodiscard]] int styleCount() const {
    return static_cast<int>(std::ranges::find(styles, kNoStyle) - styles.begin());
  }
};

/// The indirect light at a point, as seen facing +x, -x, +y, -y, +z and -z.
struct AmbientSample {
  std::array<Rgbe, 6> cube{};
  std::array<uint8_t, 3> position{};  ///< Within the leaf's box, in 255ths.
};

enum class DynamicRange { Low, High };

/// Everything baked for one dynamic range.
struct Lighting {
  std::vector<FaceLight> faces;  ///< One per face, or none.
  std::vector<Rgbe> luxels;
  std::vector<Light> lights;
  /// Per leaf, its samples. A leaf with none names in `first` the leaf that it borrows from.
  std::vector<Range> leafAmbient;
  std::vector<AmbientSample> ambient;

  [[nodiscard]] bool isBaked() const { return !luxels.empty() || !lights.empty(); }
};

}  // namespace mapc
