#pragma once

#include "inspect/scene/scene.h"

namespace mapc {

/// Adds a mesh for the world and for each brush entity, with a part for each face.
void addBrushModels(const World& world, PictureShelf& pictures, Scene& scene);

}  // namespace mapc
