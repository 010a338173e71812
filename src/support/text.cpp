#include "support/text.h"

#include <charconv>
#include <cmath>
#include <limits>

#include "support/diagnostics.h"

namespace mapc {

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lowerCase(c);
  return lower;
}

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

std::string_view plainText(std::string_view text, const std::string& file) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw MapError("syntax", "the file was saved as UTF-16, which no map tool reads; save it as UTF-8", {file, 1});
  }
  return withoutByteOrderMark(text);
}

std::string contentPath(std::string_view path) {
  std::string clean;
  for (const char c : path) {
    if (c != '/' && c != '\\') {
      clean += lowerCase(c);
    } else if (!clean.empty() && clean.back() != '/') {
      clean += '/';
    }
  }
  return clean;
}

std::optional<size_t> parseNumbers(std::string_view text, std::span<double> numbers) {
  const auto isSeparator = [](char c) {
    return c == ' ' || c == '(' || c == ')' || c == '[' || c == ']' || c == '{' || c == '}' || (c >= '\t' && c <= '\r');
  };
  const char* at = text.data();
  const char* const end = at + text.size();
  for (size_t count = 0;; ++count) {
    while (at != end && isSeparator(*at)) ++at;
    if (at == end) return count;
    if (count == numbers.size()) return std::nullopt;
    if (*at == '+') ++at;
    const auto [next, error] = std::from_chars(at, end, numbers[count]);
    if (error != std::errc{} || !std::isfinite(numbers[count]) || (next != end && !isSeparator(*next))) {
      return std::nullopt;
    }
    at = next;
  }
}

std::optional<double> parseNumber(std::string_view text) {
  double number = 0;
  if (parseNumbers(text, {&number, 1}) != 1U) return std::nullopt;
  return number;
}

std::optional<int> parseInteger(std::string_view text) {
  const std::optional<double> number = parseNumber(text);
  if (!number || std::abs(*number) > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(*number);
}

}  // namespace mapc
