#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

// What standard C++ does not do, or does badly on one system. See platform_posix.cpp and platform_windows.cpp.
namespace mapc {

/// Of all the process's threads, since it started.
double cpuSeconds();

/// Keeps the editor and the game quick. On Linux it holds for this thread and those that it starts.
void lowerPriority();

/// From now on, Ctrl-C and the other requests to end wait. The calls must not nest.
void holdInterruptions();
/// Obeys any that came meanwhile.
void releaseInterruptions();

/// Nothing where the system does not tell.
std::optional<std::filesystem::path> runningExecutable();

/// Where the system itself has it on record, as only Windows does.
std::optional<std::filesystem::path> registeredSteamFolder();

/// Starts the program that the desktop has for such a file, and does not wait. Returns what went wrong, if anything.
std::optional<std::string> startOpener(const std::filesystem::path& file);

/// Of the terminal that standard output goes to: 0 where it is unknown, and nothing for a file or a pipe.
std::optional<int> terminalColumns();

/// Maps hold text in any 8-bit code. Windows' console takes only Unicode, so there this makes UTF-8 of it.
std::string forTerminal(std::string_view text);

/// Why no file can be made in the folder, if so.
std::error_code folderWriteError(const std::filesystem::path& folder);

/// Renames in one step, over any file that is there.
std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to);

/// As exact as the disk has it. For a missing file, the earliest time that there is.
std::filesystem::file_time_type writeTimeOf(const std::filesystem::path& file);

}  // namespace mapc
