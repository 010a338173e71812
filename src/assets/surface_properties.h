#pragma once

#include <map>
#include <string>

#include "assets/search_paths.h"
#include "support/diagnostics.h"

namespace mapc {

/// What a kind of surface weighs.
struct SurfaceProperty {
  double density = 2000;  ///< kg/m^3. This is the stock "default".
  double thickness = 0;   ///< In map units, where things made of it are hollow.
};

/// The kinds of surface in a game's scripts/surfaceproperties files.
class SurfaceProperties {
 public:
  SurfaceProperties() = default;
  SurfaceProperties(SearchPaths& content, Diagnostics& diagnostics);

  /// The game's "default" where it has none of this name.
  [[nodiscard]] SurfaceProperty find(const std::string& name) const;

 private:
  std::map<std::string, SurfaceProperty> known_{{"default", {}}};
};

}  // namespace mapc
