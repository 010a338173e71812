#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mapc {

/// A key with a value or with a block of further keys: the syntax of .vmf, .vmt and gameinfo.txt.
/// It views the text that it was parsed from.
struct KeyValue {
  std::string_view key;
  std::string_view value;
  std::vector<KeyValue> children;
  int line = 0;
  bool isBlock = false;

  /// Keys compare without case. Null where there is none.
  [[nodiscard]] const KeyValue* block(std::string_view name) const;
  /// The last pair with this key, since a later one overrides. Null where there is none.
  [[nodiscard]] const KeyValue* pair(std::string_view name) const;
  /// Empty where there is no such pair.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] bool isBlockNamed(std::string_view name) const;
};

enum class KeyValueSyntax {
  Strict,  ///< For maps, where a missing brace means that brushes were lost.
  Loose,   ///< For game content: [$PLATFORM] conditions, and the unbalanced braces that games forgive.
};

/// Returns a block that holds the file's top-level keys. Throws MapError, naming `file` and the line.
KeyValue parseKeyValues(std::string_view text, const std::string& file, KeyValueSyntax syntax);

}  // namespace mapc
