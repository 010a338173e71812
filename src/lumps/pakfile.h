#pragma once

#include <map>
#include <string>

namespace mapc {

/// A zip of files by their names, as Source reads one from a map: stored, and the same bytes every time.
std::string writePakfile(const std::map<std::string, std::string>& files);

}  // namespace mapc
