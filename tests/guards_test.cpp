#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "catch.h"
#include "command.h"
#include "crate.h"
#include "lumps/bsp.h"
#include "lumps/pakfile.h"
#include "lumps/vbsp/fitting_records.h"
#include "support/bytes.h"
#include "support/drafts.h"
#include "support/files.h"
#include "support/input_limits.h"
#include "world/patched_names.h"

namespace mapc::test {
namespace {

namespace fs = std::filesystem;

bool hasTemporaryFile(const Workshop& shop) {
  return std::ranges::any_of(fs::directory_iterator(shop.path("")),
                             [](const fs::path& file) { return file.extension() == ".tmp"; });
}

/// Runs mapc with 2 GB of addresses and a minute of one core. It must fail, and this is what it said.
std::string refusalOf(const Workshop& shop, const std::string& arguments) {
  // A sanitizer reserves far more.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  const std::string cap = "true";
#else
  const std::string cap = "ulimit -v 2000000";
#endif
  CHECK(exitStatusOf(fmt::format("cd '{}' && {} && ulimit -t 60 && '{}' {} --threads 1 >output.txt 2>&1",
                                 shop.path("").string(), cap, MAPC_EXECUTABLE, arguments)) == 1);
  return shop.read("output.txt");
}

void checkSays(const std::string& text, const std::string& words) {
  CAPTURE(text, words);
  CHECK(text.find(words) != std::string::npos);
}

std::string roomWith(const std::string& className, const Keys& keys) {
  MapText map = plainRoom();
  map.addEntity(className, {0, 0, 64}, keys);
  return map.str();
}

std::string partWith(const std::string& entities) { return "world { classname worldspawn }\n" + entities; }
std::string instanceOf(int file) { return fmt::format("entity {{ classname func_instance file {} }}\n", file); }

/// A Source BSP in which these lumps are all the same bytes.
std::string withLumps(std::string bsp, std::initializer_list<int> lumps, const std::string& bytes) {
  for (const int lump : lumps)
    overwrite<std::array<int32_t, 4>>(bsp, 8 + 16 * lump, {countOf(bsp), countOf(bytes), 0, 1});
  return bsp + bytes;
}

}  // namespace

TEST_CASE("guards: a map past a limit is refused before it takes the memory") {
  const Workshop shop;
  shop.write("level.vmf", roomWith("func_instance", {{"file", "0"}, {"replace01", "$a " + std::string(60000, 'x')}}));
  std::string words = "[too-large]";
  SECTION("a huge file") { fs::resize_file(shop.path("level.vmf"), kMostTextBytes + 1); }
  SECTION("luxels") {
    MapText map;
    map.add(roomAround({-1500, -1500, -1500}, {1500, 1500, 1500}));
    map.addEntity("light", {0, 0, 64});
    shop.write("level.vmf", replaced(map.str(), R"("lightmapscale" "16")", R"("lightmapscale" "1")"));
  }
  SECTION("luxels on props") {
    shop.write("gameinfo.txt", "GameInfo { FileSystem { SteamAppId 440 SearchPaths { } } }");
    for (const auto& [name, bytes] : writeStaticModel(boxModel("crate"))) shop.write(name, bytes);
    MapText map = plainRoom();
    map.addEntity("light", {0, 0, 64});
    for (int i = 0; i < 9; ++i) {
      addProp(map, "crate", {0, 0, 20.0 * i},
              {{"generatelightmaps", "1"}, {"lightmapresolutionx", "2048"}, {"lightmapresolutiony", "2048"}});
    }
    shop.write("level.vmf", map.str());
    words = "luxels on static props";
  }
  SECTION("a chain of instances") {
    for (int i = 0; i < kDeepestNesting; ++i) shop.write(fmt::format("{}.vmf", i), partWith(instanceOf(i + 1)));
    words = "nest more than";
  }
  SECTION("a tree of instances") {
    for (int i = 0; i < 20; ++i) shop.write(fmt::format("{}.vmf", i), partWith(instanceOf(i + 1) + instanceOf(i + 1)));
    words = fmt::format("over {} instances", kMostInstances);
  }
  SECTION("a long variable in many keys") {
    std::string keys;
    for (int i = 0; i < 3000; ++i) keys += fmt::format("key{} $a\n", i);
    shop.write("0.vmf", partWith("entity { classname info_target " + keys + "}"));
    words = "unfold to over";
  }
  checkSays(refusalOf(shop, "build level.vmf"), words);
  CHECK(!fs::exists(shop.path("level.bsp")));
}

TEST_CASE("guards: an entity with too many keys is refused as it is read") {
  Workshop shop(GENERATE("quake", "hl2"));
  shop.options.stopAfter = Stage::Parse;
  const auto isRefused = [&](int count) {
    Keys keys;
    for (int i = 0; i < count; ++i) keys.emplace_back(fmt::format("key{}", i), "1");
    MapText map = plainRoom();
    map.addEntity("info_target", {0, 0, 64}, keys);
    return hasDiagnostic(shop.attempt(map), "too-large");
  };
  CHECK_FALSE(isRefused(kMostKeys - 3));
  CHECK(isRefused(kMostKeys));
}

TEST_CASE("guards: a tree too deep for the stack is refused") {
  Workshop shop;
  shop.options.stopAfter = Stage::Tree;
  Solid ball;
  for (int side = 0; side < kDeepestTree + 100; ++side) {
    const double z = 1 - (2 * side + 1.0) / (kDeepestTree + 100);
    const double turn = radians(137.508 * side);
    ball.planes.push_back({Vec3(std::cos(turn), std::sin(turn), z / std::sqrt(1 - z * z)).normalized(), 2000});
  }
  MapText map = plainRoom();
  map.addBrushEntity("func_brush", {ball});
  checkSays(diagnosticOf(shop.attempt(map), "too-large").message, "planes round one place");
}

TEST_CASE("guards: far too many brushes are refused before they are cut") {
  Workshop shop;
  Target small = *findTarget("hl2");
  shop.options.target = &small;
  shop.options.stopAfter = Stage::Csg;
  small.limits.brushes = 3;
  CHECK_FALSE(hasDiagnostic(shop.attempt(plainRoom()), "limit"));
  small.limits.brushes = 2;
  checkSays(diagnosticOf(shop.attempt(plainRoom()), "limit").message, "6 brushes");
}

TEST_CASE("guards: a Quake BSP's clusters are counted before they get a row each") {
  constexpr int kLeaves = kMostReadClusters + 2;
  constexpr size_t kLeafBytes = 44;
  const Workshop shop("quake-bsp2");
  shop.build(plainRoom());
  std::string bsp = shop.read("level.bsp");
  const auto entryOf = [](int lump) { return 4 + 8 * lump; };
  const auto startOf = [&](int lump) { return ByteReader(bsp, entryOf(lump)).read<int32_t>(); };
  overwrite<int32_t>(bsp, startOf(5) + 4, -kLeaves);       // the first node's child: the last leaf
  overwrite<int32_t>(bsp, startOf(14) + 52, kLeaves - 1);  // the world's number of leaves
  overwrite<std::array<int32_t, 2>>(bsp, entryOf(10), {countOf(bsp), static_cast<int32_t>(kLeaves * kLeafBytes)});
  shop.write("level.bsp", bsp + std::string(kLeaves * kLeafBytes, '\0'));
  checkSays(refusalOf(shop, "build level.bsp --only-light"), "262145 clusters");
}

TEST_CASE("guards: occluders cannot multiply by sharing their lists") {
  const auto lumpOf = [](int count) {
    std::string bytes;
    append<int32_t>(bytes, count);
    for (int i = 0; i < count; ++i) append<std::array<int32_t, 10>>(bytes, {0, 0, count});
    append<int32_t>(bytes, count);
    for (int i = 0; i < count; ++i) append<std::array<int32_t, 3>>(bytes, {0, count, 0});
    append<int32_t>(bytes, count);
    return bytes.append(size_t{4} * count, '\0');
  };
  CHECK(vbsp::readOccluders(lumpOf(1)).size() == 1);
  CHECK_THROWS_WITH(vbsp::readOccluders(lumpOf(50)), "the occluders' lists overlap");
}

TEST_CASE("guards: the name of a copy of a copy of a material is undone at any depth") {
  std::string start;
  std::string end;
  for (int i = 0; i < 200000; ++i) {
    start += "maps/level/";
    end += i % 2 == 0 ? "_1_-2_3" : "_wvt_patch";
  }
  CHECK(originalMaterialName(start + "brick/wall" + end).substr(0, 100) == "brick/wall");
}

TEST_CASE("guards: long chains of materials and includes end") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  shop.addMaterial("grey", 0.5, "$envmap env_cubemap $bottommaterial 0 " + std::string(1 << 20, '!') + "pc?$a 1");
  for (int i = 0; i < 2 * kDeepestNesting; ++i) {
    shop.addMaterial(std::to_string(i), 0.5, fmt::format("$envmap env_cubemap $bottommaterial {}", i + 1));
    shop.write(fmt::format("{}.fgd", i), fmt::format("@include \"{}.fgd\"", i + 1));
  }
  const auto files = readPakfile(shop.build(roomWith("env_cubemap", {})).pakfile);
  CHECK(std::ranges::count_if(files, [](const auto& file) { return file.first.ends_with(".vmt"); }) == kDeepestPatch);

