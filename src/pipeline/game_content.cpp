#include "pipeline/game_content.h"

namespace fs = std::filesystem;

namespace mapc {

std::optional<fs::path> gameFolderFor(const BuildOptions& options) {
  if (options.game) return options.game;
  for (const char* variable : {"VPROJECT", "VProject"}) {
    const char* folder = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets variables
    if (folder != nullptr && fs::is_directory(folder)) return folder;
  }
  return findGameFolder(fs::absolute(options.source).parent_path());
}

void loadContent(Family family, Job& job) {
  const BuildOptions& options = job.options;
  if (family != Family::Source) {
    // Without a game, a Quake or GoldSrc map is taken to be in its maps folder.
    job.game.content.addFolder(options.game.value_or(fs::absolute(options.source).parent_path() / ".."));
  } else if (const std::optional<fs::path> folder = gameFolderFor(options)) {
    job.game = loadGame(*folder, job.diagnostics());
  }
}

WadSet wadsOf(const Entity& worldspawn, Job& job) {
  const BuildOptions& options = job.options;
  return findWads(worldspawn, {options.source, options.wadFolders, options.game, options.mapName()}, job.diagnostics());
}

}  // namespace mapc
