#pragma once

#include "world/world.h"

namespace mapc::test {

inline const World::Leaf& leafAt(const World& world, const Vec3& point) {
  return world.leaves[world.treeOf(world.models.front()).leafAt(point)];
}

/// By the PVS.
inline bool sees(const World& world, const Vec3& from, const Vec3& to) {
  return testBit(world.visibility.pvs[leafAt(world, from).cluster], leafAt(world, to).cluster);
}

}  // namespace mapc::test
