#pragma once

#include <initializer_list>
#include <string>

#include "frontend/light_numbers.h"
#include "world/light.h"

namespace mapc {

/// The `light` that an intensity of 1 stands for.
inline constexpr float kQuakeWhite = 255;

/// Reads Quake's light keys, which may be written with or without their underscore, and often have several names.
class QuakeKeys {
 public:
  /// One key's names, without the underscore.
  using Names = std::initializer_list<std::string_view>;

  QuakeKeys(const Entity& entity, Diagnostics& diagnostics) : entity_(entity), keys_(entity, diagnostics) {}

  [[nodiscard]] const Entity& entity() const { return entity_; }
  [[nodiscard]] std::string_view text(Names names) const { return entity_.value(keyOf(names)); }
  [[nodiscard]] bool has(Names names) const { return !text(names).empty(); }
  /// Held within `least` and `most`.
  [[nodiscard]] float number(Names names, double fallback = 0, double least = -1e6, double most = 1e6) const;
  [[nodiscard]] int integer(Names names, int fallback = 0) const;
  [[nodiscard]] bool isOn(Names names) const { return number(names) > 0; }
  /// A key that is 1 for yes, -1 for no, and otherwise as the world has it.
  [[nodiscard]] bool choice(Names names, bool fallback) const;
  /// From 0 to 1. White where it is not given.
  [[nodiscard]] Rgb colour(Names names) const;
  /// "yaw pitch roll".
  [[nodiscard]] std::optional<Vec3> mangle(Names names) const;
  /// A light's `light`, and its `_color` or else the colour that `light` may start with.
  [[nodiscard]] std::pair<float, Rgb> levelAndColour() const;

 private:
  [[nodiscard]] std::string_view keyOf(Names names) const;

  const Entity& entity_;
  LightNumbers keys_;
};

}  // namespace mapc
