#pragma once

#include <set>
#include <string>
#include <vector>

#include "assets/wad_search.h"
#include "frontend/embedding.h"
#include "frontend/omissions.h"
#include "world/target.h"

namespace mapc {

/// Fetches a map's textures from its WADs, in the form that the target stores them.
class TextureShelf {
 public:
  TextureShelf(const WadSet& wads, Embedding embedding, const Target& target, Diagnostics& diagnostics);

  /// A chequered stand-in where no WAD has it, which is reported unless the texture is only a tool.
  Texture fetch(const std::string& name, const SourceRef& source, bool isTool);
  /// The other frames of the animations and sets of random tiles among these textures. Gaps are filled.
  std::vector<Texture> otherFrames(const std::vector<std::string>& names, const SourceRef& source);

  /// The `wad` key for the game: the file names of the WADs that it needs.
  [[nodiscard]] std::string referencedWads() const;
  void reportMissing() const;

 private:
  std::optional<Texture> find(const std::string& name, const SourceRef& source);
  bool convert(Texture& texture, const Wad& wad) const;

  std::vector<const Wad*> wads_;  ///< In the order that they are searched.
  const std::string& palette_;
  Embedding embedding_;
  const Target& target_;
  Diagnostics& diagnostics_;
  std::set<const Wad*> referenced_;
  Omissions missing_;
};

}  // namespace mapc
