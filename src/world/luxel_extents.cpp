#include "world/luxel_extents.h"

#include <algorithm>

namespace mapc {

Projection luxelsOfTexels(Projection texels) {
  for (ProjectionAxis& axis : texels) {
    for (float& component : axis.direction) component /= kTexelsPerLuxel;
    axis.offset /= kTexelsPerLuxel;
  }
  return texels;
}

Range luxelExtent(const ProjectionAxis& texels, const Winding& corners, Arithmetic arithmetic) {
  constexpr float kFarthest = 1e9F;
  const auto [x, y, z] = texels.direction;
  float least = kFarthest;
  float greatest = -kFarthest;
  for (const Vec3& corner : corners) {
    const Vec3f stored = corner.cast<float>();
    const float sum = arithmetic == Arithmetic::Floats
                          ? stored.x() * x + stored.y() * y + stored.z() * z + texels.offset
                          : static_cast<float>(corner.x() * x + corner.y() * y + corner.z() * z + texels.offset);
    const float coordinate = std::fmax(std::fmin(sum, kFarthest), -kFarthest);
    least = std::min(least, coordinate);
    greatest = std::max(greatest, coordinate);
  }
  if (corners.empty()) return {};
  const auto first = static_cast<int>(std::floor(least / kTexelsPerLuxel));
  return {first, static_cast<int>(std::ceil(greatest / kTexelsPerLuxel)) - first};
}

void setLuxelExtents(World::Face& face, const Projection& texels, const Winding& corners) {
  for (size_t axis = 0; axis < 2; ++axis) {
    const Range extent = luxelExtent(texels[axis], corners);
    face.luxelMin[axis] = extent.first;
    face.luxelSpan[axis] = extent.count;
  }
}

}  // namespace mapc
