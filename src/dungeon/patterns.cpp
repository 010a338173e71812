#include "dungeon/patterns.h"

#include "support/hash.h"

namespace mapc::dungeon {
namespace {

/// From -16 to 16, and the same for the same place.
int speckAt(int x, int y) { return static_cast<int>(scramble(uint64_t{1024} * y + x) % 33) - 16; }

/// Specks this far apart each way, blended.
int cloudAt(int x, int y, int width, int height) {
  int sum = 0;
  for (const int right : {0, 1}) {
    for (const int down : {0, 1}) {
      const int weight = (right == 1 ? x % width : width - x % width) * (down == 1 ? y % height : height - y % height);
      sum +=
          weight * speckAt((x / width + right) % (kPatternSide / width), (y / height + down) % (kPatternSide / height));
    }
  }
  return sum / (width * height);
}

/// Courses of blocks, each shifted against the one above, with dark joints and a bright upper edge.
int blockAt(int x, int y, int width, int height, int shift) {
  const int along = (x + y / height * shift) % kPatternSide;
  if (along % width < 2 || y % height < 2) return -60;
  return speckAt(along / width + 200, y / height) + (y % height == 2 ? 20 : 0);
}

int shadeOf(Surface surface, int x, int y) {
  const int grain = speckAt(x, y) / 2 + cloudAt(x, y, 8, 8) / 2;
  switch (surface) {
    case Surface::Wall:
      return 160 + grain + blockAt(x, y, 64, 32, 32);
    case Surface::Floor:
      return 140 + grain + blockAt(x, y, 32, 32, 0);
    case Surface::Ceiling:
      return 130 + grain + blockAt(x, y, 64, 64, 0) / 2;
    case Surface::Trim:
      return 185 + grain + blockAt(x, y, 128, 16, 0) / 2;
    case Surface::Timber:
      return 150 + grain + 2 * cloudAt(x, y, 32, 2);
    case Surface::Earth:
      return 160 + 2 * grain + 2 * cloudAt(x, y, 32, 32);
    case Surface::Sky:
    case Surface::Hidden:
      break;
  }
  return 215 + 2 * cloudAt(x, y, 32, 16);
}

}  // namespace

Pattern Pattern::halved() const {
  Pattern half{side / 2};
  for (const Cell& texel : cellsOf(Rect(Cell::Zero(), Cell::Constant(half.side)))) {
    const int first = 2 * (texel.y() * side + texel.x());
    half.shades.push_back((shades[first] + shades[first + 1] + shades[first + side] + shades[first + side + 1] + 2) /
                          4);
  }
  return half;
}

Pattern patternOf(Surface surface) {
  Pattern pattern;
  for (const Cell& texel : cellsOf(Rect(Cell::Zero(), Cell::Constant(kPatternSide))))
    pattern.shades.push_back(shadeOf(surface, texel.x(), texel.y()));
  return pattern;
}

}  // namespace mapc::dungeon
