#include <lzma.h>

#include "catch.h"
#include "inspect/check.h"
#include "inspect/render.h"
#include "lumps/bsp.h"
#include "lumps/entity_text.h"
#include "lumps/pakfile.h"
#include "lumps/vis_rows.h"
#include "lumps/world_check.h"
#include "support/bytes.h"
#include "support/files.h"
#include "workshop.h"

namespace mapc::test {
namespace {

MapText furnishedRoom() {
  MapText map = plainRoom();
  map.add(Solid::box({0, 0, 0}, {64, 64, 64}, "bumpy"));
  map.addBrushEntity("func_detail", {Solid::box({-100, 100, 0}, {-90, 200, 50})});
  map.addBrushEntity("func_door", {Solid::box({100, 0, 0}, {108, 64, 96})});
  map.addEntity("light", {0, -100, 128}, {{"_light", "255 255 255 100"}, {"targetname", "a"}});
  return map;
}

struct LumpEntry {
  int32_t offset, length, version, fullSize;
};

LumpEntry directoryEntry(std::string_view file, int lump) { return ByteReader(file, 8 + 16 * lump).read<LumpEntry>(); }

/// Moves a lump to the end of the file, packed as Valve's repacking tool does.
void compressLump(std::string& file, int lump) {
  const LumpEntry entry = directoryEntry(file, lump);
  lzma_options_lzma settings;
  REQUIRE(lzma_lzma_preset(&settings, 0) == 0);
  const std::array<lzma_filter, 2> filters{lzma_filter{LZMA_FILTER_LZMA1, &settings},
                                           lzma_filter{LZMA_VLI_UNKNOWN, nullptr}};
  std::array<uint8_t, 5> properties{};
  std::vector<uint8_t> stream(entry.length + 1024);
  size_t size = 0;
  REQUIRE(lzma_properties_encode(filters.data(), properties.data()) == LZMA_OK);
  REQUIRE(lzma_raw_buffer_encode(filters.data(), nullptr, reinterpret_cast<const uint8_t*>(&file[entry.offset]),
                                 entry.length, stream.data(), &size, stream.size()) == LZMA_OK);
  std::string packed = "LZMA";
  append<std::array<int32_t, 2>>(packed, {entry.length, static_cast<int32_t>(size)});
  append<std::array<uint8_t, 5>>(packed, properties);
  packed.append(reinterpret_cast<const char*>(stream.data()), size);
  overwrite<LumpEntry>(file, 8 + 16 * lump, {countOf(file), countOf(packed), entry.version, entry.length});
  file += packed;
}

}  // namespace

TEST_CASE("reading and writing a BSP gives the same bytes, for every Source target") {
  for (const Target& target : allTargets()) {
    if (target.family != Family::Source) continue;
    CAPTURE(target.name);
    Workshop shop;
    shop.options.target = &target;
    const World world = shop.build(furnishedRoom());
    CHECK(world.version == target.bspVersion);
    CHECK(world.lumpVersionFirst == target.lumpVersionFirst);
    CHECK(world.lighting(target.defaultRange).isBaked());
    CHECK(world.gameLumps.at(0).version == target.staticPropVersion);
    CHECK(world.otherLumps.contains(23) == target.faceBrushes);
    CHECK(std::ranges::any_of(world.brushSides, &World::BrushSide::thin) ==
          (target.bspVersion == 21 && target.name != "l4d2"));
    CHECK(writeBsp(world) == shop.read("level.bsp"));
  }
}

TEST_CASE("a BSP has the shapes that the engine relies on") {
  const Workshop shop;
  const World world = shop.build(furnishedRoom());
  for (size_t i = 0; i < world.planes.size(); i += 2)
    CHECK(world.plane(static_cast<int>(i)).flipped() == world.plane(static_cast<int>(i) + 1));
  CHECK(world.leaves.front().contents == Contents::Solid);
  CHECK(world.models.front().root.code == 0);
  for (const World::Node& node : world.nodes) {
    CHECK(node.plane % 2 == 0);
    for (const World::Face& face : node.faces.of(world.faces))
      CHECK((face.onNode && face.plane == node.plane + (face.backOfPlane ? 1 : 0)));
  }
  for (const World::Leaf& leaf : world.leaves)
    CHECK((leaf.faces.count == 0 || !hasAny(leaf.contents, Contents::Solid)));
  for (const World::Leaf& leaf : world.leaves) {
    CHECK(std::ranges::is_partitioned(leaf.faces.of(world.leafFaces),
                                      [&](int face) { return world.faces[face].onNode; }));
  }
  CHECK(world.brushesOf(world.models[1]) == std::vector{countOf(world.brushes) - 1});

  const std::string file = shop.read("level.bsp");
  for (int lump = 0; lump < 64; ++lump) {
    CHECK(directoryEntry(file, lump).offset % 4 == 0);
    CHECK(directoryEntry(file, lump).offset <= directoryEntry(file, 40).offset);
  }
  const std::string& pakfile = world.pakfile;
  CHECK(pakfile.find("materials/maps/level/cubemapdefault.vtfVTF") != std::string::npos);
  CHECK(pakfile.find("materials/maps/level/cubemapdefault.hdr.vtfVTF") != std::string::npos);
  CHECK(pakfile.ends_with(std::string("XZP1 0").append(26, '\0')));
}

TEST_CASE("a portal file's points run clockwise as seen from the first cluster") {
  const Workshop shop;
  const World world = shop.build(furnishedRoom());
  const Tree tree = world.treeOf(world.models.front());
  std::istringstream in(replaced(replaced(shop.read("level.prt"), "(", " "), ")", " "));
  std::string signature;
  int clusters = 0;
  int portals = 0;
  in >> signature >> clusters >> portals;
  CHECK(signature == "PRT1");
  CHECK(clusters == world.clusterCount());
  REQUIRE(portals > 0);
  for (int i = 0; i < portals; ++i) {
    size_t corners = 0;
    std::array<int, 2> sides{};
    REQUIRE(in >> corners >> sides[0] >> sides[1]);
    Winding winding(corners);
    for (Vec3& point : winding) in >> point.x() >> point.y() >> point.z();
    CHECK(tree.leaves[tree.leafAt(centre(winding) - areaVector(winding).normalized())].cluster == sides[0]);
    CHECK(tree.leaves[tree.leafAt(centre(winding) + areaVector(winding).normalized())].cluster == sides[1]);
  }
}

TEST_CASE("compressed lumps are read") {
  const Workshop shop;
  shop.build(furnishedRoom());
  std::string packed = shop.read("level.bsp");
  for (const int lump : {0, 1, 7, 29}) compressLump(packed, lump);
  World world = readBsp(packed, "packed");
  CHECK(std::exchange(world.isCompressed, false));
  CHECK(writeBsp(world) == shop.read("level.bsp"));
}

TEST_CASE("visibility rows survive compression") {
  Random random(1);
  for (const int columns : {1, 8, 9, 64, 513, 5000}) {
    for (const int bits : {0, 1, 7, 4000}) {
      BitMatrix rows(2, columns);
      for (int i = 0; i < bits; ++i) setBit(rows[0], random.below(columns));
      std::string bytes;
      compressRow(rows[0], columns, bytes);
      decompressRow(bytes, columns, rows[1]);
      CHECK(std::ranges::equal(rows[0], rows[1]));
    }
  }
}

TEST_CASE("a node that no model leads to must still name children that exist") {
  World world = Workshop("quake").build(plainRoom());
  world.nodes.push_back(world.nodes.front());
  CHECK_NOTHROW(checkReferences(world));
  world.nodes.back().children[kBack] = GENERATE(TreeRef::toLeaf(5000), TreeRef::toNode(5000));
  CHECK_THROWS_AS(checkReferences(world), MapError);
}

TEST_CASE("a damaged BSP is refused, or else is safe to use") {
  const Workshop shop;
  shop.build(furnishedRoom());
  const std::string sound = shop.read("level.bsp");
  Random random(1);
  Runner runner(1);
  int refused = 0;
  for (int i = 0; i < 400; ++i) {
    std::string damaged = sound;
    const LumpEntry entry = directoryEntry(sound, random.below(32));
    const int at = entry.length == 0 ? random.below(1036) : entry.offset + random.below(entry.length);
    damaged[at] = static_cast<char>(random.below(256));
    try {
      const World world = readBsp(damaged, "damaged");
      checkBsp(damaged, world);
      render(world, {{{0, 0, 100}}, 8, 8}, runner);
    } catch (const MapError& error) {
      CHECK(error.diagnostic().source.file == "damaged");
      ++refused;
    }
  }
  CHECK(refused > 40);
  CHECK_THROWS_AS(readBsp(sound.substr(0, sound.size() / 2), "short"), MapError);
}

TEST_CASE("a number that does not fit its field is an error, not a corrupt file") {
  World world = Workshop().build(plainRoom());
  world.leafFaces.push_back(65536);
  CHECK_THROWS_AS(writeBsp(world), MapError);

  Workshop shop;
  Target small = allTargets().front();
  small.limits.brushes = 5;
  shop.options.target = &small;
  CHECK(diagnosticOf(shop.attempt(plainRoom().str()), "limit").message.find("6 brushes") != std::string::npos);
  CHECK_FALSE(std::filesystem::exists(shop.options.output));
}

TEST_CASE("what Source's readers have no room for is not written") {
  CHECK(readPakfile(writePakfile({{std::string(259, 'a'), "x"}})).size() == 1);
  CHECK_THROWS_AS(writePakfile({{std::string(260, 'a'), "x"}}), MapError);

  constexpr int kClusters = 8192;
  World world;
  world.visibility = {BitMatrix(kClusters, kClusters), BitMatrix(kClusters, kClusters)};
  for (int cluster = 0; cluster < kClusters; ++cluster) std::ranges::fill(world.visibility.pvs[cluster], ~uint64_t{0});
  CHECK_NOTHROW(writeBsp(world));
  world.visibility.pas = world.visibility.pvs;
  CHECK_THROWS_AS(writeBsp(world), MapError);
}

TEST_CASE("entities are read as engines read them, with comments and bare words") {
  const std::vector<Entity> entities =
      readEntities("// {\n{ \"a\" \"http://b {c}\" // \"was\" \"this\"\n d 1}{\"e\"\"\"}\x1A // \"");
  REQUIRE(entities.size() == 2);
  CHECK(entities[0].pairs == std::vector<Entity::Pair>{{"a", "http://b {c}"}, {"d", "1"}});
  CHECK(entities[1].pairs == std::vector<Entity::Pair>{{"e", ""}});
  CHECK_THROWS_AS(readEntities("{ \"a\" \"b"), MapError);
}

// Hidden unless asked for by its tag: it needs maps that are not part of the project.
TEST_CASE("other compilers' BSPs keep every lump", "[.corpus]") {
  const char* folder = std::getenv("MAPC_CORPUS");  // NOLINT(concurrency-mt-unsafe)
  REQUIRE(folder != nullptr);
  int maps = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.path().extension() != ".bsp" || readFile(file, 0, 4) != "VBSP") continue;
    CAPTURE(file.path());
    const std::string original = readFile(file);
    const World world = readBsp(original, file.path().string());
    const std::string copy = writeBsp(world);
    const auto lumpOf = [&](std::string_view bsp, int lump) {
      auto [offset, length, version, fullSize] = directoryEntry(bsp, lump);
      return world.lumpVersionFirst ? bsp.substr(length, version) : bsp.substr(offset, length);
    };
    for (int lump = 0; lump < 64; ++lump) {
      CAPTURE(lump);
      // Game lumps hold offsets into the file.
      CHECK((lump == 35 ? lumpOf(copy, lump).size() <= lumpOf(original, lump).size()
                        : lumpOf(copy, lump) == lumpOf(original, lump)));
    }
    CHECK(readBsp(copy, "copy").gameLumps == world.gameLumps);
    // Some tools leave out the comment, and with it the two bytes of its length.
    const std::string_view zip = world.pakfile;
    CHECK(writePakEntries(readPakEntries(zip)).starts_with(zip.substr(0, zip.size() - 2)));
    CHECK_NOTHROW(readPakfile(zip));
    ++maps;
  }
  CHECK(maps > 0);
}

}  // namespace mapc::test
