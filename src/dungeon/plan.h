#pragma once

#include "dungeon/dungeon.h"
#include "inspect/render.h"

namespace mapc::dungeon {

/// Each floor from above, as it is before it is turned. They are in reading order, from the top one down.
Image planOf(const Dungeon& dungeon);

}  // namespace mapc::dungeon
