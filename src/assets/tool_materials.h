#pragma once

#include <optional>
#include <string_view>

#include "world/texture.h"

namespace mapc {

/// The stock material of this name under tools/, so that a map compiles with no game installed.
std::optional<Material> stockToolMaterial(std::string_view name);

}  // namespace mapc
