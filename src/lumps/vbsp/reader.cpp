#include <fmt/format.h>

#include <deque>
#include <utility>

#include "lumps/entity_text.h"
#include "lumps/lzma.h"
#include "lumps/vbsp.h"
#include "lumps/vbsp/records.h"
#include "lumps/vis_rows.h"
#include "lumps/world_check.h"
#include "support/input_limits.h"

namespace mapc {
namespace vbsp {
namespace {

[[noreturn]] void damaged(const std::string& problem) { throw MapError("damaged-file", problem); }

struct StoredLump {
  std::string_view bytes;
  bool isCompressed;
  std::string* opened;
};

class Reader {
 public:
  explicit Reader(std::string_view file) : file_(file) {}

  World read() && {
    readDirectory();
    if (lumps_[kLeaves].version != 1) damaged("its leaves are in the format of 2004, which mapc does not read");
    forEachListLump(world_, [&](Lump lump, int, auto& list, const auto& layout) { take(lump, list, layout); });
    world_.entities = readEntities(takeBytes(kEntities));
    world_.physics = takeBytes(kPhysics);
    world_.pakfile = takeBytes(kPakfile);
    world_.displacementLuxels = takeBytes(kDisplacementLuxels);
    world_.displacementHulls = takeBytes(kDisplacementHulls);
    // The first version, of 2004, passes through unread.
    if (lumps_[kOccluders].version == kOccludersVersion) world_.occluders = readOccluders(takeBytes(kOccluders));
    takeTextures();
    takeVisibility();
    takeGameLumps();
    takeFaces(kOriginalFaces, world_.originalFaces);
    takeLighting(DynamicRange::Low);
    takeLighting(DynamicRange::High);
    for (int number = 0; number < kLumpCount; ++number) {
      if (!lumps_[number].bytes.empty() || lumps_[number].version != 0)
        world_.otherLumps[number] = std::move(lumps_[number]);
    }
    checkReferences(world_);
    return std::move(world_);
  }

  std::string readPakfile() && {
    readDirectory(kPakfile);
    return takeBytes(kPakfile);
  }

 private:
  void readDirectory(std::optional<Lump> only = {}) {
    ByteReader in(file_);

    in.take(4);
    world_.version = in.read<int32_t>();
    if (world_.version != 20 && world_.version != 21)
      damaged(fmt::format("this is BSP version {}; mapc reads 20 and 21", world_.version));
    auto entries = in.read<std::array<std::array<int32_t, 4>, kLumpCount>>();
    world_.revision = in.read<int32_t>();
    // Every map has planes, and no lump starts inside the header.
    world_.lumpVersionFirst = world_.version == 21 && entries[kPlanes][0] < kHeaderSize;
    std::vector<StoredLump> stored;
    for (int number = 0; number < kLumpCount; ++number) {
      if (only && number != *only) continue;
      std::array<int32_t, 4>& entry = entries[number];
      if (world_.lumpVersionFirst) std::rotate(entry.begin(), entry.begin() + 1, entry.begin() + 3);
      const auto [offset, length, version, fullSize] = entry;
      const std::string_view bytes = length == 0 ? "" : ByteReader(file_, offset).take(length);
      const bool isCompressed = fullSize != 0 && bytes.starts_with("LZMA");
      world_.isCompressed |= isCompressed;
      lumps_[number].version = version;
      stored.push_back({bytes, isCompressed, &lumps_[number].bytes});
    }
    open(stored);
  }

  /// Lumps may overlap, so all are measured before any takes memory.
  void open(std::span<const StoredLump> lumps) {
    for (const StoredLump& lump : lumps) {
      if (lump.isCompressed) {
        decompressedBytes_ += ByteReader(lump.bytes, 4).read<uint32_t>();
      } else {
        plainBytes_ += lump.bytes.size();
      }
    }
    requireAtMost(decompressedBytes_, kMostDecompressedBytes, "bytes to decompress");
    // The game's lumps are inside another, so they count twice.
    if (plainBytes_ > 2 * file_.size()) damaged("its lumps overlap");
    for (const StoredLump& lump : lumps)
      *lump.opened = lump.isCompressed ? decompressedLump(lump.bytes) : std::string(lump.bytes);
  }

  std::string takeBytes(Lump lump) { return std::exchange(lumps_[lump], {}).bytes; }

