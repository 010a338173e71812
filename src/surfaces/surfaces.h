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

/// Tells Source how far the playable world reaches: its faces, less the sky and the 3D skybox.
void setWorldExtent(World& world, const Tree& tree);

/// Adds the other frames of the world's animated textures.
void addFrames(World& world, const Level& level);

/// Removes the texinfos that no face or brush side uses, and then such textures.
void dropUnusedTexinfos(World& world);

}  // namespace mapc
