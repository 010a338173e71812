#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/vec.h"
#include "support/diagnostics.h"

namespace mapc {

/// Of a brush or face that came from no func_group or func_detail with compiler keys.
inline constexpr int kNoGroup = -1;

/// Keys and values in order. Keys compare without case; outputs may repeat a key.
struct Entity {
  struct Pair {
    std::string key;
    std::string value;
    bool operator==(const Pair&) const = default;
  };

  std::vector<Pair> pairs;
  SourceRef source = {};

  /// Empty where the key is absent.
  [[nodiscard]] std::string_view value(std::string_view key) const;
  /// Nothing where the key is absent or its value has another form.
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<Vec3> vector(std::string_view key) const;

  [[nodiscard]] std::string_view className() const { return value("classname"); }
  [[nodiscard]] bool is(std::string_view name) const;
  [[nodiscard]] Vec3 origin() const { return vector("origin").value_or(Vec3::Zero()); }
  /// N where the entity's model is the brush model "*N".
  [[nodiscard]] std::optional<int> brushModel() const;
  /// A brush entity blocks light only where this key says so.
  static constexpr const char* kShadowKey = "vrad_brush_cast_shadows";
  [[nodiscard]] bool asksForShadows() const { return number(kShadowKey).value_or(0) != 0; }

  /// Replaces the key's value, or adds the key.
  void set(std::string_view key, std::string_view newValue);
  void erase(std::string_view key);
};

}  // namespace mapc
