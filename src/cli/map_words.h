#pragma once

#include <string>

#include "world/world.h"

// Names for the parts of a compiled map, safe to print.
namespace mapc {

/// "0 64 8.5"
std::string wordsForPlace(const Vec3& place);
/// "light 'hall' (id 12)", with whichever of those it has.
std::string wordsForEntity(const Entity& entity);
/// "face 40 (brick/wall, side 7, of func_door (id 12))"
std::string wordsForFace(const World& world, int face);

}  // namespace mapc
