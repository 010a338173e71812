#pragma once

#include <array>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace mapc {

/// Where something was written: enough to find it in a text editor and to select it in the map editor.
struct SourceRef {
  std::string file = {};
  int line = 0;       ///< From 1; 0 where unknown.
  int editorId = -1;  ///< -1 where the thing has none.
};

enum class Severity { Note, Warning, Error };
const char* nameOf(Severity severity);

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string code;  ///< Stable, for scripts and for the manual's index.
  std::string message;
  SourceRef source = {};
  std::optional<std::array<double, 3>> place = {};
};

/// One line: "file:line: error: message (id 12, at 0 64 8) [code]".
std::string describe(const Diagnostic& diagnostic);

/// Collects a build's messages in order. Not for use from parallel work, whose order would vary.
class Diagnostics {
 public:
  using Place = std::optional<std::array<double, 3>>;

  /// Says each thing once, however many passes notice it.
  void add(Diagnostic diagnostic);
  void note(std::string code, std::string message, SourceRef source = {}, Place place = {});
  void warn(std::string code, std::string message, SourceRef source = {}, Place place = {});
  /// Records an error and goes on, so that one run shows every problem of a stage.
  void error(std::string code, std::string message, SourceRef source = {}, Place place = {});

  [[nodiscard]] bool hasErrors() const;
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
  std::set<std::string> said_;
};

/// A problem with the input or output that leaves nothing to go on with.
class MapError : public std::runtime_error {
 public:
  MapError(std::string code, const std::string& message, SourceRef source = {}, Diagnostics::Place place = {});
  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

}  // namespace mapc
