#include "assets/steam.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "assets/key_values.h"
#include "support/diagnostics.h"
#include "support/files.h"
#include "support/platform.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// A variable of the environment, and where Steam is in the folder that it names.
constexpr std::array<std::pair<const char*, const char*>, 8> kUsualPlaces{{
    {"HOME", ".steam/steam"},
    {"XDG_DATA_HOME", "Steam"},
    {"HOME", ".local/share/Steam"},
    {"HOME", ".var/app/com.valvesoftware.Steam/.local/share/Steam"},
    {"HOME", "snap/steam/common/.local/share/Steam"},
    {"HOME", "Library/Application Support/Steam"},
    {"ProgramFiles(x86)", "Steam"},
    {"ProgramFiles", "Steam"},
}};

/// Calls `visit` with the one block of a file of Steam's. A file that is missing or damaged says nothing.
template <class Visit>
void readList(const std::optional<fs::path>& file, const Visit& visit) {
  if (!file) return;
  try {
    const std::string text = readFile(*file);
    const KeyValue root = parseKeyValues(text, file->string(), KeyValueSyntax::Loose);
    if (!root.children.empty()) visit(root.children.front());
  } catch (const MapError&) {
    return;
  }
}

/// Steam doubles each backslash.
fs::path pathOf(std::string_view escaped) {
  std::string path;
  for (size_t i = 0; i < escaped.size(); i += escaped.substr(i).starts_with("\\\\") ? 2 : 1) path += escaped[i];
  return path;
}

}  // namespace

void SteamLibraries::addLibrary(const fs::path& root) {
  if (finder_.find(root, "steamapps") && std::ranges::count(libraries_, root) == 0) libraries_.push_back(root);
}

void SteamLibraries::findLibraries() {
  for (fs::path folder = near_; folder.has_relative_path(); folder = folder.parent_path()) {
    if (equalIgnoringCase(folder.filename().string(), "steamapps")) addLibrary(folder.parent_path());
  }
  if (const std::optional<fs::path> folder = registeredSteamFolder()) addLibrary(*folder);
  for (const auto& [variable, place] : kUsualPlaces) {
    const char* folder = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets variables
    if (folder != nullptr) addLibrary(fs::path(folder) / place);
  }
  for (const fs::path& root : std::vector(libraries_)) {
    for (const char* list : {"steamapps/libraryfolders.vdf", "config/libraryfolders.vdf"}) {
      readList(finder_.findFile(root, list), [&](const KeyValue& folders) {
        // A library is a numbered block, or in older files just a numbered path.
        for (const KeyValue& entry : folders.children) {
          if (parseInteger(entry.key)) addLibrary(pathOf(entry.isBlock ? entry.text("path") : entry.value));
        }
      });
    }
  }
}

std::optional<fs::path> SteamLibraries::folderOfApp(int appId) {
  if (appId <= 0) return std::nullopt;
  if (!std::exchange(isSearched_, true)) findLibraries();
  const auto [entry, isNew] = apps_.try_emplace(appId);
  std::optional<fs::path>& folder = entry->second;
  for (const fs::path& root : libraries_) {
    if (folder || !isNew) break;
    readList(finder_.findFile(root, fmt::format("steamapps/appmanifest_{}.acf", appId)), [&](const KeyValue& state) {
      if (const std::string_view name = state.text("installdir"); !name.empty())
        folder = finder_.find(root, fmt::format("steamapps/common/{}", name));
    });
  }
  return folder;
}

}  // namespace mapc
