#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "world/entity.h"

// The entity lump, which is the same in every family.
namespace mapc {

std::string writeEntities(const std::vector<Entity>& entities);
/// Throws MapError.
std::vector<Entity> readEntities(std::string_view text);

}  // namespace mapc
