#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "support/hash.h"
#include "support/indices.h"

namespace mapc::dungeon {

/// The same numbers on every platform, which the standard distributions and std::shuffle do not promise.
/// Never roll twice among one call's arguments: their order is up to the compiler.
class Dice {
 public:
  /// Each job has its own numbers, so an option that adds to a level leaves the rest of it as it was.
  enum class Job { Layout, Ground, Ornaments, Population };

  Dice(uint64_t seed, Job job) : state_(scramble(scramble(seed) + static_cast<uint64_t>(job))) {}

  int below(int count) { return static_cast<int>(scramble(state_++) % static_cast<uint64_t>(count)); }
  /// Both ends are included.
  int between(int least, int greatest) { return least + below(greatest - least + 1); }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (int left = countOf(items); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  uint64_t state_;
};

}  // namespace mapc::dungeon
