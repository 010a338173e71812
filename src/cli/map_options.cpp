#include "cli/map_options.h"

#include <fmt/format.h>

namespace mapc {

namespace fs = std::filesystem;

BuildOptions mapOptionsOf(const CommandLine& line) {
  BuildOptions options;
  options.source = options.output = line.file();
  options.game = line.text("game");
  if (options.game && !fs::is_directory(*options.game))
    throw MapError("no-game", "there is no such game folder", {options.game->string()});
  options.wadFolders = foldersOf(line, "wad-path");
  options.target = line.target();
  return options;
}

std::vector<fs::path> foldersOf(const CommandLine& line, const char* option) {
  std::vector<fs::path> folders;
  for (const std::string& folder : line.texts(option)) {
    if (!fs::is_directory(folder))
      throw UsageError(fmt::format("--{} takes a folder, and '{}' is none", option, folder));
    folders.emplace_back(folder);
  }
  return folders;
}

void showProblems(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity != Severity::Note) fmt::print(stderr, "{}\n", describe(diagnostic));
  }
}

}  // namespace mapc