  template <class Record, class Layout>
  void take(Lump lump, std::vector<Record>& records, const Layout& layout) {
    readRecords(takeBytes(lump), records, layout);
  }

  void takeTextures() {
    std::vector<NamedTexture> records;
    std::vector<int> offsets;
    take(kTexdata, records, kTexture);
    take(kTextureNameOffsets, offsets, kI32);
    const std::string names = takeBytes(kTextureNames);
    for (NamedTexture& record : records) {
      if (record.name < 0 || record.name >= countOf(offsets)) damaged("a texture has no name");
      record.texture.name = ByteReader(names, offsets[record.name]).readText();
      requireAtMost(record.texture.name.size(), kLongestName, "bytes in a material's name");
      world_.textures.push_back(std::move(record.texture));
    }
  }

  void takeVisibility() {
    const std::string bytes = takeBytes(kVisibility);
    if (bytes.empty()) return;
    ByteReader in(bytes);
    const auto clusters = in.read<int32_t>();
    if (clusters < 0 || clusters > countOf(world_.leaves) || clusters > std::numeric_limits<int16_t>::max())
      damaged("there are more clusters than leaves");
    world_.visibility = {BitMatrix(clusters, clusters), BitMatrix(clusters, clusters)};
    for (int cluster = 0; cluster < clusters; ++cluster) {
      for (BitMatrix* set : {&world_.visibility.pvs, &world_.visibility.pas}) {
        decompressRow(ByteReader(bytes, in.read<int32_t>()).rest(), clusters, (*set)[cluster]);
      }
    }
  }

  void takeGameLumps() {
    const std::string directory = takeBytes(kGameLumps);
    if (directory.empty()) return;
    ByteReader in(directory);
    std::deque<World::GameLump> lumps;
    std::vector<StoredLump> stored;
    for (auto count = in.read<int32_t>(); count > 0; --count) {
      const auto id = in.read<uint32_t>();
      const auto [flags, version] = in.read<std::array<uint16_t, 2>>();
      const auto [offset, length] = in.read<std::array<int32_t, 2>>();
      if (id == 0) continue;  // marks the end of the compressed ones
      ByteReader data(file_, offset);
      const bool isCompressed = (flags & kCompressedGameLump) != 0;
      lumps.push_back({id, flags & ~kCompressedGameLump, version, {}});
      stored.push_back({isCompressed ? data.rest() : data.take(length), isCompressed, &lumps.back().bytes});
    }
    open(stored);
    std::ranges::move(lumps, std::back_inserter(world_.gameLumps));
  }

  std::vector<FaceLight> takeFaces(Lump lump, std::vector<World::Face>& faces) {
    std::vector<LitFace> records;
    take(lump, records, kFace);
    if (!faces.empty() && !records.empty() && faces.size() != records.size())
      damaged("the LDR and HDR faces differ in number");
    const bool isFirstCopy = faces.empty();
    std::vector<FaceLight> lights;
    for (const LitFace& record : records) {
      if (isFirstCopy) faces.push_back(record.face);
      lights.push_back(record.light);
    }
    return lights;
  }

  void takeLighting(DynamicRange range) {
    Lighting& lighting = world_.lighting(range);
    const LightingLumps& lumps = kLightingLumps[static_cast<size_t>(range)];
    lighting.faces = takeFaces(lumps.faces, world_.faces);
    const std::string luxels = takeBytes(lumps.luxels);
    lighting.luxels.resize(luxels.size() / kLuxelBytes);
    luxels.copy(reinterpret_cast<char*>(lighting.luxels.data()), lighting.luxels.size() * kLuxelBytes);
    take(lumps.lights, lighting.lights, worldlightRecord(lumps_[lumps.lights].version));
    // Maps of 2006 have no index, and cubes of another kind, which pass through unread.
    take(lumps.leafAmbient, lighting.leafAmbient, kLeafAmbientRecord);
    if (!lighting.leafAmbient.empty()) take(lumps.ambient, lighting.ambient, kAmbientSample);
  }

  std::string_view file_;
  std::array<World::RawLump, kLumpCount> lumps_;
  uint64_t plainBytes_ = 0;
  uint64_t decompressedBytes_ = 0;
  World world_;
};

}  // namespace
}  // namespace vbsp

std::string readVbspPakfile(std::string_view bytes) { return vbsp::Reader(bytes).readPakfile(); }

World readVbsp(std::string_view bytes) { return vbsp::Reader(bytes).read(); }

}  // namespace mapc
