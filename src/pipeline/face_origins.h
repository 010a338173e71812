#pragma once

#include "world/face_origin.h"
#include "world/level.h"
#include "world/world.h"

namespace mapc {

/// Per face of a world that was built from the level, the side under its middle. They are matched by place, so this
/// serves a world that was reused or read from a file too.
std::vector<FaceOrigin> faceOriginsOf(const World& world, const Level& level);

}  // namespace mapc
