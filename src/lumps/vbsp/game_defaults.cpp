#include <fmt/format.h>

#include "lumps/pakfile.h"
#include "lumps/prop_lumps.h"
#include "lumps/vbsp.h"
#include "lumps/vbsp/records.h"
#include "lumps/vtf_header.h"
#include "support/text.h"
#include "world/patched_names.h"

namespace mapc {
namespace vbsp {
namespace {

/// What shiny surfaces reflect until the game has baked the map's own cubemaps.
std::string blackCubemap(int minorVersion, DynamicRange range) {
  constexpr uint16_t kSize = 32;
  const bool isHigh = range == DynamicRange::High;
  const size_t texelBytes = isHigh ? 8 : 3;
  const size_t faces = minorVersion >= 5 ? 6 : 7;  // older files add a sphere map

  std::string vtf = writeVtfHeader(
      {minorVersion, kSize, isHigh ? VtfHeader::kRgba16161616F : VtfHeader::kBgr888, VtfHeader::kIsCubemap});
  for (size_t size = kSize; size > 0; size /= 2) vtf.append(faces * size * size * texelBytes, '\0');
  return vtf;
}

/// Per face a count and an index: of its one brush, or of a run of them in the other lump.
void addFaceBrushes(World& world) {
  std::string& faces = world.otherLumps[kFaceBrushes].bytes;
  std::string& runs = world.otherLumps[kFaceBrushRuns].bytes;
  for (const std::vector<int>& brushes : world.faceBrushes) {
    if (brushes.empty()) {
      append<uint32_t>(faces, 0);  // a displacement
      continue;
    }
    const bool isRun = brushes.size() > 1 && runs.size() / 2 <= std::numeric_limits<uint16_t>::max();
    append<uint16_t>(faces, static_cast<uint16_t>(isRun ? brushes.size() : 1));
    append<uint16_t>(faces, static_cast<uint16_t>(isRun ? countOf(runs) / 2 : brushes.front()));
    if (!isRun) continue;
    for (const int brush : brushes) append<uint16_t>(runs, static_cast<uint16_t>(brush));
  }
}

}  // namespace
}  // namespace vbsp

void completeVbsp(World& world, const Target& target, const std::string& mapName,
                  std::map<std::string, std::string> files) {
  using namespace vbsp;  // NOLINT(google-build-using-namespace): the lumps' names
  const auto zeros = [](size_t count) { return std::string(count, '\0'); };
  world.version = target.bspVersion;
  world.lumpVersionFirst = target.lumpVersionFirst;
  writeStaticProps(world, {}, target.staticPropVersion);
  writeDetailProps(world, {});

  // Until there is a PVS, any leaf may be beside water.
  world.waterDistances.assign(world.leaves.size(), world.waters.empty() ? std::numeric_limits<uint16_t>::max() : 0);
  for (int& id : world.faceSideIds) id = static_cast<uint16_t>(id);
  world.otherLumps[kFaceMacroTextures] = {0, std::string(2 * world.faces.size(), '\xFF')};
  world.otherLumps[kMapFlags] = {0, zeros(4)};
  if (target.bspVersion >= 21) world.otherLumps[kPhysicsLevel] = {16, {}};
  if (target.faceBrushes) addFaceBrushes(world);

  std::vector<std::string> cubemaps{fmt::format("maps/{}/cubemapdefault", mapName)};
  for (const Cubemap& cubemap : world.cubemaps) cubemaps.push_back(cubemapTextureName(mapName, cubemap));
  for (const std::string& name : cubemaps) {
    files[fmt::format("materials/{}.vtf", name)] = blackCubemap(target.vtfMinorVersion, DynamicRange::Low);
    files[fmt::format("materials/{}.hdr.vtf", name)] = blackCubemap(target.vtfMinorVersion, DynamicRange::High);
  }
  world.pakfile = writePakfile(files);
}

}  // namespace mapc
