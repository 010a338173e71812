#include "support/links.h"

#include "support/files.h"

namespace mapc {

namespace fs = std::filesystem;

std::optional<fs::path> pathWithin(const fs::path& folder, const fs::path& path) {
  fs::path relative = path.lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative;
}

bool isDisguisedLink(const fs::path& path) {
  std::error_code unresolved;
  return fs::is_symlink(path, unresolved) &&
         !hasExtension(fs::weakly_canonical(path, unresolved), {path.extension().string()});
}

}  // namespace mapc
