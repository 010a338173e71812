#pragma once

#include "world/world.h"

namespace mapc {

/// Gives each corner of each face the mean normal of the faces there that are smoothed with it.
void addCornerNormals(World& world);

}  // namespace mapc
