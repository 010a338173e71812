#pragma once

#include <string>
#include <string_view>

namespace mapc {

/// Text from a map, with '?' for each control character, in any 8-bit code or in UTF-8, so that it drives no terminal.
std::string printable(std::string_view text);

}  // namespace mapc
