#pragma once

#include <string>
#include <string_view>

#include "assets/search_paths.h"
#include "world/level.h"
#include "world/target.h"

namespace mapc {

/// Reads a Hammer map. Throws MapError where the syntax is broken; other problems go to `diagnostics`.
Level readVmf(std::string_view text, const std::string& file, SearchPaths& content, const Target& target,
              Diagnostics& diagnostics);

}  // namespace mapc
