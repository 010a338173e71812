#pragma once

#include "cli/command_line.h"
#include "pipeline/options.h"
#include "support/diagnostics.h"

// What the commands that look at a compiled map share.
namespace mapc {

inline constexpr Option kGameOption{"game", "DIR", "the game's folder (default: found as for mapc build)"};
inline constexpr Option kWadPathOption{"wad-path", "DIR", "look for WADs here too; may be repeated"};
inline constexpr Option kTargetOption{"target", "NAME", "the game that the map is for (default: worked out)"};

/// For an OpenedMap: the command's file, and whichever of these three options it has.
BuildOptions mapOptionsOf(const CommandLine& line);

/// The values of an option that names a folder and may be repeated.
std::vector<std::filesystem::path> foldersOf(const CommandLine& line, const char* option);

/// Prints the warnings and errors to standard error.
void showProblems(const Diagnostics& diagnostics);

}  // namespace mapc
