#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstring>

#include "support/hash.h"

namespace mapc {

/// Hashes a key that has no padding by its bytes. Float keys must not hold -0, which equals 0.
struct BytewiseHash {
  template <class Key>
  size_t operator()(const Key& key) const {
    std::array<uint64_t, (sizeof(Key) + 7) / 8> words{};
    std::memcpy(words.data(), static_cast<const void*>(&key), sizeof(Key));
    uint64_t hash = 0;
    for (const uint64_t word : words) hash = scramble(hash ^ word);
    return hash;
  }
};

/// Its entries move as it grows.
template <class Key, class Value>
using BytewiseMap = boost::unordered_flat_map<Key, Value, BytewiseHash>;

}  // namespace mapc
