#pragma once

#include "frontend/map_file.h"

namespace mapc {

/// The walls that seal a box, from -x to +z.
std::array<Bounds, 6> wallBoxesAround(const Bounds& box);

/// Removes the brushes and entities that are wholly outside all the boxes.
void keepInside(MapFile& map, const std::vector<Bounds>& boxes);

/// Leaves only a box of the map, with sky round it, its sun, and a place for the player to start.
void cutToRegion(MapFile& map, const Bounds& region, bool isForSource, Diagnostics& diagnostics);

}  // namespace mapc
