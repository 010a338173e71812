#include "frontend/omissions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mapc {

void Omissions::add(const std::string& what, const SourceRef& source) {
  ++tallies_.try_emplace(what, Tally{0, source}).first->second.count;
}

void Omissions::warnOfEach(const char* code, std::string_view why, Diagnostics& diagnostics) const {
  for (const auto& [what, tally] : tallies_)
    diagnostics.warn(code, fmt::format("{}: {} x {}", why, tally.count, what), tally.first);
}

void Omissions::warnOfAll(const char* code, std::string_view why, Diagnostics& diagnostics) const {
  if (tallies_.empty()) return;
  std::vector<std::string_view> names;
  for (const auto& [name, tally] : tallies_) names.push_back(name);
  diagnostics.warn(code, fmt::format("{} ({}): {}", why, names.size(), fmt::join(names, ", ")),
                   tallies_.begin()->second.first);
}

}  // namespace mapc
