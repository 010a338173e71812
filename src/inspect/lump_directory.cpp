#include "inspect/lump_directory.h"

#include "lumps/qbsp/records.h"
#include "lumps/vbsp/records.h"

namespace mapc {
namespace {

// clang-format off
constexpr std::array<std::string_view, qbsp::kLumpCount> kQbspNames{
    "entities", "planes", "textures", "vertices", "visibility", "nodes", "texinfos", "faces", "light", "clip nodes",
    "leaves", "leaf faces", "edges", "surface edges", "models"};

/// Four to a line.
constexpr std::array<std::string_view, vbsp::kLumpCount> kVbspNames{
    "entities", "planes", "materials", "vertices",
    "visibility", "nodes", "texinfos", "faces",
    "light", "occluders", "leaves", "face ids",
    "edges", "surface edges", "models", "lights",
    "leaf faces", "leaf brushes", "brushes", "brush sides",
    "areas", "areaportals", "face brush runs", "face brushes",
    "", "", "displacements", "original faces",
    "displacement hulls", "physics", "normals", "corner normals",
    "", "displacement vertices", "displacement luxels", "game lumps",
    "waters", "primitives", "primitive vertices", "primitive indices",
    "pakfile", "areaportal vertices", "cubemaps", "material names",
    "material name offsets", "overlays", "leaf water distances", "face macro textures",
    "displacement tags", "", "water overlays", "leaf ambient, HDR",
    "leaf ambient", "light, HDR", "lights, HDR", "ambient cubes, HDR",
    "ambient cubes", "", "faces, HDR", "map flags",
    "overlay fades", "overlay levels", "physics level", "multiblends"};
// clang-format on

}  // namespace

std::vector<LumpEntry> lumpDirectoryOf(std::string_view bytes, const World& world) {
  const bool isSource = world.family == Family::Source;
  std::vector<LumpEntry> lumps;
  ByteReader in(bytes, isSource ? 8 : 4);
  for (int number = 0; number < (isSource ? int{vbsp::kLumpCount} : int{qbsp::kLumpCount}); ++number) {
    int version = world.lumpVersionFirst ? in.read<int32_t>() : 0;
    const auto [offset, length] = in.read<std::array<int32_t, 2>>();
    if (isSource && !world.lumpVersionFirst) version = in.read<int32_t>();
    if (isSource) in.take(4);
    lumps.push_back({number, offset, version, length == 0 ? "" : ByteReader(bytes, offset).take(length)});
  }
  return lumps;
}

std::string_view lumpNameOf(int number, const World& world) {
  if (world.family != Family::Source) return kQbspNames.at(number);
  // Version 20 has other things in these two.
  const bool isOther = world.version == 20 && (number == vbsp::kFaceBrushRuns || number == vbsp::kFaceBrushes);
  return isOther || kVbspNames.at(number).empty() ? "unknown" : kVbspNames.at(number);
}

}  // namespace mapc
