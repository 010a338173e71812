#pragma once

#include "world/world.h"

namespace mapc {

/// Throws MapError unless every part of the world names only parts that exist and its trees are trees,
/// which is what lets all other code use a world from a file without checking.
void checkReferences(const World& world);

}  // namespace mapc
