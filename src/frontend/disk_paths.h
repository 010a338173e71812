#pragma once

#include "frontend/map_file.h"

namespace mapc {

/// Editors save some files by their whole path, which no player has, and which may hold the mapper's name. This leaves
/// the part that a game can find. The world's list of WADs stays where the family reads it.
void cutDiskPaths(MapFile& map, bool readsWads, Diagnostics& diagnostics);

}  // namespace mapc
