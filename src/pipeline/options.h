#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "frontend/embedding.h"
#include "geometry/vec.h"
#include "world/displacement.h"
#include "world/light_options.h"
#include "world/quality.h"
#include "world/target.h"

namespace mapc {

/// In the order that they run.
enum class Stage { Parse, Csg, Tree, Portals, Surfaces, Collision, Pvs, Radiosity, Write };

inline constexpr std::array<std::string_view, 9> kStageNames{"parse",     "csg", "tree",      "portals", "surfaces",
                                                             "collision", "pvs", "radiosity", "write"};
constexpr std::string_view nameOf(Stage stage) { return kStageNames.at(static_cast<size_t>(stage)); }

/// The parts of an existing BSP to redo. With none, the whole map is built.
struct Redo {
  bool entities = false;
  bool vis = false;
  bool light = false;
  bool props = false;

  [[nodiscard]] bool any() const { return entities || vis || light || props; }
};

struct BuildOptions {
  std::filesystem::path source;
  std::filesystem::path output;
  std::optional<std::filesystem::path> game;  ///< Else it is looked for.
  const Target* target = nullptr;             ///< Else it is worked out.
  std::filesystem::path programFolder;        ///< Where mapc was called from by its path, as editors do.
  std::vector<std::filesystem::path> wadFolders;
  std::vector<std::filesystem::path> instanceFolders;
  std::optional<std::filesystem::path> fgd;  ///< Else the game's.
  Embedding embedding = Embedding::Custom;
  Quality quality = Quality::Normal;
  std::optional<int> bounces;
  LightOptions light;
  std::vector<std::filesystem::path> radFiles;  ///< Read after the usual ones.
  std::vector<DynamicRange> ranges;  ///< Else the target's usual one, or those of the BSP that is being relit.
  Stage stopAfter = Stage::Write;
  Redo redo;
  bool allowLeaks = false;
  bool allowStaleLight = false;                      ///< A light step may follow, so a changed light is only a warning.
  std::optional<TerrainCollision> terrainCollision;  ///< Else as the game's own compiler chooses.
  bool combineProps = false;
  bool pack = false;  ///< The custom content that the map uses goes into it.
  bool compress = false;
  bool isForJack = false;  ///< That editor needs a portal file of its own kind.
  std::optional<Bounds> region;
  bool reuses = false;  ///< It takes what it can from the last build, and keeps the files that were added to its BSP.
  bool remembers = false;
  std::chrono::seconds checkpointAfter{15};      ///< A stage that has run this long saves its progress.
  bool advises = false;                          ///< The report says what costs vis most.
  std::optional<std::filesystem::path> install;  ///< A folder that gets a copy of the finished map.

  /// The source is itself a BSP.
  [[nodiscard]] bool hasNoSource() const;
  /// The name that the game will load the map by, in lower case.
  [[nodiscard]] std::string mapName() const;
  /// The file beside the output with this extension in place of ".bsp".
  [[nodiscard]] std::filesystem::path besideOutput(std::string_view extension) const;
};

}  // namespace mapc
