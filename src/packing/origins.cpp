#include "packing/origins.h"

#include <algorithm>

#include "assets/particle_file.h"
#include "packing/file_references.h"
#include "packing/map_references.h"
#include "support/links.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

constexpr const char* kParticleManifest = "particles/particles_manifest.txt";

bool isGameFolder(const fs::path& folder) { return CaselessFinder().find(folder, "gameinfo.txt").has_value(); }

bool holdsAddOns(const fs::path& folder) {
  const std::string name = lowerCase(folder.filename().string());
  return name == "custom" || name == "addons" || name == "download" || name == "workshop";
}

/// Two games mount any further DLC folder, and so their mappers keep their own content in one.
bool isUnofficialDlc(const fs::path& folder) {
  const std::string name = lowerCase(folder.filename().string());
  const auto isPast = [&](std::string_view stem, int last) {
    return name.starts_with(stem) && parseInteger(name.substr(stem.size())) > last;
  };
  return isPast("portal2_dlc", 2) || isPast("left4dead2_dlc", 3);
}

/// Not custom/a.vpk, nor custom/a/pak01_dir.vpk.
bool isStock(const Vpk& package) {
  const fs::path folder = package.file().lexically_normal().parent_path();
  return !(isUnofficialDlc(folder) || holdsAddOns(folder) || holdsAddOns(folder.parent_path())) || isGameFolder(folder);
}

}  // namespace

Origins::Origins(SearchPaths& content, std::string mapName) : content_(content), mapName_(std::move(mapName)) {
  for (const SearchPaths::Source& source : content.sources()) {
    if (const Vpk* package = std::get_if<Vpk>(&source); package != nullptr && isStock(*package))
      stockPackages_.push_back(&source);
  }
  // A folder with packages of its own that is searched after the game's belongs to a game that this one builds on.
  bool isPastGame = false;
  for (const SearchPaths::Source& source : content.sources()) {
    const fs::path* folder = std::get_if<fs::path>(&source);
    if (folder == nullptr) continue;
    realFolders_.push_back(fs::weakly_canonical(*folder));
    const auto isInFolder = [&](const SearchPaths::Source* package) {
      std::error_code absent;
      return fs::equivalent(std::get<Vpk>(*package).file().parent_path(), *folder, absent);
    };
    if (isPastGame && std::ranges::any_of(stockPackages_, isInFolder)) baseGameFolders_.push_back(&source);
    isPastGame = isPastGame || isGameFolder(*folder);
  }
}

Origins::Found Origins::find(const std::string& path) {
  for (const SearchPaths::Source& source : content_.sources()) {
    if (std::ranges::count(stockPackages_, &source) > 0) {
      if (content_.readFrom(source, path, 0)) return {Origin::Stock};
    } else if (std::optional<std::string> bytes = content_.readFrom(source, path)) {
      if (const auto stock = readStock(path)) return {*stock == *bytes ? Origin::Stock : Origin::Override};
      if (comesWithGame(path, source)) return {Origin::LooseStock};
      if (isOutside(path, source)) return {Origin::Outside};
      return {Origin::Custom, *std::move(bytes)};
    }
  }
  return {};
}

std::vector<std::string> Origins::unpackagedIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const SearchPaths::Source& source : content_.sources()) {
    if (std::ranges::count(stockPackages_, &source) == 0)
      std::ranges::move(content_.pathsIn(source, folder), std::back_inserter(paths));
  }
  return paths;
}

bool Origins::gameHasEffect(const std::string& name) {
  if (!effects_) {
    effects_.emplace();
    for (const std::string& path : listedIn(kParticleManifest)) {
      try {
        effects_->merge(readParticleFile(readGameFile(path)).effects);
      } catch (const MapError&) {
        continue;  // Manifests list files that the game no longer has.
      }
    }
  }
  return effects_->contains(name);
}

std::optional<std::string> Origins::readStock(const std::string& path) {
  for (const SearchPaths::Source* package : stockPackages_) {
    if (auto bytes = content_.readFrom(*package, path)) return bytes;
  }
  return std::nullopt;
}

std::string Origins::readGameFile(const std::string& path) {
  std::optional<std::string> bytes = readStock(path);
  return bytes ? *std::move(bytes) : content_.read(path).value_or("");
}

std::vector<std::string> Origins::listedIn(const std::string& manifest) {
  const std::string text = readGameFile(manifest);
  std::vector<std::string> paths;
  try {
    for (const KeyValue& block : parseKeyValues(text, manifest, KeyValueSyntax::Loose).children) {
      for (const KeyValue& line : block.children) paths.push_back(listedPath(line.value));
    }
  } catch (const MapError&) {
    return {};  // Nothing is then taken for the game's own, which errs towards packing.
  }
  // Authors list their map's files so that the editor offers what is in them.
  std::erase(paths, soundScriptOf(mapName_));
  std::erase(paths, soundscapesOf(mapName_));
  return paths;
}

const Origins::Sounds& Origins::gameSounds() {
  if (sounds_) return *sounds_;
  Sounds& sounds = sounds_.emplace();
  std::vector<std::string> tables = listedIn("scripts/game_sounds_manifest.txt");
  std::ranges::move(listedIn("scripts/soundscapes_manifest.txt"), std::back_inserter(tables));
  while (!tables.empty()) {
    const std::string path = containedPath(tables.back()).value_or("");
    tables.pop_back();
    if (!sounds.files.insert(path).second) continue;
    References named;
    try {
      const std::string text = readGameFile(path);
      const KeyValue root = parseKeyValues(text, path, KeyValueSyntax::Loose);
      for (const KeyValue& entry : root.children) sounds.entries.insert(contentPath(entry.key));
      scanTable(root, path, named);
    } catch (const MapError&) {
      continue;
    }
    for (const Reference& reference : named.all) {
      if (reference.kind == Reference::Kind::Table) {
        tables.push_back(reference.names.front());
      } else {
        sounds.files.insert(reference.names.front());
      }
    }
  }
  return sounds;
}

bool Origins::isOutside(const std::string& path, const SearchPaths::Source& source) {
  const fs::path* folder = std::get_if<fs::path>(&source);
  if (folder == nullptr) return false;
  const fs::path real = fs::weakly_canonical(finder_.find(*folder, path).value_or(""));
  return std::ranges::none_of(realFolders_, [&](const fs::path& root) { return pathWithin(root, real).has_value(); });
}

// Games with packages keep all their materials and models in them, but often leave sounds, scripts and particles loose.
bool Origins::comesWithGame(const std::string& path, const SearchPaths::Source& source) {
  if (path.starts_with("materials/") || path.starts_with("models/") || path.starts_with("maps/")) return false;
  if (std::ranges::count(baseGameFolders_, &source) > 0) return true;
  const fs::path* folder = std::get_if<fs::path>(&source);
  if (folder == nullptr || holdsAddOns(folder->parent_path())) return false;
  if (path.ends_with(".pcf")) return std::ranges::count(listedIn(kParticleManifest), path) > 0;
  return (path.starts_with("sound/") || path.ends_with(".txt")) && gameSounds().files.contains(path);
}

}  // namespace mapc
