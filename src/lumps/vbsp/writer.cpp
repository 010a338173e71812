#include <fmt/format.h>

#include <atomic>

#include "lumps/entity_text.h"
#include "lumps/lzma.h"
#include "lumps/pakfile.h"
#include "lumps/vbsp.h"
#include "lumps/vbsp/records.h"
#include "lumps/vis_rows.h"
#include "support/runner.h"

namespace mapc {
namespace vbsp {
namespace {

/// In a compressed map.
constexpr size_t kPakfileAlignment = 2048;

void padTo(size_t multiple, std::string& bytes) { bytes.resize((bytes.size() + multiple - 1) / multiple * multiple); }

class Writer {
 public:
  explicit Writer(const World& world) : world_(world) {
    for (const auto& [number, lump] : world.otherLumps) lumps_.at(number) = lump;
    for (const World::GameLump& lump : world.gameLumps) gameLumps_.push_back(lump.bytes);
  }

  std::string write(Runner* runner) && {
    forEachListLump(world_, [&](Lump lump, int version, const auto& list, const auto& layout) {
      put(lump, version, list, layout);
    });
    lumps_[kEntities] = {0, writeEntities(world_.entities)};
    lumps_[kPhysics] = {0, world_.physics};
    lumps_[kPakfile] = {0, world_.pakfile};
    lumps_[kDisplacementLuxels] = {0, world_.displacementLuxels};
    lumps_[kDisplacementHulls] = {0, world_.displacementHulls};
    if (lumps_[kOccluders].bytes.empty()) lumps_[kOccluders] = {kOccludersVersion, writeOccluders(world_.occluders)};
    putTextures();
    putVisibility();
    putFaces(kOriginalFaces, 0, world_.originalFaces, {}, {{0, 0, 0, 0}, 0});
    putLighting(DynamicRange::Low);
    putLighting(DynamicRange::High);
    if (world_.isCompressed) compress(runner);
    return assemble();
  }

 private:
  template <class Record, class Layout>
  void put(Lump lump, int version, const std::vector<Record>& records, const Layout& layout) {
    lumps_[lump] = {version, writeRecords(lump, records, layout)};
  }

  void putTextures() {
    std::vector<NamedTexture> records;
    std::vector<int> offsets;
    std::string names;
    for (const Texture& texture : world_.textures) {
      records.push_back({texture, countOf(offsets)});
      offsets.push_back(countOf(names));
      names += texture.name;
      names += '\0';
    }
    put(kTexdata, 0, records, kTexture);
    put(kTextureNameOffsets, 0, offsets, kI32);
    lumps_[kTextureNames] = {0, std::move(names)};
  }

  void putVisibility() {
    const int clusters = world_.visibility.pvs.rows();
    if (clusters == 0) return;
    std::string& bytes = lumps_[kVisibility].bytes;
    append<int32_t>(bytes, clusters);
    bytes.resize(4 + size_t{8} * clusters);
    for (const size_t set : {0, 1}) {
      for (int cluster = 0; cluster < clusters; ++cluster) {
        overwrite<int32_t>(bytes, 4 + size_t{8} * cluster + 4 * set, countOf(bytes));
        compressRow((set == 0 ? world_.visibility.pvs : world_.visibility.pas)[cluster], clusters, bytes);
      }
    }
    if (bytes.size() > kMostVisibilityBytes) {
      throw MapError("limit", fmt::format("the visibility of {} clusters takes {} bytes, and Source holds at most {}",
                                          clusters, bytes.size(), kMostVisibilityBytes));
    }
  }

  void putFaces(Lump lump, int version, const std::vector<World::Face>& faces, const std::vector<FaceLight>& lights,
                const FaceLight& unlit) {
    std::vector<LitFace> records;
    records.reserve(faces.size());
    for (size_t i = 0; i < faces.size(); ++i) records.push_back({faces[i], lights.empty() ? unlit : lights[i]});
    put(lump, version, records, kFace);
  }

  /// Whether the world carries the unindexed cubes of 2006, which the reader left as they were.
  [[nodiscard]] bool hasOldAmbient() const {
    const auto hasRaw = [&](const LightingLumps& lumps) {
      const auto raw = world_.otherLumps.find(lumps.ambient);
      return raw != world_.otherLumps.end() && !raw->second.bytes.empty();
    };
    return std::ranges::any_of(kLightingLumps, hasRaw);
  }

  void putLighting(DynamicRange range) {
    const Lighting& lighting = world_.lighting(range);
    const LightingLumps& lumps = kLightingLumps[static_cast<size_t>(range)];
    if (range == DynamicRange::Low || !lighting.faces.empty())
      putFaces(lumps.faces, 1, world_.faces, lighting.faces, {});
    static_assert(sizeof(Rgbe) == kLuxelBytes);
    lumps_[lumps.luxels] = {
        1, {reinterpret_cast<const char*>(lighting.luxels.data()), lighting.luxels.size() * kLuxelBytes}};
    const int lightVersion = world_.version >= 21 ? 1 : 0;
    put(lumps.lights, lightVersion, lighting.lights, worldlightRecord(lightVersion));

    if (!lighting.leafAmbient.empty()) {
      put(lumps.leafAmbient, 0, lighting.leafAmbient, kLeafAmbientRecord);
      put(lumps.ambient, 1, lighting.ambient, kAmbientSample);
    } else if (!hasOldAmbient()) {
      // A range that was not lit still has a sample for each leaf: a black one.
      std::vector<Range> index(world_.leaves.size());
      for (int leaf = 0; leaf < countOf(index); ++leaf) index[leaf] = {leaf, 1};
      put(lumps.leafAmbient, 0, index, kLeafAmbientRecord);
      put(lumps.ambient, 1, std::vector<AmbientSample>(index.size()), kAmbientSample);
    }
  }

