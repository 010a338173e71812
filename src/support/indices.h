#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mapc {

/// A container's size as the int that indexes it. Every count in a map fits.
template <class Container>
constexpr int countOf(const Container& container) {
  return static_cast<int>(container.size());
}

/// A run of consecutive items in some list.
struct Range {
  int first = 0;
  int count = 0;

  [[nodiscard]] int end() const { return first + count; }

  template <class T>
  [[nodiscard]] std::span<const T> of(const std::vector<T>& items) const {
    return count == 0 ? std::span<const T>() : std::span(items).subspan(first, count);
  }

  bool operator==(const Range&) const = default;
};

}  // namespace mapc