  shop.write("0.vmf", partWith(""));
  shop.options.fgd = shop.path("0.fgd");
  checkSays(diagnosticOf(shop.attempt(roomWith("func_instance", {{"file", "0"}})), "bad-asset").message, "includes");
}

TEST_CASE("guards: a BSP that claims too much is refused before it is opened") {
  const Workshop shop;
  shop.build(plainRoom());
  const std::string bsp = shop.read("level.bsp");

  std::string lump = "LZMA";
  append<std::array<uint32_t, 4>>(lump, {kMostDecompressedBytes / 2, 3, 0, 0});
  shop.write("level.bsp", withLumps(bsp, {61, 62, 63}, lump));
  checkSays(refusalOf(shop, "pack level.bsp --list"), "bytes to decompress");

  std::string directory;
  append<int32_t>(directory, 1000);
  for (int i = 0; i < 1000; ++i) append<std::array<int32_t, 4>>(directory, {1, 0, 0, countOf(bsp)});
  shop.write("level.bsp", withLumps(bsp, {35}, directory));
  checkSays(refusalOf(shop, "pack level.bsp --list"), "overlap");

  const std::vector<PakEntry> files(3, {"a", "packed", kMostPackedBytes / 2, 1, true});
  shop.write("level.bsp", withLumps(bsp, {40}, writePakEntries(files)));
  checkSays(refusalOf(shop, "pack level.bsp --list"), "bytes of packed files");
  CHECK(hasDiagnostic(shop.attempt(plainRoom()), "dropped-files"));
}

