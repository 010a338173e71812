#pragma once

#include <filesystem>
#include <optional>

namespace mapc {

/// Nothing where `path` is not in the folder. Links in both must have been resolved.
std::optional<std::filesystem::path> pathWithin(const std::filesystem::path& folder, const std::filesystem::path& path);

/// Whether it is a link to a file with another extension. An archive may bring such a one, to have any file of the
/// user's read or replaced.
bool isDisguisedLink(const std::filesystem::path& path);

}  // namespace mapc
