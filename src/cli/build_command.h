#pragma once

#include "cli/commands.h"
#include "cli/terminal.h"

namespace mapc {

/// What a `mapc build` command line asks for.
struct BuildRequest {
  BuildOptions options;
  int threads = 0;
  std::optional<std::filesystem::path> reportFile;
  bool watches = false;
  bool views = false;  ///< It writes the viewer's page,
  bool opens = false;  ///< and opens that.
  bool yields = true;  ///< It runs at low priority.
};

/// Prints the help and returns nothing where that was asked for.
std::optional<BuildRequest> parseBuild(const char* program, Arguments arguments);

/// Builds once.
BuildReport runRequest(const BuildRequest& request, Terminal& terminal);

}  // namespace mapc
