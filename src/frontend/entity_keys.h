#pragma once

#include <optional>
#include <string_view>

#include "support/diagnostics.h"
#include "world/entity.h"

namespace mapc {

struct MapFile;

/// Reads the keys that the compiler itself acts on, and reports a value that it cannot read.
class EntityKeys {
 public:
  EntityKeys(const Entity& entity, Diagnostics& diagnostics) : entity_(entity), diagnostics_(diagnostics) {}

  [[nodiscard]] double number(std::string_view key, double fallback = 0) const {
    return checked(key, entity_.number(key), "a number").value_or(fallback);
  }

  [[nodiscard]] std::optional<Vec3> vector(std::string_view key) const {
    return checked(key, entity_.vector(key), "three numbers");
  }

  /// Says whether the key's value has a comma, which is then an error. Not so in a BSP, where nobody can mend it.
  [[nodiscard]] bool refusesComma(std::string_view key) const;
  /// Warns that the key's value is not of this form, and of what comes of that.
  void warn(std::string_view key, std::string_view form, std::string_view consequence = "the key is ignored") const;

  /// Passes on what was read from the key's value.
  template <class T>
  [[nodiscard]] std::optional<T> checked(std::string_view key, std::optional<T> read, std::string_view form) const {
    if (!read && !refusesComma(key)) warn(key, form);
    return read;
  }

 private:
  const Entity& entity_;
  Diagnostics& diagnostics_;
};

/// Names each value with a decimal comma: an error where the compiler acts on it, and a warning where only the game
/// does.
void checkDecimalCommas(const MapFile& map, Diagnostics& diagnostics);

}  // namespace mapc
