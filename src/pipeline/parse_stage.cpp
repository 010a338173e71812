#include "pipeline/parse_stage.h"

#include <fmt/format.h>

#include "frontend/disk_paths.h"
#include "frontend/family_clues.h"
#include "frontend/instances.h"
#include "frontend/manifest.h"
#include "frontend/map_syntax.h"
#include "frontend/material_patches.h"
#include "frontend/prefabs.h"
#include "frontend/region.h"
#include "frontend/source_level.h"
#include "frontend/vmf.h"
#include "frontend/wad_level.h"
#include "pipeline/game_content.h"
#include "support/files.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// $VPROJECT is set once and forgotten.
void warnOfOtherGame(const std::optional<fs::path>& chosen, Job& job) {
  if (job.options.game || !chosen) return;
  const std::optional<fs::path> own = findGameFolder(fs::absolute(job.options.source).parent_path());
  std::error_code unreadable;
  if (!own || fs::equivalent(*own, *chosen, unreadable)) return;
  job.diagnostics().warn(
      "other-game",
      fmt::format("the map is in the game {}, but $VPROJECT names {}, which is used", own->string(), chosen->string()),
      {job.options.source.string()});
}

void setUpSource(Job& job) {
  const std::optional<fs::path> folder = gameFolderFor(job.options);
  loadContent(Family::Source, job);
  const int app = job.game.knownApp().value_or(job.game.appId);
  const Target* target = job.options.target != nullptr ? job.options.target : findTargetOfApp(app);
  std::string reason = job.options.target != nullptr ? "as asked" : fmt::format("for Steam app {}", app);
  const bool isGuess = target == nullptr && app > 0;
  if (target == nullptr) {
    target = &allTargets().front();
    reason = fmt::format("by default{} (--target sets another)",
                         app > 0 ? fmt::format(", as Steam app {} is unknown", app) : "");
  }
  job.setTarget(*target,
                fmt::format("(BSP {}, static props {}) {}, with {}", target->bspVersion, target->staticPropVersion,
                            reason, folder ? "the content of " + folder->string() : "no game content"),
                isGuess ? Severity::Warning : Severity::Note);
  warnOfOtherGame(folder, job);
}

void addInstances(MapFile& map, bool isManifest, const Target& target, Job& job) {
  const fs::path& source = job.options.source;
  InstanceSetup setup{source.has_parent_path() ? source.parent_path() : ".", job.options.instanceFolders,
                      job.options.fgd ? job.options.fgd : job.game.fgd, job.game.fgdFolders};
  if (isManifest) setup.mapFolder = folderOfManifest(source);
  setup.folders.insert(setup.folders.end(), job.game.instanceFolders.begin(), job.game.instanceFolders.end());
  if (!setup.fgd && hasInstances(map)) {
    const bool isNamed = !job.game.fgdName.empty();
    job.diagnostics().add(
        {isNamed ? Severity::Warning : Severity::Note, "no-fgd",
         fmt::format("{}, so built-in rules move and rename the keys in instances (--fgd names one)",
                     isNamed ? "the game's " + job.game.fgdName + " was not found" : "there is no FGD")});
  }
  placeInstances(map, setup, target, job.runner, job.diagnostics());
  if (isManifest) applyManifestCordons(map, target, job.diagnostics());
}

Level readWithWads(MapFile map, Job& job) {
  const BuildOptions& options = job.options;
  if (options.game && !fs::is_directory(*options.game))
    throw MapError("no-game", "there is no such game folder", {options.game->string()});
  const WadSet wads = wadsOf(map.worldspawn(), job);
  if (options.target != nullptr) {
    job.setTarget(*options.target, "as asked");
  } else if (const std::optional<FamilyGuess> guess = guessFamily(map, wads)) {
    job.setTarget(*std::ranges::find(allTargets(), guess->family, &Target::family),
                  guess->reason + " (--target sets another)");
  } else {
    throw MapError("no-target", "nothing says which game the map is for; give --target quake or --target goldsrc",
                   {map.name});
  }
  loadContent(job.target().family, job);
  TextureShelf shelf(wads, options.embedding, job.target(), job.diagnostics());
  return readWadLevel(std::move(map), shelf, job.target(), job.diagnostics());
}

}  // namespace

Level parseLevel(Job& job) {
  const Target* asked = job.options.target;
  const std::string file = job.options.source.string();
  const bool isMap = hasExtension(job.options.source, {".map"});
  const bool isManifest = hasExtension(job.options.source, {".vmm"});
  const bool isForSource = asked != nullptr ? asked->family == Family::Source : !isMap;
  MapFile map = [&] {
    const std::string text = readFile(file);
    if (isForSource) setUpSource(job);
    if (isManifest) return parseManifest(text, file, job.diagnostics());
    return isMap ? parseMap(text, file, job.diagnostics())
                 : parseVmf(text, file, isForSource ? job.target() : *asked, job.diagnostics());
  }();
  if (isMap) placeExternalMaps(map, job.diagnostics());
  if (!isMap || isForSource) addInstances(map, isManifest, isForSource ? job.target() : *asked, job);
  for (const MapEntity& entity : map.entities) {
    job.report.inputs.insert(entity.entity.source.file);
    for (const MapBrush& brush : entity.brushes) job.report.inputs.insert(map.sourceOf(brush).file);
  }
  cutDiskPaths(map, !isForSource, job.diagnostics());
  if (job.options.region) cutToRegion(map, *job.options.region, isForSource, job.diagnostics());
  if (!isForSource) return readWithWads(std::move(map), job);
  Level level = readSourceLevel(std::move(map), job.game.content, job.target(), job.diagnostics());
  patchMaterials(level, job.options.mapName(), job.game.content, job.target(), job.diagnostics());
  return level;
}

}  // namespace mapc
