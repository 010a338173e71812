#pragma once

#include <string>
#include <string_view>

#include "frontend/map_file.h"

namespace mapc {

/// Reads a .map, with each face in any of the syntaxes that editors write. An entity's id is its place in the file, and
/// a brush's its place in its entity, both from 0.
/// Throws MapError where the syntax is broken; other problems go to `diagnostics`.
MapFile parseMap(std::string_view text, const std::string& file, Diagnostics& diagnostics);

}  // namespace mapc
