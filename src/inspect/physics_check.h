#pragma once

#include <string>
#include <vector>

#include "world/world.h"

namespace mapc {

/// What is wrong with a world's physics lump, a line per fault. Shares no code with the lump's writer.
std::vector<std::string> physicsFaults(const World& world);

}  // namespace mapc
