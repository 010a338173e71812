#include "support/printable.h"

#include <algorithm>
#include <bit>

#include "support/platform.h"

namespace mapc {

std::string printable(std::string_view text) {
  const std::string recoded = forTerminal(text);
  text = recoded;
  const auto isControl = [](unsigned char c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); };
  const auto continues = [](unsigned char c) { return c >> 6 == 2; };
  std::string shown;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const size_t length = std::countl_one(first);
    const bool isUtf8 = first >= 0xC2 && first <= 0xF4 && length <= text.size() &&
                        std::ranges::all_of(text.substr(1, length - 1), continues);
    const std::string_view character = text.substr(0, isUtf8 ? length : 1);
    // After 0xC2 comes the code itself.
    shown += isControl(isUtf8 && first == 0xC2 ? character.back() : first) ? "?" : character;
    text.remove_prefix(character.size());
  }
  return shown;
}

}  // namespace mapc
