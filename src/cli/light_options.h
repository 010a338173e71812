#pragma once

#include "cli/command_line.h"
#include "pipeline/options.h"

// The options that shape a bake.
namespace mapc {

/// A command's own options, and then those.
std::vector<Option> withLightOptions(std::span<const Option> own);

void readLightOptions(const CommandLine& line, BuildOptions& options);

}  // namespace mapc
