#include "world/luxel_blend.h"

#include <algorithm>
#include <cmath>

namespace mapc {

Rgb blendLuxels(const Lighting& lighting, const World::Face& face, int firstLuxel, const std::array<double, 2>& place) {
  std::array<std::array<int, 2>, 2> around{};
  std::array<float, 2> share{};
  for (size_t axis = 0; axis < 2; ++axis) {
    // Unlike clamp, these also bring the NaN of a damaged map into range.
    const double at = std::fmin(std::fmax(place[axis] - face.luxelMin[axis], 0), face.luxelSpan[axis]);
    const int before = static_cast<int>(at);
    around[axis] = {before, std::min(before + 1, face.luxelSpan[axis])};
    share[axis] = static_cast<float>(at - before);
  }
  const auto alongRow = [&](int row) -> Rgb {
    const int first = firstLuxel + row * (face.luxelSpan[0] + 1);
    return lighting.luxels[first + around[0][0]].decode() * (1 - share[0]) +
           lighting.luxels[first + around[0][1]].decode() * share[0];
  };
  return alongRow(around[1][0]) * (1 - share[1]) + alongRow(around[1][1]) * share[1];
}

}  // namespace mapc
