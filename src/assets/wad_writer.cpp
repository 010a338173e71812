#include "assets/wad_writer.h"

#include <array>

#include "support/bytes.h"
#include "support/indices.h"

namespace mapc {

std::string writeWad(std::span<const WadLump> lumps, Family family) {
  constexpr size_t kNameBytes = 16;
  const int32_t textureKind = family == Family::Quake ? 0x44 : 0x43;
  std::string wad = family == Family::Quake ? "WAD2" : "WAD3";
  wad.resize(12);
  std::string directory;
  for (const auto& [name, bytes] : lumps) {
    append<std::array<int32_t, 4>>(directory, {countOf(wad), countOf(bytes), countOf(bytes), textureKind});
    std::string field = name;
    field.resize(kNameBytes);
    directory += field;
    wad += bytes;
  }
  overwrite<std::array<int32_t, 2>>(wad, 4, {countOf(lumps), countOf(wad)});
  return wad + directory;
}

}  // namespace mapc
