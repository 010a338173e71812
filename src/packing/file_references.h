#pragma once

#include <string>
#include <string_view>

#include "assets/key_values.h"
#include "packing/references.h"

// What each kind of file names. These throw MapError where the file cannot be read; `out` keeps what came before.
namespace mapc {

void scanMaterial(std::string_view text, const std::string& path, References& out);
void scanModel(std::string_view bytes, std::string_view vtx, const std::string& path, References& out);

/// A soundscript, soundscape file, manifest, overview or panel.
void scanTable(const KeyValue& block, const std::string& path, References& out);
/// Squirrel code. Names that it puts together as it runs are not found.
void scanScript(std::string_view code, References& out);

/// The file that a manifest's line names, less the mark that has it loaded at once.
std::string listedPath(std::string_view value);

}  // namespace mapc
