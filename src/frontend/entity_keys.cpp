#include "frontend/entity_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/untidy_text.h"
#include "frontend/light_parts.h"
#include "frontend/message_places.h"
#include "frontend/source_level.h"
#include "support/text.h"

namespace mapc {
namespace {

bool isText(const std::string& key) { return key.ends_with("name") || key.ends_with("target") || key == "message"; }

bool isForCompiler(const Entity& entity, const std::string& key) {
  constexpr std::array<std::string_view, 6> kOfAnyClass{"origin", "angles", "angle", "mangle", "pitch", "farz"};
  return key.starts_with('_') || key.starts_with("zhlt_") || std::ranges::count(kOfAnyClass, key) > 0 ||
         isLightClass(entity) || entity.is("sky_camera") || isSourceOnlyClass(lowerCase(entity.className()));
}

}  // namespace

bool EntityKeys::refusesComma(std::string_view key) const {
  const std::string_view value = entity_.value(key);
  if (value.find(',') == std::string_view::npos || entity_.source.line == 0) return false;
  diagnostics_.add(commaInNumbers(entity_.className(), key, value, entity_.source, placeOfOrigin(entity_)));
  return true;
}

void EntityKeys::warn(std::string_view key, std::string_view form, std::string_view consequence) const {
  const std::string_view value = entity_.value(key);
  if (value.find_first_not_of(" \t") == std::string_view::npos) return;
  diagnostics_.warn(
      "bad-number",
      fmt::format("{} has {} \"{:.60}\", which is not {}; {}", entity_.className(), key, value, form, consequence),
      entity_.source, placeOfOrigin(entity_));
}

void checkDecimalCommas(const MapFile& map, Diagnostics& diagnostics) {
  for (const MapEntity& read : map.entities) {
    const Entity& entity = read.entity;
    for (const auto& [key, value] : std::span(entity.pairs).first(entity.pairs.size() - read.outputCount)) {
      if (!hasDecimalComma(value) || isText(lowerCase(key))) continue;
      diagnostics.add(commaInNumbers(entity.className(), key, value, entity.source, placeOfOrigin(entity),
                                     isForCompiler(entity, lowerCase(key)) ? "" : "which the game cuts at the comma"));
    }
  }
}

}  // namespace mapc
