#include "frontend/light_styles.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "support/text.h"

namespace mapc {
namespace {

/// Empty where the entity is not a switchable light.
std::string switchName(const Entity& entity) {
  const bool isBaked = lowerCase(entity.className()).starts_with("light") && !entity.is("light_dynamic");
  return isBaked ? lowerCase(entity.value("targetname")) : "";
}

}  // namespace

void assignLightStyles(std::vector<Entity>& entities, const std::vector<Entity>& earlier, const Target& target,
                       Diagnostics& diagnostics) {
  std::map<std::string, int> styles;
  for (const Entity& entity : entities) styles.emplace(switchName(entity), 0);
  styles.erase("");

  std::set<int> unused;
  for (int i = 0; i < target.limits.switchableStyles; ++i) unused.insert(target.firstSwitchableStyle + i);
  for (const Entity& entity : earlier) {
    const auto named = styles.find(switchName(entity));
    const int style = parseInteger(entity.value("style")).value_or(0);
    if (named != styles.end() && named->second == 0 && unused.erase(style) > 0) named->second = style;
  }

  for (Entity& entity : entities) {
    const auto named = styles.find(switchName(entity));
    if (named == styles.end()) continue;
    if (named->second == 0) {
      if (unused.empty()) {
        diagnostics.error("limit",
                          fmt::format("light '{}' is one name too many: {} can switch {} names of lights",
                                      entity.value("targetname"), target.name, target.limits.switchableStyles),
                          entity.source, placeOf(entity.origin()));
        continue;
      }
      named->second = unused.extract(unused.begin()).value();
    }
    if (const int pattern = parseInteger(entity.value("style")).value_or(0); pattern != 0) {
      entity.set("defaultstyle", std::to_string(pattern));
    }
    entity.set("style", std::to_string(named->second));
  }
}

}  // namespace mapc
