#include "frontend/light_numbers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "frontend/entity_keys.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr std::string_view kSpace = " \t";

/// The numbers with which the first words start.
std::vector<double> leadingNumbers(std::string_view text, size_t most) {
  std::vector<double> numbers;
  for (size_t at = text.find_first_not_of(kSpace); at < text.size() && numbers.size() < most;
       at = text.find_first_not_of(kSpace, text.find_first_of(kSpace, at))) {
    double number = 0;
    if (std::from_chars(&text[at], text.data() + text.size(), number).ec != std::errc{} || !std::isfinite(number))
      break;
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

size_t LightNumbers::read(std::string_view key, std::span<double> numbers, std::initializer_list<size_t> counts,
                          std::string_view form) const {
  const std::string_view value = entity_.value(key);
  const EntityKeys keys(entity_, diagnostics_);
  if (value.find_first_not_of(kSpace) == std::string_view::npos || keys.refusesComma(key)) return 0;
  std::vector<double> given(numbers.size());
  const std::optional<size_t> exact = parseNumbers(value, given);
  if (exact) {
    given.resize(*exact);
  } else {
    given = leadingNumbers(value, numbers.size());
  }
  if (std::ranges::count(counts, given.size()) == 0) given.clear();
  if (given.empty()) {
    keys.warn(key, form);
  } else if (!exact) {
    keys.warn(key, form, fmt::format("it is read as \"{}\"", fmt::join(given, " ")));
  }
  std::ranges::copy(given, numbers.begin());
  return given.size();
}

double LightNumbers::number(std::string_view key, double fallback) const {
  double number = 0;
  return read(key, {&number, 1}, {1}, "a number") > 0 ? number : fallback;
}

std::optional<Vec3> LightNumbers::vector(std::string_view key) const {
  Vec3 numbers = Vec3::Zero();
  return read(key, {numbers.data(), 3}, {3}, "three numbers") > 0 ? std::optional(numbers) : std::nullopt;
}

}  // namespace mapc
