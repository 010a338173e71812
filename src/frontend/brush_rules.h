#pragma once

#include <span>

#include "assets/tool_textures.h"
#include "frontend/map_file.h"
#include "world/level.h"

namespace mapc {

/// What an entity of a Quake or GoldSrc map asks of all its brushes.
class BrushRules {
 public:
  BrushRules(const Entity& entity, const Entity& worldspawn, Family family, MapFile::Format format,
             Diagnostics& diagnostics);

  /// Whether its brushes join the world's, and it is not passed on to the game.
  [[nodiscard]] bool joinsWorld() const { return joinsWorld_; }
  /// Whether the light must know its faces from the world's, even with no keys.
  [[nodiscard]] bool isSeeThrough() const { return kind_ != Contents::Solid; }

  [[nodiscard]] SurfaceFlags flagsOf(const TextureRole& role) const;

  /// Says what a brush is, from the roles of its sides as they were saved. Its hull shapes are then the target's boxes.
  TextureRole::Purpose apply(std::span<const TextureRole* const> roles, Brush& brush) const;

 private:
  void readQuakeKeys(const Entity& entity, const Entity& worldspawn, Diagnostics& diagnostics);
  void readGoldSrcKeys(const Entity& entity, Diagnostics& diagnostics);
  [[nodiscard]] Contents contentsOf(const TextureRole& role, bool isDrawn) const;

  static constexpr int kAllHulls = 0xF;

  Family family_;
  bool joinsWorld_ = false;
  Contents kind_ = Contents::Solid;  ///< What its solid brushes become.
  int detailLevel_ = 0;
  int chopDown_ = 0;
  int chopUp_ = 0;
  int priority_ = 0;
  int hulls_ = kAllHulls;  ///< A bit each, from the drawn one.
  std::optional<bool> isMirrored_;
  bool keepsTouching_ = false;
  bool isInvisible_ = false;
  bool hasLitWater_ = true;
};

/// Whether a `_*` or `zhlt_*` key, in lower case, means something to the compiler or to an engine or editor.
bool isKnownKey(Family family, const std::string& key);

}  // namespace mapc
