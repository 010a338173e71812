#include "lumps/entity_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mapc {
namespace {

[[noreturn]] void damaged() { throw MapError("damaged-file", "the entities are damaged"); }

bool isSpace(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Engines pass over comments, which a lump that was edited as text may have. Returns whether anything is left.
bool skipToWord(std::string_view& text) {
  while (!text.empty() && (isSpace(text.front()) || text.starts_with("//")))
    text.remove_prefix(isSpace(text.front()) ? 1 : std::min(text.find('\n'), text.size()));
  return !text.empty();
}

/// With quotes or without.
std::string_view takeWord(std::string_view& text) {
  const bool isQuoted = text.starts_with('"');
  if (isQuoted) text.remove_prefix(1);
  const auto isEnd = [&](char c) { return c == '"' || (!isQuoted && (isSpace(c) || c == '{' || c == '}')); };
  const std::string_view word(text.begin(), std::ranges::find_if(text, isEnd));
  if (isQuoted && word.size() == text.size()) damaged();
  text.remove_prefix(word.size() + (isQuoted ? 1 : 0));
  return word;
}

}  // namespace

std::string writeEntities(const std::vector<Entity>& entities) {
  std::string text;
  for (const Entity& entity : entities) {
    text += "{\n";
    for (const auto& [key, value] : entity.pairs)
      fmt::format_to(std::back_inserter(text), "\"{}\" \"{}\"\n", key, value);
    text += "}\n";
  }
  return text + '\0';
}

std::vector<Entity> readEntities(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  std::vector<Entity> entities;
  bool isInside = false;
  bool hasKey = false;
  while (skipToWord(text)) {
    if (text.front() == '{' || text.front() == '}') {
      isInside = text.front() == '{';
      hasKey = false;
      if (isInside) entities.emplace_back();
      text.remove_prefix(1);
      continue;
    }
    const bool isQuoted = text.starts_with('"');
    const std::string_view word = takeWord(text);
    if (!isInside && !isQuoted) continue;
    if (entities.empty()) damaged();
    std::vector<Entity::Pair>& pairs = entities.back().pairs;
    (hasKey ? pairs.back().value : pairs.emplace_back().key) = word;
    hasKey = !hasKey;
  }
  return entities;
}

}  // namespace mapc
