#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// Text in maps is bytes in an unknown code page, so case means ASCII case and numbers ignore the locale.
namespace mapc {

constexpr char lowerCase(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
std::string lowerCase(std::string_view text);

constexpr bool equalIgnoringCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (lowerCase(a[i]) != lowerCase(b[i])) return false;
  }
  return true;
}

std::string_view withoutByteOrderMark(std::string_view text);
/// The same for a file that must be in an 8-bit encoding. Throws MapError where it is not.
std::string_view plainText(std::string_view text, const std::string& file);

/// A content path as games compare them: lower case, with single forward slashes and none in front.
std::string contentPath(std::string_view path);

/// Reads finite numbers that spaces or brackets separate into `numbers`, and returns how many there were.
/// Returns nothing where the text holds anything else, such as a decimal comma, or too many.
std::optional<size_t> parseNumbers(std::string_view text, std::span<double> numbers);

/// The one number that `text` holds.
std::optional<double> parseNumber(std::string_view text);

/// The one number that `text` holds, less its fraction, where an int can hold it.
std::optional<int> parseInteger(std::string_view text);

}  // namespace mapc
