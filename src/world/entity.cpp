#include "world/entity.h"

#include "support/text.h"

namespace mapc {

std::string_view Entity::value(std::string_view key) const {
  for (const Pair& pair : pairs) {
    if (equalIgnoringCase(pair.key, key)) return pair.value;
  }
  return {};
}

std::optional<double> Entity::number(std::string_view key) const { return parseNumber(value(key)); }

std::optional<Vec3> Entity::vector(std::string_view key) const {
  Vec3 result;
  if (parseNumbers(value(key), {result.data(), 3}) != 3U) return std::nullopt;
  return result;
}

bool Entity::is(std::string_view name) const { return equalIgnoringCase(className(), name); }

std::optional<int> Entity::brushModel() const {
  const std::string_view model = value("model");
  return model.starts_with('*') ? parseInteger(model.substr(1)) : std::nullopt;
}

void Entity::set(std::string_view key, std::string_view newValue) {
  for (Pair& pair : pairs) {
    if (equalIgnoringCase(pair.key, key)) {
      pair.value = std::string(newValue);
      return;
    }
  }
  pairs.push_back({std::string(key), std::string(newValue)});
}

void Entity::erase(std::string_view key) {
  std::erase_if(pairs, [&](const Pair& pair) { return equalIgnoringCase(pair.key, key); });
}

}  // namespace mapc
