#pragma once

#include <vector>

#include "support/bytewise_map.h"
#include "world/world.h"

namespace mapc {

/// Adds planes to a world's list as they come into use, each pair of opposites once.
class PlaneTable {
 public:
  explicit PlaneTable(std::vector<World::StoredPlane>& planes);

  /// Even for a canonical plane, odd for its opposite.
  int indexOf(const Plane& plane);

 private:
  std::vector<World::StoredPlane>& planes_;
  BytewiseMap<std::array<float, 4>, int> known_;
};

}  // namespace mapc
