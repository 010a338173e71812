#pragma once

#include "world/target.h"
#include "world/world.h"

namespace mapc {

/// Whether the world's file has the layout that the target's games read.
inline bool hasFormatOf(const World& world, const Target& target) {
  return world.version == target.bspVersion && world.lumpVersionFirst == target.lumpVersionFirst;
}

}  // namespace mapc
