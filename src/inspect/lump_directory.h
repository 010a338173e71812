#pragma once

#include <string_view>
#include <vector>

#include "world/world.h"

namespace mapc {

/// A lump as the file holds it.
struct LumpEntry {
  int number;
  int64_t offset;
  int version;
  std::string_view bytes;

  [[nodiscard]] int64_t end() const { return offset + std::ssize(bytes); }
};

/// Every entry of the header, in order. `world` is what readBsp() made of `bytes`.
std::vector<LumpEntry> lumpDirectoryOf(std::string_view bytes, const World& world);

/// In plain words; "unknown" for one that mapc passes through unread.
std::string_view lumpNameOf(int number, const World& world);

}  // namespace mapc
