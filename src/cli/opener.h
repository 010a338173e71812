#pragma once

#include <filesystem>

namespace mapc {

/// Hands a file to the desktop's opener, and does not wait for it. Says so where there is none.
void openOnDesktop(const std::filesystem::path& file);

}  // namespace mapc
