#include "lumps/entity_text.h"

#include <fmt/format.h>

namespace mapc {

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
  bool hasKey = false;
  for (size_t at = text.find_first_of("{\""); at != std::string_view::npos; at = text.find_first_of("{\"", at + 1)) {
    if (text[at] == '{') {
      entities.emplace_back();
      hasKey = false;
      continue;
    }
    const size_t end = text.find('"', at + 1);
    if (end == std::string_view::npos || entities.empty()) throw MapError("damaged-file", "the entities are damaged");
    std::vector<Entity::Pair>& pairs = entities.back().pairs;
    (hasKey ? pairs.back().value : pairs.emplace_back().key) = text.substr(at + 1, end - at - 1);
    hasKey = !hasKey;
    at = end;
  }
  return entities;
}

}  // namespace mapc
