#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "world/family.h"
#include "world/texture.h"

namespace mapc {

/// A file of textures: WAD2 for Quake, or WAD3, with a palette for each, for GoldSrc.
class Wad {
 public:
  /// Throws MapError where the directory is damaged.
  explicit Wad(std::filesystem::path file);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] Family family() const { return family_; }

  /// By its name in the directory, in lower case, which it is then given. Throws MapError where it is damaged.
  [[nodiscard]] std::optional<Texture> texture(const std::string& name) const;
  /// Empty unless the file carries Quake's.
  [[nodiscard]] std::string palette() const;

 private:
  struct Entry {
    uint32_t offset;
    uint32_t size;
  };

  std::filesystem::path file_;
  Family family_;
  std::map<std::string, Entry> entries_;
};

}  // namespace mapc
