#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assets/search_paths.h"

namespace mapc {

/// A block of a material, in the order that it was written. Keys are in lower case.
struct VmtBlock {
  std::string name;
  std::vector<std::pair<std::string, std::string>> pairs;
  std::vector<VmtBlock> blocks;

  [[nodiscard]] bool empty() const { return pairs.empty() && blocks.empty(); }
};

/// A material's shader and parameters with its patches applied. Names are in lower case.
struct Vmt {
  std::string shader;
  std::map<std::string, std::string, std::less<>> parameters;  ///< Those that count on the graphics cards of today.
  VmtBlock body = {};

  /// Empty where the key is absent.
  [[nodiscard]] std::string_view text(std::string_view key) const;
  [[nodiscard]] bool isOn(std::string_view key) const;
};

/// As contentPath(), without the extension that some materials give when they name another.
std::string materialNameOf(std::string_view text);

/// Reads materials/NAME.vmt. Throws MapError where it is there but unreadable.
std::optional<Vmt> loadVmt(std::string_view name, SearchPaths& content);
/// The same from wherever `read` finds files.
using FileReader = std::function<std::optional<std::string>(std::string_view path)>;
std::optional<Vmt> loadVmt(std::string_view name, const FileReader& read);

}  // namespace mapc
