#pragma once

#include "dungeon/brush.h"

namespace mapc::dungeon {

inline constexpr int kPatternSide = 128;

/// A square picture that tiles, in shades from 0 to 255.
struct Pattern {
  int side = kPatternSide;
  std::vector<int> shades = {};

  /// The next mipmap. That of a single texel has none.
  [[nodiscard]] Pattern halved() const;
};

Pattern patternOf(Surface surface);

}  // namespace mapc::dungeon