  /// The game lumps and the packed files are compressed one by one, and the other lumps whole.
  void compress(Runner* runner) {
    std::vector<std::pair<size_t, std::function<void()>>> tasks;
    const auto addLump = [&](std::string& bytes) {
      if (!bytes.empty()) tasks.emplace_back(bytes.size(), [&bytes] { bytes = compressedLump(bytes); });
    };
    for (int number = 0; number < kLumpCount; ++number) {
      if (number == kPakfile || number == kGameLumps) continue;
      fullSizes_[number] = countOf(lumps_[number].bytes);
      addLump(lumps_[number].bytes);
    }
    for (std::string& bytes : gameLumps_) addLump(bytes);
    std::vector<PakEntry> files = readPakEntries(world_.pakfile);
    for (PakEntry& file : files) tasks.emplace_back(file.size, [&file] { file.compress(); });

    // The largest go first, whichever thread comes, so that none is left to the end.
    std::ranges::sort(tasks, std::greater{}, [](const auto& task) { return task.first; });
    std::atomic<size_t> next = 0;
    const auto takeNext = [&](int) { tasks[next++].second(); };
    if (runner != nullptr) runner->forEach("compressing", countOf(tasks), takeNext);
    while (next < tasks.size()) takeNext(0);
    lumps_[kPakfile].bytes = writePakEntries(files);
  }

  /// Game lumps are found by their offsets in the whole file.
  [[nodiscard]] std::string gameLumpsAt(int offset) const {
    std::string bytes;
    // A compressed one gives its full length and ends where the next starts, so an empty entry follows the last.
    const int count = countOf(gameLumps_) + (world_.isCompressed ? 1 : 0);
    append<int32_t>(bytes, count);
    offset += 4 + 16 * count;
    std::string data;
    for (size_t i = 0; i < gameLumps_.size(); ++i) {
      const World::GameLump& lump = world_.gameLumps[i];
      const int flags = lump.flags | (world_.isCompressed && !lump.bytes.empty() ? kCompressedGameLump : 0);
      if (world_.isCompressed) padTo(4, data);
      append<uint32_t>(bytes, lump.id);
      append<std::array<uint16_t, 2>>(bytes, {static_cast<uint16_t>(flags), static_cast<uint16_t>(lump.version)});
      append<std::array<int32_t, 2>>(bytes, {offset + countOf(data), countOf(lump.bytes)});
      data += gameLumps_[i];
    }
    if (world_.isCompressed) append<std::array<int32_t, 4>>(bytes, {0, 0, offset + countOf(data), 0});
    return bytes + data;
  }

  std::string assemble() {
    size_t size = kHeaderSize + gameLumpsAt(0).size() + kPakfileAlignment;
    for (const World::RawLump& lump : lumps_) size += lump.bytes.size() + 3;
    if (size > std::numeric_limits<int32_t>::max()) throw MapError("limit", "the map is larger than 2 GiB");
    std::string file = "VBSP";
    file.reserve(size);
    append<int32_t>(file, world_.version);
    file.resize(kHeaderSize - 4);
    append<int32_t>(file, world_.revision);

    const auto place = [&](int number) {
      const int offset = countOf(file);
      World::RawLump& lump = lumps_[number];
      if (number == kGameLumps) lump.bytes = gameLumpsAt(offset);
      std::array<int32_t, 4> entry{offset, countOf(lump.bytes), lump.version, fullSizes_[number]};
      if (world_.lumpVersionFirst) std::rotate(entry.begin(), entry.begin() + 2, entry.begin() + 3);
      overwrite<std::array<int32_t, 4>>(file, 8 + size_t{16} * number, entry);
      file += lump.bytes;
      padTo(4, file);
    };
    // The game rewrites the pakfile in place when it bakes cubemaps, so that goes last.
    for (int number = 0; number < kLumpCount; ++number) {
      if (number != kPakfile) place(number);
    }
    if (world_.isCompressed) padTo(kPakfileAlignment, file);
    place(kPakfile);
    return file;
  }

  const World& world_;
  std::array<World::RawLump, kLumpCount> lumps_;
  std::array<int32_t, kLumpCount> fullSizes_{};  ///< Of those that are compressed.
  std::vector<std::string> gameLumps_;           ///< As they are stored.
};

}  // namespace
}  // namespace vbsp

std::string writeVbsp(const World& world, Runner* runner) { return vbsp::Writer(world).write(runner); }

}  // namespace mapc
