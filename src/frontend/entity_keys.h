#pragma once

#include <optional>
#include <string_view>

#include "support/diagnostics.h"
#include "world/entity.h"

namespace mapc {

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

  /// Passes on what was read from the key's value.
  template <class T>
  [[nodiscard]] std::optional<T> checked(std::string_view key, std::optional<T> read, std::string_view form) const {
    if (!read) reportUnread(key, form);
    return read;
  }

 private:
  void reportUnread(std::string_view key, std::string_view form) const;

  const Entity& entity_;
  Diagnostics& diagnostics_;
};

}  // namespace mapc
