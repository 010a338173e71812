#include "support/diagnostics.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/printable.h"

namespace mapc {

const char* nameOf(Severity severity) {
  constexpr std::array kNames{"note", "warning", "error"};
  return kNames.at(static_cast<size_t>(severity));
}

std::string describe(const Diagnostic& diagnostic) {
  const SourceRef& source = diagnostic.source;
  std::string text = source.file;
  if (source.line > 0) text += fmt::format(":{}", source.line);
  if (!text.empty()) text += ": ";
  text += fmt::format("{}: {}", nameOf(diagnostic.severity), diagnostic.message);

  std::vector<std::string> pointers;
  if (source.editorId >= 0) pointers.push_back(fmt::format("id {}", source.editorId));
  if (diagnostic.place) pointers.push_back(fmt::format("at {:g}", fmt::join(*diagnostic.place, " ")));
  if (!pointers.empty()) text += fmt::format(" ({})", fmt::join(pointers, ", "));
  // Messages quote the map.
  return fmt::format("{} [{}]", printable(text), diagnostic.code);
}

void Diagnostics::add(Diagnostic diagnostic) {
  if (said_.insert(describe(diagnostic)).second) all_.push_back(std::move(diagnostic));
}

void Diagnostics::note(std::string code, std::string message, SourceRef source, Place place) {
  add({Severity::Note, std::move(code), std::move(message), std::move(source), place});
}

void Diagnostics::warn(std::string code, std::string message, SourceRef source, Place place) {
  add({Severity::Warning, std::move(code), std::move(message), std::move(source), place});
}

void Diagnostics::error(std::string code, std::string message, SourceRef source, Place place) {
  add({Severity::Error, std::move(code), std::move(message), std::move(source), place});
}

bool Diagnostics::hasErrors() const {
  return std::ranges::any_of(all_, [](const Diagnostic& d) { return d.severity == Severity::Error; });
}

MapError::MapError(std::string code, const std::string& message, SourceRef source, Diagnostics::Place place)
    : std::runtime_error(message), diagnostic_{Severity::Error, std::move(code), message, std::move(source), place} {}

}  // namespace mapc
