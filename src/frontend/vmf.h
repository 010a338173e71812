#pragma once

#include <string>
#include <string_view>

#include "frontend/map_file.h"
#include "world/target.h"

namespace mapc {

/// Reads a Hammer .vmf. Throws MapError where the syntax is broken; other problems go to `diagnostics`.
MapFile parseVmf(std::string_view text, const std::string& file, const Target& target, Diagnostics& diagnostics);

}  // namespace mapc
