#pragma once

#include <array>
#include <cstdlib>
#include <vector>

#include "catch.h"
#include "support/text.h"

namespace mapc::test {

/// The seeds of a property: from `first` up to `end`, and those that once found a fault. For a longer search,
/// MAPC_SEEDS="FIRST END" gives the range instead.
inline std::vector<int> seeds(int first, int end, std::vector<int> found = {}) {
  if (const char* asked = std::getenv("MAPC_SEEDS")) {  // NOLINT(concurrency-mt-unsafe): nothing sets variables
    std::array<double, 2> range{};
    REQUIRE(parseNumbers(asked, range) == range.size());
    first = static_cast<int>(range[0]);
    end = static_cast<int>(range[1]);
    found.clear();
  }
  for (int seed = first; seed < end; ++seed) found.push_back(seed);
  return found;
}

}  // namespace mapc::test
