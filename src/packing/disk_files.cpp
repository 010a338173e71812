#include "packing/disk_files.h"

#include <fmt/format.h>

#include "support/files.h"
#include "support/links.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// From the nearest search path that holds it, so that one under custom/ wins over the game's folder.
std::optional<fs::path> pathInGame(const fs::path& path, const SearchPaths& content) {
  // The file itself may be a link to somewhere else.
  const fs::path whole = fs::absolute(path).lexically_normal();
  const fs::path real = fs::weakly_canonical(whole.parent_path()) / whole.filename();
  std::optional<fs::path> best;
  for (const SearchPaths::Source& source : content.sources()) {
    const fs::path* folder = std::get_if<fs::path>(&source);
    const auto relative = folder != nullptr ? pathWithin(fs::weakly_canonical(*folder), real) : std::nullopt;
    if (relative && (!best || relative->native().size() < best->native().size())) best = relative;
  }
  return best;
}

std::string packedName(const fs::path& name) {
  const std::optional<std::string> path = containedPath(name.generic_string());
  if (!path || !fs::path(*path).has_filename() || *path == ".")
    throw MapError("cannot-add", fmt::format("'{}' is no name for a file in the game", name.string()));
  return *path;
}

std::map<std::string, std::string> filesUnder(const fs::path& folder, const fs::path& name) {
  std::map<std::string, std::string> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      const std::string path = packedName(name / entry->path().lexically_relative(folder));
      if (!files.emplace(path, readFile(entry->path())).second)
        throw MapError("cannot-add", fmt::format("two files would be packed as '{}'", path), {folder.string()});
    }
  }
  return files;
}

}  // namespace

std::map<std::string, std::string> filesToAdd(const std::string& request, SearchPaths& content) {
  const size_t equals = fs::exists(request) ? std::string::npos : request.find('=');
  const bool isNamed = equals != std::string::npos;
  const fs::path path = isNamed ? request.substr(equals + 1) : request;
  if (!fs::exists(path)) {
    if (auto bytes = content.read(request)) return {{packedName(request), *std::move(bytes)}};
    throw MapError("cannot-add", "there is no such file or folder, here or in the game", {path.string()});
  }
  const std::optional<fs::path> name = isNamed ? fs::path(request.substr(0, equals)) : pathInGame(path, content);
  if (fs::is_directory(path)) return filesUnder(path, name.value_or(""));
  if (!name) {
    throw MapError("cannot-add", "the file is in none of the game's folders, so name it: --add sound/a.wav=FILE",
                   {path.string()});
  }
  return {{packedName(*name), readFile(path)}};
}

int extractFiles(std::span<const PakEntry> entries, const fs::path& folder, bool overwrites, Diagnostics& diagnostics) {
  const fs::path root = fs::weakly_canonical(fs::absolute(folder));
  std::map<fs::path, const PakEntry*> files;
  bool isInTheWay = false;
  for (const PakEntry& entry : entries) {
    // Links that are in the folder already could lead out of it too.
    std::error_code unresolved;
    const fs::path file = fs::weakly_canonical(root / entry.name, unresolved);
    const bool isInside = !unresolved && file.has_filename() && pathWithin(root, file).value_or(".") != ".";
    if (!isInside || fs::is_symlink(file, unresolved)) {
      diagnostics.error("cannot-extract", fmt::format("'{}' would lead out of the folder", entry.name));
    } else if (const auto [first, isNew] = files.emplace(file, &entry); !isNew) {
      if (first->second->checksum != entry.checksum)
        diagnostics.warn("cannot-extract",
                         fmt::format("two packed files are named '{}'; the first is taken", entry.name));
    } else if (!overwrites && fs::exists(file) && readFile(file) != entry.bytes()) {
      diagnostics.error("cannot-extract", "a different file is there; --overwrite replaces it", {file.string()});
      isInTheWay = true;
    }
  }
  if (isInTheWay) return 0;
  int count = 0;
  for (const auto& [file, entry] : files) {
    try {
      std::error_code reportedByTheWrite;
      fs::create_directories(file.parent_path(), reportedByTheWrite);
      if (overwrites || !fs::exists(file, reportedByTheWrite)) writeFileAtomically(file, entry->bytes());
      ++count;
    } catch (const MapError& error) {
      diagnostics.add(error.diagnostic());
    }
  }
  return count;
}

}  // namespace mapc
