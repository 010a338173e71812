#pragma once

#include "inspect/scene/scene.h"

namespace mapc {

/// Adds a Source world's static props, and its prop entities at rest.
void addPropModels(const World& world, PictureShelf& pictures, SearchPaths& content, Scene& scene,
                   Diagnostics& diagnostics);

}  // namespace mapc
