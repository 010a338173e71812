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
    const auto isIt = [&](std::string_view name) { return equalIgnoringCase(name, bare); };
    if (!pair.value.empty() && std::ranges::any_of(names, isIt)) found = pair.key;
  }
  return found.empty() ? *names.begin() : found;
}

float QuakeKeys::number(Names names, double fallback, double least, double most) const {
  return static_cast<float>(std::clamp(keys_.number(keyOf(names), fallback), least, most));
}

int QuakeKeys::integer(Names names, int fallback) const {
  using Limits = std::numeric_limits<int>;
  return static_cast<int>(std::clamp<double>(keys_.number(keyOf(names), fallback), Limits::min(), Limits::max()));
}

bool QuakeKeys::choice(Names names, bool fallback) const {
  const int chosen = integer(names);
  return chosen == 0 ? fallback : chosen > 0;
}

Rgb QuakeKeys::colour(Names names) const { return colourOf(keys_.vector(keyOf(names)).value_or(Vec3::Ones())); }

std::optional<Vec3> QuakeKeys::mangle(Names names) const {
  Vec3 angles = Vec3::Zero();
  if (keys_.read(keyOf(names), {angles.data(), 3}, {1, 2, 3}, "\"yaw pitch roll\"") == 0) return std::nullopt;
  return angles;
}

std::pair<float, Rgb> QuakeKeys::levelAndColour() const {
  constexpr double kDefault = 300;
  Eigen::Vector4d numbers = Eigen::Vector4d::Constant(kDefault);
  const bool hasColour = keys_.read(keyOf({"light"}), {numbers.data(), 4}, {1, 3, 4}, "a level or \"r g b level\"") > 1;
  return {static_cast<float>(std::clamp(numbers[hasColour ? 3 : 0], -1e6, 1e6)),
          hasColour && !has({"color"}) ? colourOf(numbers.head<3>()) : colour({"color"})};
}

}  // namespace mapc