TEST_CASE("guards: links lead neither a write nor the packing astray") {
  Workshop shop;
  const Workshop elsewhere;
  elsewhere.write("secret", "mine");
  elsewhere.write("b.wav", "mine");
  shop.write("sound/own.wav", "hum");
  fs::create_symlink(elsewhere.path("secret"), shop.path("sound/a.wav"));
  fs::create_directory_symlink(elsewhere.path(""), shop.path("sound/out"));
  fs::create_symlink("own.wav", shop.path("sound/alias.wav"));
  shop.options.pack = true;
  const std::string climb = "../../" + elsewhere.path("b.wav").parent_path().filename().string() + "/b.wav";
  const std::string map =
      roomWith("info_target", {{"a", "a.wav"}, {"b", "out/b.wav"}, {"c", "alias.wav"}, {"d", climb}});
  CHECK(hasDiagnostic(shop.attempt(map), "linked-outside"));
  const auto files = readPakfile(readBsp(shop.read("level.bsp"), {}).pakfile);
  CHECK(files.at("sound/alias.wav") == "hum");
  CHECK(std::ranges::none_of(files, [](const auto& file) { return file.second == "mine"; }));

  fs::remove(shop.path("level.prt"));
  fs::create_symlink(elsewhere.path("secret"), shop.path("level.prt"));
  CHECK(hasDiagnostic(shop.attempt(map), "cannot-write"));
  CHECK(elsewhere.read("secret") == "mine");
}

TEST_CASE("guards: no path on the mapper's disk goes into the BSP") {
  const Workshop shop(GENERATE("quake", "goldsrc", "hl2"));
  MapText map = plainRoom();
  map.setWorldKeys({{"wad", "C:/Users/ada/textures.wad"}});
  map.addEntity("cycler", {0, 0, 64},
                {{"model", "C:/Users/ada/valve/models/Tree.mdl"},
                 {"noise", "/home/ada/id1/sound/wind/a.wav"},
                 {"notes", "/home/ada/todo.txt"},
                 {"noise1", R"( #\Users\ada\sound\a.wav)"},
                 {"noise2", R"(\\server\ada\b.wav)"},
                 {"noise3", "~/ada/c.wav"},
                 {"noise4", "file:///C:/ada/d.wav"},
                 {"noise5", "#/music/ada.mp3"},
                 {"message", "C:/> dir"}});
  map.add(Solid::box({0, 0, 0}, {16, 16, 16}, "C:/Users/ada/materials/grey"));
  const World world = shop.build(map);
  for (const char* part : {"/ada/", "/ADA/", "\\ada\\"}) CHECK(shop.read("level.bsp").find(part) == std::string::npos);
  const Entity& entity = *findEntity(world, "cycler");
  CHECK(entity.value("model") == "models/Tree.mdl");
  CHECK(entity.value("noise") == "wind/a.wav");
  CHECK(entity.value("notes") == "todo.txt");
  CHECK(entity.value("noise1") == "#a.wav");
  CHECK(entity.value("noise2") == "b.wav");
  CHECK(entity.value("noise5") == "#/music/ada.mp3");
  CHECK(entity.value("message") == "C:/> dir");
}

TEST_CASE("guards: no brightness, however great, spoils the BSP") {
  const Workshop shop(GENERATE("quake", "goldsrc", "hl2"));
  for (const std::string level : {"1e14", "1e20", "1e38", "1e39"}) {
    MapText map = plainRoom();
    map.addEntity("light", {0, 0, 64}, {{"_light", "255 255 255 " + level}, {"light", level}});
    CHECK(shop.attempt(map).wroteMap);
  }
}

