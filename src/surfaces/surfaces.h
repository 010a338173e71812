#pragma once

#include <vector>

#include "support/runner.h"
#include "world/level.h"
#include "world/target.h"
#include "world/world.h"

namespace mapc {

/// A world with its entities, trees and faces, given each model's polygons and tree.
/// It has all of the level's materials and texinfos, under the same numbers.
World buildSurfaces(const Level& level, const std::vector<ModelPolygons>& polygons, const std::vector<Tree>& trees,
                    const Target& target, Runner& runner);

/// Removes the texinfos that no face or brush side uses, and then such textures.
void dropUnusedTexinfos(World& world);

}  // namespace mapc
