#pragma once

#include <string>
#include <string_view>

#include "world/world.h"

// What a partial rebuild needs and the format has no place for: which leaves make a cluster, which func_group a face
// came from, and a print of each brush. It is a BSPX lump, which games pass over.
namespace mapc::qbsp {

inline constexpr const char* kBuildNotesName = "MAPC";

/// `worldLeaves` counts the leaves of the first model, which follow leaf 0.
std::string writeBuildNotes(const World& world, int worldLeaves);

/// Returns false, and changes nothing, where the notes are of another map: some tool has edited the BSP since.
bool readBuildNotes(std::string_view bytes, World& world, int worldLeaves);

}  // namespace mapc::qbsp
