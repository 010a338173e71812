#include "support/input_limits.h"

#include <fmt/format.h>

namespace mapc {

void requireAtMost(uint64_t count, uint64_t most, std::string_view what, const SourceRef& source,
                   const Diagnostics::Place& place) {
  if (count <= most) return;
  throw MapError("too-large", fmt::format("there are {} {}, and mapc takes at most {}", count, what, most), source,
                 place);
}

}  // namespace mapc
