#pragma once

#include <string_view>

#include "world/family.h"

namespace mapc {

/// Whether lighting acts on this `_*` or `zhlt_*` key of a Quake or GoldSrc entity.
bool isLightKey(Family family, std::string_view lowerCaseKey);

}  // namespace mapc
