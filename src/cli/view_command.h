#pragma once

#include "cli/build_command.h"
#include "cli/command_line.h"

namespace mapc {

inline constexpr Option kNoOpenOption{"no-open", nullptr, "write the page, and do not open it"};

/// Writes the page of a build beside its output: of the BSP, or else of the map's brushes. Returns the file, or
/// nothing after saying why there is none.
std::optional<std::filesystem::path> writeBuildPage(const BuildRequest& request, const BuildReport& report);

}  // namespace mapc
