#include "frontend/quake_light_keys.h"

#include <algorithm>

#include "support/text.h"

namespace mapc {
namespace {

/// Editors write colours from 0 to 1 or from 0 to 255.
Rgb colourOf(const Vec3& numbers) {
  const Rgb colour = numbers.array().max(0.0).min(1e6).cast<float>();
  return colour.maxCoeff() <= 1 ? colour : Rgb(colour / 255);
}

}  // namespace

std::string_view QuakeKeys::keyOf(Names names) const {
  std::string_view found;
  for (const Entity::Pair& pair : entity_.pairs) {
    const std::string_view bare = std::string_view(pair.key).substr(pair.key.starts_with('_') ? 1 : 0);
    if (std::ranges::any_of(names, [&](std::string_view name) { return equalIgnoringCase(name, bare); }))
      found = pair.key;
  }
  return found.empty() ? *names.begin() : found;
}

float QuakeKeys::number(Names names, double fallback, double least, double most) const {
  return static_cast<float>(std::clamp(keys_.number(keyOf(names), fallback), least, most));
}

int QuakeKeys::integer(Names names, int fallback) const {
  const std::string_view key = keyOf(names);
  return keys_.checked(key, parseInteger(entity_.value(key)), "a whole number").value_or(fallback);
}

bool QuakeKeys::choice(Names names, bool fallback) const {
  const int chosen = integer(names);
  return chosen == 0 ? fallback : chosen > 0;
}

Rgb QuakeKeys::colour(Names names) const { return colourOf(keys_.vector(keyOf(names)).value_or(Vec3::Ones())); }

std::optional<Vec3> QuakeKeys::mangle(Names names) const {
  const std::string_view key = keyOf(names);
  Vec3 angles = Vec3::Zero();
  const bool isRead = parseNumbers(entity_.value(key), {angles.data(), 3}).value_or(0) > 0;
  return keys_.checked(key, isRead ? std::optional(angles) : std::nullopt, "\"yaw pitch roll\"");
}

std::pair<float, Rgb> QuakeKeys::levelAndColour() const {
  constexpr double kDefault = 300;
  Eigen::Vector4d numbers(0, 0, 0, kDefault);
  if (parseNumbers(text({"light"}), {numbers.data(), 4}).value_or(0) < 3)
    return {number({"light"}, kDefault), colour({"color"})};
  return {static_cast<float>(std::clamp(numbers[3], -1e6, 1e6)),
          has({"color"}) ? colour({"color"}) : colourOf(numbers.head<3>())};
}

}  // namespace mapc
