#pragma once

#include <algorithm>
#include <string_view>

namespace mapc {

/// Whether a list of words, with spaces between them, has this one.
constexpr bool listsWord(std::string_view list, std::string_view word) {
  while (!list.empty() && !word.empty()) {
    const size_t length = std::min(list.find(' '), list.size());
    if (list.substr(0, length) == word) return true;
    list.remove_prefix(std::min(length + 1, list.size()));
  }
  return false;
}

}  // namespace mapc
