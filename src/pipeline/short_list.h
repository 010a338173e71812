#pragma once

#include <fmt/ranges.h>

#include <span>
#include <string>

namespace mapc {

/// "a, b and 3 more"
inline std::string shortListOf(std::span<const std::string> items, size_t most) {
  if (items.size() <= most) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(items.first(most), ", "), items.size() - most);
}

}  // namespace mapc
