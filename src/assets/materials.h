#pragma once

#include <optional>
#include <string>

#include "assets/search_paths.h"
#include "world/texture.h"

namespace mapc {

/// Reads materials/NAME.vmt and its texture's header, or else takes the stock tool material of that name.
/// `name` is as contentPath() gives it. Throws MapError where a file is there but unreadable.
std::optional<Material> loadMaterial(const std::string& name, SearchPaths& content);

/// What stands for a material that cannot be had: solid, lit, and of ordinary reflectivity.
Material placeholderMaterial(const std::string& name);

}  // namespace mapc
