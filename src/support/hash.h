#pragma once

#include <bit>
#include <cstdint>

namespace mapc {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014): every bit of the key reaches every bit of the result.
constexpr uint64_t scramble(uint64_t key) {
  key += 0x9E3779B97F4A7C15;
  key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9;
  key = (key ^ (key >> 27)) * 0x94D049BB133111EB;
  return key ^ (key >> 31);
}

/// A number in [0, 1) that depends only on what is being sampled, never on which thread asks or when.
constexpr float keyedRandom(uint64_t key) { return static_cast<float>(scramble(key) >> 40) * 0x1p-24F; }

}  // namespace mapc
