#include "frontend/map_scanner.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/untidy_text.h"
#include "support/diagnostics.h"

namespace mapc {
namespace {

bool isSpace(char c) { return static_cast<unsigned char>(c) <= ' '; }

size_t lengthUpTo(std::string_view text, const auto& ends) { return std::ranges::find_if(text, ends) - text.begin(); }

std::string_view firstLine(std::string_view text) {
  return text.substr(0, lengthUpTo(text, [](char c) { return c == '\n' || c == '\r'; }));
}

/// The next character on the line that is not a space, or 0.
char nextOnLine(std::string_view text) {
  const size_t next = lengthUpTo(text, [](char c) { return c != ' ' && c != '\t'; });
  return next == text.size() || isSpace(text[next]) ? '\0' : text[next];
}

}  // namespace

std::string_view MapScanner::take(size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  return taken;
}

bool MapScanner::atEnd() {
  while (!rest_.empty()) {
    if (isSpace(rest_.front())) {
      line_ += startsWithLineEnd(rest_) ? 1 : 0;
      rest_.remove_prefix(1);
    } else if (rest_.front() == ';' || rest_.starts_with("//")) {
      take(restOfLine().size());
    } else {
      return false;
    }
  }
  return true;
}

int MapScanner::line() {
  atEnd();
  return line_;
}

void MapScanner::fail(int line, const std::string& message) const { throw MapError("syntax", message, {file_, line}); }

void MapScanner::failToFind(std::string_view what) {
  fail(line(), atEnd() ? fmt::format("the file ends where {} belongs", what)
                       : fmt::format("'{:.40}' stands where {} belongs", restOfLine(), what));
}

void MapScanner::expect(char mark, std::string_view what) {
  if (peek() != mark) failToFind(what);
  rest_.remove_prefix(1);
}

bool MapScanner::closes(int firstLine, std::string_view block) {
  if (atEnd()) fail(firstLine, fmt::format("the file ends inside this {}", block));
  if (rest_.front() != '}') return false;
  rest_.remove_prefix(1);
  return true;
}

void MapScanner::skipBlocks(int firstLine) {
  for (int depth = 1; depth > 0;) {
    if (closes(firstLine, "patch")) {
      --depth;
    } else if (word() == "{") {
      ++depth;
    }
  }
}

std::string_view MapScanner::word() {
  if (atEnd()) failToFind("a name");
  return take(lengthUpTo(rest_, isSpace));
}

std::string_view MapScanner::numeral() {
  const auto ends = [](char c) {
    return isSpace(c) || c == '(' || c == ')' || c == '[' || c == ']' || c == '}' || c == '/';
  };
  if (atEnd() || ends(rest_.front())) failToFind("a number");
  constexpr std::string_view kWindowsSuffix = "(ind)";  // of "-nan(ind)"
  const size_t length = lengthUpTo(rest_, ends);
  return take(length + (rest_.substr(length).starts_with(kWindowsSuffix) ? kWindowsSuffix.size() : 0));
}

std::string MapScanner::quoted(std::string_view what) {
  expect('"', what);
  const int first = line_;
  std::string text;
  while (!rest_.starts_with('"')) {
    if (rest_.empty()) fail(first, "a quote on this line is not closed");
    // TrenchBroom writes \" for a quote, but to Hammer a path may end in a backslash.
    if (rest_.starts_with("\\\"") && firstLine(rest_.substr(2)).find('"') != std::string_view::npos)
      rest_.remove_prefix(1);
    line_ += startsWithLineEnd(rest_) ? 1 : 0;
    text += take(1);
  }
  rest_.remove_prefix(1);
  if (!rest_.empty() && !isSpace(rest_.front()) &&
      std::string_view("\"{}/;").find(rest_.front()) == std::string_view::npos)
    fail(first, "a quote on this line is not closed, or a value holds a quote");
  return text;
}

std::string_view MapScanner::restOfLine() const { return firstLine(rest_); }

bool MapScanner::isNumberOnLine() const {
  const char next = nextOnLine(rest_);
  return next == '-' || (next >= '0' && next <= '9');
}

}  // namespace mapc
