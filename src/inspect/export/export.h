#pragma once

#include "assets/search_paths.h"
#include "support/diagnostics.h"
#include "support/runner.h"
#include "world/world.h"

namespace mapc {

struct ExportOptions {
  std::string name = "level";  ///< What the files beside the .glb start with.
  DynamicRange range = DynamicRange::Low;
  int atlasSide = 1024;  ///< A multiple of 4.
  int padding = 2;
  int pictureSide = 1024;
  double metresPerUnit = 0.0254;
};

struct ExportedLevel {
  std::string glb;
  std::map<std::string, std::string> files;  ///< Those that go beside it, by name.
  int atlases = 0;
  double fill = 0;  ///< The share of the atlases that lightmaps and their padding take.
};

/// As docs/export.md describes. `bumped` is the same world lit with every face bumped, or null.
ExportedLevel exportLevel(const World& world, const World* bumped, const ExportOptions& options, SearchPaths& content,
                          Runner& runner, Diagnostics& diagnostics);

}  // namespace mapc
