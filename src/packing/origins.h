#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "assets/search_paths.h"

namespace mapc {

enum class Origin {
  Missing,
  Stock,       ///< One of the game's packages holds it.
  LooseStock,  ///< No package holds it, but it seems to come with the game.
  Override,    ///< It stands in for a different stock file.
  Outside,     ///< A link leads to it, and out of every search path.
  Custom,
};

/// Tells what every player has from what only the map's author has. Paths are as containedPath() gives them.
/// The methods throw MapError where a file is there but cannot be read.
class Origins {
 public:
  Origins(SearchPaths& content, std::string mapName);

  struct Found {
    Origin origin = Origin::Missing;
    std::string bytes = {};  ///< Of a custom file.
  };
  Found find(const std::string& path);
  /// What a folder, such as "particles/", holds outside the stock packages, in the order of the search.
  std::vector<std::string> unpackagedIn(const std::string& folder);

  /// Whether the game's own soundscripts or soundscapes have an entry of this name.
  bool gameHasSound(const std::string& name) { return gameSounds().entries.contains(name); }
  bool gameHasEffect(const std::string& name);

 private:
  struct Sounds {
    std::set<std::string> entries;
    std::set<std::string> files;
  };

  std::optional<std::string> readStock(const std::string& path);
  /// As it came with the game, where that can be told.
  std::string readGameFile(const std::string& path);
  std::vector<std::string> listedIn(const std::string& manifest);
  const Sounds& gameSounds();
  bool isOutside(const std::string& path, const SearchPaths::Source& source);
  bool comesWithGame(const std::string& path, const SearchPaths::Source& source);

  SearchPaths& content_;
  std::string mapName_;
  std::vector<const SearchPaths::Source*> stockPackages_;
  std::vector<const SearchPaths::Source*> baseGameFolders_;
  std::vector<std::filesystem::path> realFolders_;  ///< Of the search paths, with their links resolved.
  CaselessFinder finder_;
  std::optional<Sounds> sounds_;
  std::optional<std::set<std::string>> effects_;
};

}  // namespace mapc