TEST_CASE("guards: files that belong together are replaced together, even at Ctrl-C") {
  const Workshop shop;
  shop.write("level.lit", "old");
  const auto replace = [&](const std::function<void()>& meanwhile) {
    const std::string_view bytes = "new";
    Drafts drafts;
    for (const char* name : {"level.prt", "level.lit", "level.bsp"}) drafts.add(shop.path(name), {&bytes, 1});
    meanwhile();
    drafts.publish();
  };
  CHECK_THROWS_AS(replace([&] { fs::create_directory(shop.path("level.bsp")); }), MapError);
  CHECK(shop.read("level.lit") == "old");
  CHECK(!fs::exists(shop.path("level.prt")));
  fs::remove(shop.path("level.bsp"));

  const pid_t child = fork();
  if (child == 0) {
    std::ignore = std::signal(SIGINT, SIG_DFL);
    replace([] { std::ignore = std::raise(SIGINT); });
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
  CHECK(shop.read("level.lit") + shop.read("level.bsp") == "newnew");
  CHECK(!hasTemporaryFile(shop));
}

TEST_CASE("guards: builds at once leave a whole map, and its reader the old one") {
  const Workshop shop;
  shop.build(plainRoom());
  const std::string old = shop.read("level.bsp");
  std::ifstream game(shop.path("level.bsp"), std::ios::binary);
  shop.write("level.vmf", roomWith("light", {}));
  shop.write("level.bsp.0123abcd.tmp", "left by a kill");
  shop.write("level.notes.tmp", "the user's");
  for (const char* name : {"level.bsp.0123abcd.tmp", "level.notes.tmp"})
    fs::last_write_time(shop.path(name), fs::file_time_type::clock::now() - std::chrono::hours(1));

  CHECK(exitStatusOf(fmt::format("cd '{}' && seq 4 | xargs -P4 -I@ '{}' build level.vmf >output.txt 2>&1",
                                 shop.path("").string(), MAPC_EXECUTABLE)) == 0);
  CHECK(shop.read("level.bsp") != old);
  CHECK(faultsOf(shop.read("level.bsp")).empty());
  CHECK(std::string(std::istreambuf_iterator<char>(game), {}) == old);
  CHECK(fs::remove(shop.path("level.notes.tmp")));
  CHECK(!hasTemporaryFile(shop));
}

TEST_CASE("guards: a missing output folder is named, before any work") {
  const Workshop shop("quake");
  shop.write("level.map", plainRoom().mapStr());
  CHECK(run(shop, "qbsp level.map gone/level.bsp") == 1);
  checkSays(shop.read("output.txt"), "gone: error: cannot write to this folder");
}

TEST_CASE("guards: a default cubemap of the user's own is kept, and names are listed as plain text") {
  Workshop shop;
  shop.options.reuses = true;
  const std::string name = "materials/maps/level/cubemapdefault.vtf";
  World world = shop.build(plainRoom());
  std::map<std::string, std::string> files = readPakfile(world.pakfile);
  files.at(name).back() = 7;
  world.pakfile = writePakfile(files);
  shop.write("level.bsp", writeBsp(world));
  CHECK(readPakfile(shop.build(plainRoom()).pakfile) == files);
  shop.options.reuses = false;
  CHECK(hasDiagnostic(shop.attempt(plainRoom()), "dropped-files"));

  world.pakfile = writePakfile({{"a\x1B[2j", ""}});
  shop.write("level.bsp", writeBsp(world));
  CHECK(run(shop, "pack level.bsp --list") == 0);
  checkSays(shop.read("output.txt"), "a?[2j");
}

TEST_CASE("guards: a guess at the game is a warning, and stripped lights do not erase the light") {
  const Workshop shop;
  const Workshop other;
  World world = shop.build(roomWith("light", {{"_light", "255 255 255 200"}}));
  std::erase_if(world.entities, [](const Entity& entity) { return entity.is("light"); });
  shop.write("level.bsp", writeBsp(world));
  checkSays(refusalOf(shop, "build level.bsp --only-light"), "[no-lights]");
  CHECK(shop.read("level.bsp") == writeBsp(world));

  shop.write("gameinfo.txt", "GameInfo { FileSystem { SteamAppId 7 SearchPaths { } } }");
  CHECK(diagnosticOf(shop.attempt(plainRoom()), "target").severity == Severity::Warning);
  CHECK(exitStatusOf(fmt::format("cd '{}' && VPROJECT='{}' '{}' build level.vmf >output.txt 2>&1",
                                 shop.path("").string(), other.path("").string(), MAPC_EXECUTABLE)) == 0);
  checkSays(shop.read("output.txt"), "[other-game]");
}

}  // namespace mapc::test
