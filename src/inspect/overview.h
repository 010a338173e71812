#pragma once

#include <optional>
#include <vector>

#include "world/world.h"

namespace mapc {

/// A look straight down, without perspective, with x to the right and y up the picture. Ceilings are seen through.
struct Overview {
  Bounds bounds;             ///< Nothing above them is drawn.
  std::vector<bool> hidden;  ///< Per face: the sky, and the scenery of a 3D skybox.

  /// In units, where the bounds just fit in the middle of a picture.
  [[nodiscard]] double pixelSize(int width, int height) const {
    return std::max(bounds.sizes().x() / width, bounds.sizes().y() / height);
  }
};

/// Of all that is below a height. Nothing where no floor is.
std::optional<Overview> overviewOf(const World& world, std::optional<double> below = {});

}  // namespace mapc
