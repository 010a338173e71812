#pragma once

#include "frontend/map_file.h"

namespace mapc {

/// Leaves out the layers that TrenchBroom's own export would, and then removes all of its `_tb_` keys.
void applyTrenchBroomKeys(MapFile& map, Diagnostics& diagnostics);

}  // namespace mapc
