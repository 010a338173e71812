#include "assets/key_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "assets/untidy_text.h"
#include "support/diagnostics.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {
namespace {

bool isSpace(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Whether a condition such as "[!$X360]" or "[$WIN32||$OSX]" holds on a PC.
bool holdsOnPc(std::string_view condition) {
  bool holds = false;
  bool holdsSoFar = true;  // Of the terms since the last ||.
  bool isNegated = false;
  for (size_t at = 0; at < condition.size(); ++at) {
    if (condition[at] == '!') isNegated = true;
    if (condition[at] == '$')
      holdsSoFar &= equalIgnoringCase(condition.substr(at, 4), "$win") != std::exchange(isNegated, false);
    if (condition.substr(at).starts_with("||")) holds |= std::exchange(holdsSoFar, true);
  }
  return holds || holdsSoFar;
}

class Parser {
 public:
  Parser(std::string_view text, const std::string& file, KeyValueSyntax syntax)
      : at_(text.data()), end_(text.data() + text.size()), file_(file), loose_(syntax == KeyValueSyntax::Loose) {}

  /// Reads keys up to the block's closing brace, or to the end of the file at depth 0.
  void fill(KeyValue& block, int depth) {
    if (depth > kDeepestNesting) fail(line_, fmt::format("blocks nest more than {} deep", kDeepestNesting));
    const size_t first = pending_.size();
    while (!endsBlock(block, depth)) readEntry(depth);
    const auto begin = pending_.begin() + static_cast<std::ptrdiff_t>(first);
    if (pending_.end() - begin > kMostKeys) {
      const auto keys = std::ranges::count(begin, pending_.end(), false, &KeyValue::isBlock);
      requireAtMost(keys, kMostKeys, "keys in one block", {file_, block.line});
    }
    block.children.assign(std::make_move_iterator(begin), std::make_move_iterator(pending_.end()));
    pending_.resize(first);
  }

 private:
  [[noreturn]] void fail(int line, const std::string& message) const {
    throw MapError("syntax", message, {file_, line});
  }

  bool endsBlock(const KeyValue& block, int depth) {
    for (; skipSpace(); ++at_) {
      if (*at_ != '}') return false;
      if (depth > 0) {
        ++at_;
        return true;
      }
      if (!loose_) fail(line_, "this } closes no block");
    }
    if (depth > 0 && !loose_) fail(block.line, fmt::format("the file ends inside this '{:.40}' block", block.key));
    return true;
  }

  void readEntry(int depth) {
    KeyValue entry;
    entry.line = line_;
    if (*at_ == '{') fail(line_, "this block has no name");
    entry.key = readWord();
    if (line_ != entry.line) fail(entry.line, "a quote on this line is not closed, or a value holds a quote");
    // Editors quote every key that has a value, so a bare word hard against a closing quote is the rest of a value.
    if (!loose_ && at_ != end_ && *at_ == '"' && entry.key.data() + entry.key.size() == at_) {
      fail(entry.line, "a value on this line holds a quote, which the format cannot store");
    }
    bool applies = readCondition();
    if (!skipSpace() || *at_ == '}') {
      if (loose_) return;
      fail(entry.line, fmt::format("'{:.40}' has no value", entry.key));
    }
    if (*at_ == '{') {
      ++at_;
      entry.isBlock = true;
      fill(entry, depth + 1);
    } else {
      if (!loose_ && line_ != entry.line) {
        fail(entry.line, fmt::format("'{:.40}' has no value, or a value on this line holds a quote", entry.key));
      }
      entry.value = readWord();
      applies = readCondition() && applies;
    }
    if (applies) pending_.push_back(std::move(entry));
  }

  /// Returns whether anything is left.
  bool skipSpace() {
    while (at_ != end_) {
      if (isSpace(*at_)) {
        line_ += startsWithLineEnd({at_, end_}) ? 1 : 0;
        ++at_;
      } else if (*at_ == '/' && at_ + 1 != end_ && at_[1] == '/') {
        at_ = std::find_if(at_, end_, [](char c) { return c == '\n' || c == '\r'; });
      } else {
        return true;
      }
    }
    return false;
  }

  /// There are no escapes: a backslash is part of a path.
  std::string_view readWord() {
    if (*at_ != '"') {
      const char* const start = at_;
      at_ = std::find_if(at_, end_, [](char c) { return isSpace(c) || c == '"' || c == '{' || c == '}'; });
      return {start, at_};
    }
    const int firstLine = line_;
    const char* const start = ++at_;
    for (; at_ != end_ && *at_ != '"'; ++at_) line_ += startsWithLineEnd({at_, end_}) ? 1 : 0;
    if (at_ == end_) fail(firstLine, "a quote on this line is not closed");
    return {start, at_++};
  }

  bool readCondition() {
    if (!loose_ || !skipSpace()) return true;
    const std::string_view rest(at_, end_);
    if (!rest.starts_with("[$") && !rest.starts_with("[!")) return true;
    const std::string_view condition = rest.substr(0, std::min(rest.find(']'), rest.size() - 1) + 1);
    at_ += condition.size();
    return holdsOnPc(condition);
  }

  const char* at_;
  const char* end_;
  const std::string& file_;
  bool loose_;
  int line_ = 1;
  std::vector<KeyValue> pending_;  ///< The keys of all open blocks, so that each block allocates once.
};

}  // namespace

bool KeyValue::isBlockNamed(std::string_view name) const { return isBlock && equalIgnoringCase(key, name); }

const KeyValue* KeyValue::block(std::string_view name) const {
  const auto found = std::ranges::find_if(children, [&](const KeyValue& child) { return child.isBlockNamed(name); });
  return found == children.end() ? nullptr : &*found;
}

const KeyValue* KeyValue::pair(std::string_view name) const {
  const auto found = std::find_if(children.rbegin(), children.rend(), [&](const KeyValue& child) {
    return !child.isBlock && equalIgnoringCase(child.key, name);
  });
  return found == children.rend() ? nullptr : &*found;
}

std::string_view KeyValue::text(std::string_view name) const {
  const KeyValue* found = pair(name);
  return found == nullptr ? std::string_view() : found->value;
}

KeyValue parseKeyValues(std::string_view text, const std::string& file, KeyValueSyntax syntax) {
  KeyValue root;
  root.isBlock = true;
  Parser(plainText(text, file), file, syntax).fill(root, 0);
  return root;
}

}  // namespace mapc
