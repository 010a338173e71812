#include "frontend/disk_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Games take "/models/a.mdl" for a path of their own, so a slash alone does not tell.
constexpr std::array kUnixRoots{"/home/",    "/users/", "/root/", "/mnt/", "/run/",
                                "/volumes/", "/opt/",   "/tmp/",  "/var/"};

/// Games name what is in these without the folder.
constexpr std::array<std::string_view, 2> kImpliedFolders{"/materials/", "/sound/"};
constexpr std::array<std::string_view, 6> kNamedFolders{"/models/",  "/sprites/", "/progs/",
                                                        "/scripts/", "/gfx/",     "/maps/"};

bool isSlash(char c) { return c == '/' || c == '\\'; }

bool isOnDisk(std::string_view value) {
  if (value.size() < 4) return false;
  const bool hasDrive =
      lowerCase(value[0]) >= 'a' && lowerCase(value[0]) <= 'z' && value[1] == ':' && isSlash(value[2]);
  return hasDrive || std::ranges::any_of(kUnixRoots, [&](std::string_view root) {
           return equalIgnoringCase(value.substr(0, root.size()), root);
         });
}

/// Where the path in the game starts, or failing that the file's name.
size_t startInGame(std::string_view value) {
  std::string path = lowerCase(value);
  std::ranges::replace(path, '\\', '/');
  for (const std::string_view folder : kImpliedFolders) {
    if (const size_t at = path.rfind(folder); at != std::string::npos) return at + folder.size();
  }
  for (const std::string_view folder : kNamedFolders) {
    if (const size_t at = path.rfind(folder); at != std::string::npos) return at + 1;
  }
  return path.rfind('/') + 1;
}

bool listsWads(const Entity::Pair& pair) {
  return equalIgnoringCase(pair.key, "wad") || equalIgnoringCase(pair.key, "_wad");
}

/// A message is for players to read, unless it is a sound.
bool isProse(const Entity::Pair& pair) {
  return equalIgnoringCase(pair.key, "message") && !hasExtension(pair.value, {".wav", ".mp3", ".ogg"});
}

}  // namespace

void cutDiskPaths(MapFile& map, bool readsWads, Diagnostics& diagnostics) {
  for (MapEntity& read : map.entities) {
    Entity& entity = read.entity;
    const bool isWorld = entity.is("worldspawn");
    if (isWorld && !readsWads) std::erase_if(entity.pairs, listsWads);
    for (Entity::Pair& pair : entity.pairs) {
      if (!isOnDisk(pair.value) || isProse(pair) || (isWorld && listsWads(pair))) continue;
      pair.value.erase(0, startInGame(pair.value));
      diagnostics.warn("disk-path", fmt::format("{} is a path on your disk, and is cut to '{}'", pair.key, pair.value),
                       entity.source, placeOf(entity.origin()));
    }
  }
}

}  // namespace mapc
