#include "assets/untidy_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "support/text.h"

namespace mapc {

bool holdsNonFinite(std::string_view text) {
  const std::string lower = lowerCase(text);
  return std::ranges::any_of(std::array{"nan", "inf", "#ind"},
                             [&](const char* word) { return lower.find(word) != std::string::npos; });
}

bool hasDecimalComma(std::string_view text) {
  if (text.find(',') == std::string_view::npos || text.find(", ") != std::string_view::npos) return false;
  std::string mended(text);
  std::ranges::replace(mended, ',', '.');
  std::vector<double> numbers(text.size());
  return parseNumbers(mended, numbers).has_value();
}

Diagnostic commaInNumbers(std::string_view owner, std::string_view key, std::string_view value, SourceRef source,
                          Diagnostics::Place place, std::string_view consequence) {
  return {consequence.empty() ? Severity::Error : Severity::Warning, "bad-number",
          fmt::format("{} has {} \"{:.60}\"{}{}; write decimals with a point, and only spaces between numbers", owner,
                      key, value, consequence.empty() ? "" : ", ", consequence),
          std::move(source), place};
}

}  // namespace mapc
