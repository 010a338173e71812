#pragma once

#include <string>
#include <string_view>

namespace mapc {

/// Reads the words of a .map. Whether a brace is a brace or starts a texture's name is for the caller to know.
/// Each method first passes spaces and comments, unless it is about the line, and throws MapError with the line.
class MapScanner {
 public:
  MapScanner(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  bool atEnd();
  /// 0 at the end.
  char peek() { return atEnd() ? '\0' : rest_.front(); }
  /// Of the next word.
  int line();

  void expect(char mark, std::string_view what);
  /// Passes the } of a block that was opened on `firstLine`, if that is next.
  bool closes(int firstLine, std::string_view block);
  /// Passes the rest of a block that was opened on `firstLine`, and those in it.
  void skipBlocks(int firstLine);

  /// Up to the next space.
  std::string_view word();
  /// Up to the next space or bracket.
  std::string_view numeral();
  std::string quoted(std::string_view what);

  [[nodiscard]] std::string_view restOfLine() const;
  [[nodiscard]] bool isNumberOnLine() const;

  [[noreturn]] void fail(int line, const std::string& message) const;

 private:
  [[noreturn]] void failToFind(std::string_view what);
  std::string_view take(size_t count);

  std::string_view rest_;
  const std::string& file_;
  int line_ = 1;
};

}  // namespace mapc
