#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "support/diagnostics.h"
#include "world/entity.h"

namespace mapc {

/// Reads numbers from keys as the Quake and GoldSrc light tools do: each word counts as far as it is a number, and
/// words too many are dropped. Finished maps got their look from that. Warns of it.
class LightNumbers {
 public:
  LightNumbers(const Entity& entity, Diagnostics& diagnostics) : entity_(entity), diagnostics_(diagnostics) {}

  /// Fills the start of `numbers`, and returns how many were given. That is 0 unless it is among `counts`.
  [[nodiscard]] size_t read(std::string_view key, std::span<double> numbers, std::initializer_list<size_t> counts,
                            std::string_view form) const;

  [[nodiscard]] double number(std::string_view key, double fallback = 0) const;
  [[nodiscard]] std::optional<Vec3> vector(std::string_view key) const;

 private:
  const Entity& entity_;
  Diagnostics& diagnostics_;
};

}  // namespace mapc
