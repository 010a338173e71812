#pragma once

#include <cstdint>
#include <optional>

namespace mapc::dungeon {

struct Options {
  uint64_t seed = 1;
  int rooms = 24;                  ///< On all floors together.
  std::optional<int> floors = {};  ///< The least number; no more than `rooms`.
  bool detail = false;
  bool courtyards = false;
  bool terrain = false;
  double degrees = 0;  ///< Counter-clockwise, about the z axis.
};

}  // namespace mapc::dungeon
