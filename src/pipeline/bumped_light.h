#pragma once

#include "pipeline/opened_map.h"

namespace mapc {

/// The map with every face bumped and quickly lit again, which shows where each luxel's light comes from.
/// Nothing where its faces are all bumped already, or after a warning.
std::optional<World> withBumpedLight(OpenedMap& map, DynamicRange range);

}  // namespace mapc
