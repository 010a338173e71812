#include "frontend/disk_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Games take "/models/a.mdl" for a path of their own, so a slash alone does not tell.
constexpr std::array kRoots{"/home/", "/users/", "/root/", "/mnt/", "/run/", "/volumes/",
                            "/opt/",  "/tmp/",   "/var/",  "~/",    "file:/"};

/// Before the name of a Source sound, these say how it is played.
constexpr std::string_view kSoundMarks = "*#@><^)(}$!?&`+%";

/// Games name what is in these without the folder.
constexpr std::array<std::string_view, 2> kImpliedFolders{"/materials/", "/sound/"};
constexpr std::array<std::string_view, 6> kNamedFolders{"/models/",  "/sprites/", "/progs/",
                                                        "/scripts/", "/gfx/",     "/maps/"};

/// Where the part of a path that is in the game starts, if a folder tells.
std::optional<size_t> startInGame(std::string_view path) {
  for (const std::string_view folder : kImpliedFolders) {
    if (const size_t at = path.rfind(folder); at != std::string::npos) return at + folder.size();
  }
  for (const std::string_view folder : kNamedFolders) {
    if (const size_t at = path.rfind(folder); at != std::string::npos) return at + 1;
  }
  return std::nullopt;
}

/// Cuts a path on a disk to that in the game, or failing that to the file's name. Returns whether it was one.
bool cutDiskPath(std::string& value) {
  const size_t marks = std::min(value.find_first_not_of(' '), value.size());
  const size_t start = std::min(value.find_first_not_of(kSoundMarks, marks), value.size());
  if (value.find_first_of("/\\", start) == std::string::npos) return false;
  std::string path = lowerCase(value.substr(start));
  std::ranges::replace(path, '\\', '/');
  const std::optional<size_t> inGame = startInGame(path);
  const bool hasDrive = path.size() > 3 && path[0] >= 'a' && path[0] <= 'z' && path.compare(1, 2, ":/") == 0;
  // "//a/b" may also be a game's path with a slash too many.
  const bool hasServer =
      path.starts_with("//") && std::ranges::count(path, '/') > 3 && (inGame || value[start] == '\\');
  if (!hasDrive && !hasServer && std::ranges::none_of(kRoots, [&](const char* root) { return path.starts_with(root); }))
    return false;
  value.erase(start, inGame.value_or(path.rfind('/') + 1)).erase(0, marks);
  return true;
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
  const auto warn = [&](std::string_view what, std::string_view cut, const SourceRef& source,
                        Diagnostics::Place place) {
    diagnostics.warn("disk-path", fmt::format("{} is a path on your disk, and is cut to '{}'", what, cut), source,
                     place);
  };
  for (MapEntity& read : map.entities) {
    Entity& entity = read.entity;
    const bool isWorld = entity.is("worldspawn");
    if (isWorld && !readsWads) std::erase_if(entity.pairs, listsWads);
    for (Entity::Pair& pair : entity.pairs) {
      if (!isProse(pair) && !(isWorld && listsWads(pair)) && cutDiskPath(pair.value))
        warn(pair.key, pair.value, entity.source, placeOf(entity.origin()));
    }
  }
  for (MapFile::TextureUse& texture : map.textures) {
    if (cutDiskPath(texture.name)) warn("a side's texture", texture.name, texture.first, {});
  }
}

}  // namespace mapc
