// The layout of the file, and what else the reader smooths over on its way to a World.

#include <algorithm>

#include "inspect/lump_directory.h"
#include "inspect/rules/rules.h"
#include "lumps/lzma.h"
#include "lumps/prop_lumps.h"
#include "lumps/qbsp/records.h"
#include "lumps/vbsp/records.h"

namespace mapc::rules {
namespace {

void checkPlacement(Inspection& map, std::vector<LumpEntry> lumps) {
  std::erase_if(lumps, [](const LumpEntry& lump) { return lump.bytes.empty(); });
  std::ranges::stable_sort(lumps, {}, &LumpEntry::offset);
  int64_t end = map.isSource() ? vbsp::kHeaderSize : qbsp::kHeaderSize;
  for (const LumpEntry& lump : lumps) {
    const auto it = map.about("lump", lump.number);
    it.require(lump.offset % 4 == 0, "it does not start on a multiple of four");
    it.require(lump.offset >= end, "it overlaps the header or another lump");
    if (map.isSource() && lump.number == vbsp::kPakfile)
      it.require(&lump == &lumps.back(), "the pakfile is not last, where the game can add cubemaps to it");
    end = std::max(end, lump.end());
  }
}

void checkVersions(Inspection& map, const std::vector<LumpEntry>& lumps) {
  const auto requireVersion = [&](vbsp::Lump lump, int version) {
    map.about("lump", lump)
        .require(lumps[lump].bytes.empty() || lumps[lump].version == version, "its version is wrong");
  };
  requireVersion(vbsp::kOccluders, vbsp::kOccludersVersion);
  for (const vbsp::LightingLumps& range : vbsp::kLightingLumps) {
    requireVersion(range.faces, 1);
    requireVersion(range.luxels, 1);
    requireVersion(range.lights, map.world.version >= 21 ? 1 : 0);
    if (!lumps[range.leafAmbient].bytes.empty()) requireVersion(range.ambient, 1);
  }
}

void checkGameLumps(Inspection& map, const LumpEntry& lump) {
  const auto it = map.about("lump", lump.number);
  for (const uint32_t id : {kStaticPropsId, kDetailPropsId}) {
    it.require(std::ranges::count(map.world.gameLumps, id, &World::GameLump::id) == 1,
               "it does not list static and detail props once each");
  }
  if (lump.bytes.empty()) return;
  ByteReader in(lump.bytes);
  const int64_t count = in.read<int32_t>();
  for (int64_t k = 0; k < count; ++k) {
    const auto [id, flagsAndVersion, offset, length] = in.read<std::array<int32_t, 4>>();
    const int64_t stored = (flagsAndVersion & 1) != 0 ? 0 : length;  // a compressed one gives its full length
    it.require(id == 0 || length == 0 || (offset >= lump.offset + 4 + 16 * count && offset + stored <= lump.end()),
               "a game lump lies outside it");
  }
}

/// Lumps with a record for each of another's. Older compilers leave some out.
void checkParallelLumps(Inspection& map) {
  const World& world = map.world;
  const auto requireEach = [&](vbsp::Lump lump, size_t count, size_t wanted, const char* fault) {
    map.about("lump", lump).require(count == 0 || count == wanted, fault);
  };
  const size_t faces = world.faces.size();
  constexpr const char* kPerFace = "it does not have a record for each face";
  requireEach(vbsp::kFaceIds, world.faceSideIds.size(), faces, kPerFace);
  requireEach(vbsp::kFaceMacroTextures, map.otherLump(vbsp::kFaceMacroTextures).size(), 2 * faces, kPerFace);
  requireEach(vbsp::kLeafWaterDistances, world.waterDistances.size(), world.leaves.size(),
              "it does not have a record for each leaf");
  constexpr const char* kPerOverlay = "it does not have a record for each overlay";
  requireEach(vbsp::kOverlayFades, world.overlayFades.size(), world.overlays.size(), kPerOverlay);
  requireEach(vbsp::kOverlayLevels, world.overlayLevels.size(), world.overlays.size(), kPerOverlay);
  requireEach(vbsp::kMapFlags, map.otherLump(vbsp::kMapFlags).size(), 4, "it is not one word of flags");
}

/// Version 20 has other things in these two lumps.
void checkFaceBrushes(Inspection& map) {
  const std::string_view bytes = map.otherLump(vbsp::kFaceBrushes);
  const auto it = map.about("lump", vbsp::kFaceBrushes);
  it.require(map.target == nullptr || !map.target->faceBrushes || !bytes.empty() || map.world.faces.empty(),
             "this game wants the brushes behind each face");
  if (bytes.empty() ||
      !it.require(bytes.size() == 4 * map.world.faces.size(), "it does not have a record for each face"))
    return;
  for (ByteReader in(bytes); !in.rest().empty();) {
    const auto [count, index] = in.read<std::array<uint16_t, 2>>();
    ByteReader run(map.otherLump(vbsp::kFaceBrushRuns), count > 1 ? 2 * index : 0);
    for (int k = 0; k < count; ++k)
      it.require((count == 1 ? index : run.read<uint16_t>()) < map.world.brushes.size(),
                 "a face's brush does not exist");
  }
}

void checkQuakeRecords(Inspection& map, const std::vector<LumpEntry>& lumps) {
  const qbsp::Layouts layouts(map.world);
  std::vector<qbsp::StoredLeaf> leaves;
  std::vector<World::Node> nodes;
  std::vector<qbsp::StoredModel> models;
  readRecords(lumps[qbsp::kLeaves].bytes, leaves, layouts);
  readRecords(lumps[qbsp::kNodes].bytes, nodes, layouts);
  readRecords(lumps[qbsp::kModels].bytes, models, layouts);
  map.about("leaf", 0).require(leaves.front().contents == qbsp::StoredLeaf().contents, "it is not solid");
  for (int index = 0; index < countOf(leaves); ++index) {
    map.about("leaf", index, leaves[index].box.bounds().center())
        .require(leaves[index].contents < 0 && leaves[index].contents >= -15, "its contents are unknown");
  }
  for (std::vector pending{models.front().model.root}; !pending.empty();) {
    const TreeRef at = pending.back();
    pending.pop_back();
    if (at.isLeaf()) {
      map.about("leaf", at.index(), leaves[at.index()].box.bounds().center())
          .require(at.index() <= models.front().leafCount, "it is in the world, but past the world's count of leaves");
      continue;
    }
    const World::Node& node = nodes[at.index()];
    map.about("node", at.index(), node.box.bounds().center())
        .expect(node.children[kFront].code != node.children[kBack].code,
                "its children are one and the same, which DarkPlaces refuses");
    std::ranges::copy(node.children, std::back_inserter(pending));
  }
}

}  // namespace

void checkContainer(Inspection& map) {
  const std::vector<LumpEntry> lumps = lumpDirectoryOf(map.bytes, map.world);
  const auto opened = [&](int lump) {
    const std::string_view bytes = lumps[lump].bytes;
    return map.world.isCompressed && bytes.starts_with("LZMA") ? decompressedLump(bytes) : std::string(bytes);
  };
  if (map.target != nullptr) {
    const auto file = map.about("the file");
    file.require(
        map.target->bspVersion == map.world.version && map.target->lumpVersionFirst == map.world.lumpVersionFirst,
        "its format is not this game's");
    file.require(map.target->readsLzma || !map.world.isCompressed, "this game does not read compressed lumps");
  }
  checkPlacement(map, lumps);
  map.about("lump", 0).require(opened(0).ends_with(std::string_view("}\n\0", 3)),
                               "the entities do not end with a new line and a NUL");
  if (!map.isSource()) {
    checkQuakeRecords(map, lumps);
    return;
  }
  map.about("lump", vbsp::kVisibility)
      .require(opened(vbsp::kVisibility).size() <= vbsp::kMostVisibilityBytes, "it is over 16 MiB");
  map.about("lump", vbsp::kOccluders).require(!lumps[vbsp::kOccluders].bytes.empty(), "it lacks its three counts");
  checkVersions(map, lumps);
  checkGameLumps(map, lumps[vbsp::kGameLumps]);
  checkParallelLumps(map);
  if (map.world.version >= 21) checkFaceBrushes(map);
}

}  // namespace mapc::rules
