#pragma once

#include "assets/key_values.h"
#include "support/diagnostics.h"
#include "world/displacement.h"

namespace mapc {

/// Reads a side's dispinfo block. Throws MapError, with `source` moved to the line that is wrong.
Sculpting readDispinfo(const KeyValue& block, const SourceRef& source, const Diagnostics::Place& place,
                       Diagnostics& diagnostics);

}  // namespace mapc
