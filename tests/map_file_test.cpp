// The .map format, its WADs, and building one format for the other's games.

#include <fmt/format.h>

#include "catch.h"
#include "frontend/map_syntax.h"
#include "lumps/bsp.h"
#include "support/bytes.h"
#include "workshop.h"
#include "world/miptex.h"

namespace mapc::test {
namespace {

/// The top of a cube from 0 0 0 to 64 64 64.
constexpr const char* kTopPoints = "( 0 0 64 ) ( 0 64 64 ) ( 64 0 64 )";

MapSide sideOf(const std::string& brush) {
  Diagnostics diagnostics;
  const MapFile map =
      parseMap(fmt::format("{{\n\"classname\" \"worldspawn\"\n{{\n{}\n}}\n}}", brush), "level.map", diagnostics);
  CHECK(diagnostics.all().empty());
  return map.entities.at(0).brushes.at(0).sides.at(0);
}

std::array<double, 2> texelAt(const MapSide& side, const Vec3& point) {
  const Projection texels = side.texelsOf({"", {}, 32, 128});
  return {std::round(texels[0].at(point) * 1000) / 1000, std::round(texels[1].at(point) * 1000) / 1000};
}

MapText roomWith(const std::string& texture) {
  MapText map = plainRoom();
  map.add(Solid::box({0, 0, 0}, {64, 64, 64}, texture));
  return map;
}

const Texture& textureOf(const World& world, const std::string& name) {
  const auto found = std::ranges::find(world.textures, name, &Texture::name);
  INFO(name);
  REQUIRE(found != world.textures.end());
  return *found;
}

Workshop& unlit(Workshop& shop) {
  shop.options.stopAfter = Stage::Pvs;
  return shop;
}

}  // namespace

TEST_CASE("each syntax of a side lays its texture as its editor shows it") {
  const Vec3 point(16, 40, 64);
  const auto texel = [&](const std::string& rest) {
    return texelAt(sideOf(fmt::format("{} {}", kTopPoints, rest)), point);
  };
  CHECK(sideOf(fmt::format("{} a 0 0 0 1 1", kTopPoints)).plane == Plane{Vec3::UnitZ(), 64});
  CHECK(texel("a 0 0 0 1 1") == std::array{16.0, -40.0});
  CHECK(texel("a 3 5 0 2 -4") == std::array{11.0, 15.0});
  CHECK(texel("a 0 0 90 1 1") == std::array{40.0, 16.0});
  CHECK(texel("a 0 0 0 0 0") == std::array{16.0, -40.0});
  CHECK(texel("a 3 5 0 2 -4 134217728 0 -1") == std::array{11.0, 15.0});
  CHECK(texel("a [ 0 1 0 2 ] [ -1 0 0 1E1 ] 45 0.5 2") == std::array{82.0, 2.0});
  CHECK(texel("a [0 1 0 2] [-1 0 0 10] 45 0.5 2 0 0 0 // a note") == std::array{82.0, 2.0});
  CHECK(texel("a 0 0 0 1 1 //TX1") == std::array{32.0, -80.0});
  CHECK(texel("a 0 0 0 1 1 //TX2") == std::array{80.0, -32.0});
  const MapSide primitive =
      sideOf(fmt::format("brushDef\n{{\n{} ( ( 0.03125 0 0.5 ) ( 0 0.015625 0 ) ) a 0 0 0\n}}", kTopPoints));
  CHECK(texelAt(primitive, point) == std::array{56.0, 32.0});

  // Walls, and a slope that is as near to the floor as to the wall.
  CHECK(texelAt(sideOf("( 8 0 0 ) ( 8 0 1 ) ( 8 1 0 ) a 0 0 0 1 1"), point) == std::array{40.0, -64.0});
  CHECK(texelAt(sideOf("( 0 8 0 ) ( 1 8 0 ) ( 0 8 1 ) a 0 0 0 1 1"), point) == std::array{16.0, -64.0});
  CHECK(texelAt(sideOf("( 0 0 0 ) ( 0 1 0 ) ( 1 0 1 ) a 0 0 0 1 1"), point) == std::array{16.0, -40.0});
}

TEST_CASE("a texture's name may look like anything") {
  for (const auto& [written, name] : Keys{{"{GRATE", "{grate"},
                                          {"*04water", "*04water"},
                                          {"+0~x", "+0~x"},
                                          {"123", "123"},
                                          {"\"two words\"", "two words"},
                                          {"\"a\\\"b\"", "a\"b"},
                                          {"-0tile", "-0tile"}}) {
    Diagnostics diagnostics;
    const std::string text =
        fmt::format("{{\"classname\" \"worldspawn\" {{ {} {} 0 0 0 1 1 }} }}", kTopPoints, written);
    CHECK(parseMap(text, "level.map", diagnostics).textures.at(0).name == name);
  }
}

TEST_CASE("a .map as people save it gives the same BSP as a clean one") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  MapText map = roomWith("grey");
  map.addEntity("light", {0, 0, 128}, {{"_light", "200"}, {"message", "caf\xE9 c:\\path\\"}});
  const std::string clean = map.mapStr();
  CHECK(findEntity(shop.build(clean), "light") != nullptr);
  const std::string expected = shop.read("level.bsp");
  // Xash3D would take the backslash and the quote for one sign.
  const std::string end = shop.options.target->family == Family::GoldSrc ? " \"" : "\"";
  CHECK(expected.find("\"caf\xE9 c:\\path\\" + end) != std::string::npos);
  for (const std::string& untidy :
       {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
        clean.substr(0, clean.size() - 1), replaced(clean, "{\n", "{ // brush 1\n; QuArK\n\n\t"),
        replaced(clean, "grey", "GREY"), replaced(clean, "grey", "base/grey"), replaced(clean, "( ", "("),
        replaced(clean, " 256 ", " 2.56E+2 "), clean + "\x1A",
        replaced(clean, "\"wad\" \"textures.wad\"", "\"_wad\" \" C:\\Users\\Me\\TEXTURES.WAD ;;\"")}) {
    shop.build(untidy);
    CHECK(shop.read("level.bsp") == expected);
  }
}

TEST_CASE("a broken .map is refused with its line, and the old BSP stays") {
  Workshop shop("quake");
  const std::string clean = roomWith("grey").mapStr();
  unlit(shop).build(clean);
  const std::string old = shop.read("level.bsp");
  const auto refusal = [&](const std::string& text, const std::string& code) {
    const BuildReport report = shop.attempt(text);
    CHECK(report.outcome == Outcome::Failed);
    CHECK(shop.read("level.bsp") == old);
    return diagnosticOf(report, code);
  };
  for (const char* wrong : {"64,5", "yes"}) {
    const std::string text = replaced(clean, "( 64 64 64 )", fmt::format("( {} 64 64 )", wrong));
    const Diagnostic error = refusal(text, "bad-side");
    CHECK(error.source.line == lineOf(text, wrong + std::string(" 64")));
    CHECK(error.source.editorId == 6);
    CHECK(error.place.has_value());
  }
  CHECK(refusal(replaced(clean, "\"220\"", "\"220"), "syntax").source.line == 3);
  CHECK(refusal(replaced(clean, "\"220\"", "\"2\"2\"0\""), "syntax").source.line == 3);
  CHECK(refusal(replaced(clean, " 0 1 1\n", "\n"), "syntax").source.line == 7);
  CHECK(refusal("\xFF\xFE{", "syntax").message.find("UTF-16") != std::string::npos);
  refusal("", "not-a-map");
  refusal("{ \"classname\" \"worldspawn\" }", "no-brushes");
  for (size_t length = 1; length < clean.find("}\n}\n"); length += 37) refusal(clean.substr(0, length), "syntax");
}

TEST_CASE("what a game cannot take of a .map is mended or left out, and named") {
  Workshop shop("quake");
  MapText map = roomWith("grey");
  map.addEntity("trigger_relay", {0, 0, 128}, {{"message", "say \\\"hi\\\" now"}, {"_glitter", "1"}, {"_fog", "1"}});
  const std::string patch = "{\npatchDef2\n{\ngrey\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) )\n)\n}\n}\n";
  const std::string flat = fmt::format("{{\n{} grey 0 0 0 1 1\n}}\n", kTopPoints);
  const std::string text = replaced(map.mapStr(), ".wad\"\n", ".wad\"\n" + patch + flat);
  const BuildReport report = unlit(shop).attempt(text);
  CHECK(findEntity(shop.build(text), "trigger_relay") != nullptr);
  CHECK(shop.read("level.bsp").find("\"say 'hi' now\"") != std::string::npos);
  CHECK(diagnosticOf(report, "quote-in-value").source.line == lineOf(text, "say"));
  CHECK(diagnosticOf(report, "left-out").source.line == 5);
  CHECK(diagnosticOf(report, "bad-brush").source.editorId == 1);
  CHECK(diagnosticOf(report, "unknown-key").message.ends_with("_glitter"));
  CHECK(std::ranges::count(report.diagnostics.all(), "unknown-key", &Diagnostic::code) == 1);
}

TEST_CASE("keys reach the game as the classic tools leave them") {
  MapText map = plainRoom();
  map.addEntity("multi_manager", {0, 0, 64},
                {{"Door", "1"}, {"door", "2"}, {"master", ""}, {"door", "3"}, {"message", "a\\bb\\bc"}});
  const auto keysFor = [&](const char* target) {
    Workshop shop(target);
    std::string text;
    const World world = unlit(shop).build(map);
    for (const auto& [key, value] : world.entities.back().pairs) text += fmt::format("{}={};", key, value);
    return text;
  };
  CHECK(keysFor("quake") ==
        "classname=multi_manager;Door=1;door=3;master=;message=a\xE2"
        "c;origin=0 0 64;");
  CHECK(keysFor("goldsrc") == "origin=0 0 64;message=a\\bb\\bc;door=3;Door=1;classname=multi_manager;");
}

TEST_CASE("a texture that is shifted beyond the engines' 16 bits is brought back by whole repeats") {
  Workshop shop("quake");
  const World world = unlit(shop).build(replaced(plainRoom().mapStr(), "[ 1 0 0 0 ]", "[ 1 0 0 1000003 ]"));
  for (const World::Face& face : world.faces) CHECK(std::abs(face.luxelMin[0]) < 2048);
  CHECK(std::fmod(world.texinfos[world.faces[facesAt(world, {3, 5, 0}, Vec3::UnitZ()).at(0)].texinfo].texels[0].offset,
                  64) == 3);
}

TEST_CASE("a texture that is misaligned or absurdly scaled is named where it is seen") {
  Workshop shop("goldsrc");
  const std::string clean = roomWith("odd").mapStr();
  shop.addTextures({"odd"});
  unlit(shop);
  CHECK(!hasDiagnostic(shop.attempt(clean), "bad-alignment"));
  for (const char* wrong : {"[ 1 0 0 0 ] [ 1 0 0 0 ] 0 1 1", "[ 0 0 0 0 ] [ 0 0 0 0 ] 0 1 1",
                            "[ 1 0 0 0 ] [ 0 0 1 0 ] 0 1 1", "[ 1 0 0 nan ] [ 0 -1 0 -nan(ind) ] 0 1 1",
                            "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1000 1", "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 0.01"}) {
    CAPTURE(wrong);
    const std::string text = replaced(clean, "odd [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1", std::string("odd ") + wrong);
    const BuildReport report = shop.attempt(text);
    // The underside has the same fault, but stands on the floor.
    CHECK(std::ranges::count(report.diagnostics.all(), "bad-alignment", &Diagnostic::code) == 1);
    CHECK(diagnosticOf(report, "bad-alignment").place == std::array{32.0, 32.0, 64.0});
    const World world = shop.build(text);
    const Projection& texels =
        world.texinfos[world.faces[facesAt(world, {31, 33, 64}, Vec3::UnitZ()).at(0)].texinfo].texels;
    CHECK(texels[0].vector().cross(texels[1].vector()).z() != 0);
  }
}

TEST_CASE("TrenchBroom's layers and groups join the world, unless they are omitted from export") {
  Workshop shop("quake");
  MapText map;
  map.setWorldKeys({{"_tb_textures", std::string(5000, 'x')}});
  map.addBrushEntity("func_group", roomAround({-256, -256, 0}, {256, 256, 256}),
                     {{"_tb_type", "_tb_layer"}, {"_tb_id", "1"}, {"_tb_layer_hidden", "1"}});
  map.addEntity("info_player_start", {-200, -200, 32}, {{"_tb_layer", "1"}});
  const Keys scratch{
      {"_tb_type", "_tb_layer"}, {"_tb_id", "2"}, {"_tb_name", "scratch"}, {"_tb_layer_omit_from_export", "1"}};
  map.addBrushEntity("func_group", {Solid::box({0, 0, 0}, {32, 32, 32})}, scratch);
  map.addBrushEntity("func_group", {}, {{"_tb_type", "_tb_group"}, {"_tb_id", "3"}, {"_tb_layer", "2"}});
  map.addBrushEntity("func_group", {Solid::box({64, 0, 0}, {96, 32, 32})},
                     {{"_tb_type", "_tb_group"}, {"_tb_id", "4"}, {"_tb_group", "3"}});
  map.addEntity("monster_dog", {5000, 0, 0}, {{"_tb_group", "4"}});
  map.addBrushEntity(
      "func_group", {Solid::box({128, 0, 0}, {160, 32, 32})},
      {{"_tb_type", "_tb_group"}, {"_tb_id", "5"}, {"_tb_transformation", "1 0 0 64 0 1 0 0 0 0 1 0 0 0 0 1"}});
  const BuildReport report = unlit(shop).attempt(map);
  CHECK(diagnosticOf(report, "hidden").message.find("scratch") != std::string::npos);
  CHECK(!hasDiagnostic(report, "long-value"));
  const World world = shop.build(map);
  CHECK(world.entities.size() == 2);
  CHECK(shop.read("level.bsp").find("_tb_") == std::string::npos);
  CHECK(leafContentsAt(world, {16, 16, 16}) == Contents::Empty);
  CHECK(leafContentsAt(world, {80, 16, 16}) == Contents::Empty);
  CHECK(leafContentsAt(world, {144, 16, 16}) == Contents::Solid);

  CHECK(diagnosticOf(shop.attempt(roomWith("__TB_empty")), "missing-materials").message.ends_with("__tb_empty"));
}

TEST_CASE("the game is worked out from the editor's note, the WADs or the lights, or else asked for") {
  const auto targetOf = [](const char* wads, const std::string& note, const Keys& lightKeys) {
    Workshop shop(wads != nullptr ? wads : "quake");
    if (wads == nullptr) std::filesystem::remove(shop.path("textures.wad"));
    shop.options.target = nullptr;
    MapText map = plainRoom();
    map.addEntity("light", {0, 0, 128}, lightKeys);
    const BuildReport report = unlit(shop).attempt(note + map.mapStr());
    if (report.outcome != Outcome::Built) return diagnosticOf(report, "no-target").code;
    CHECK(diagnosticOf(report, "target").message.find(report.target) != std::string::npos);
    return std::string(report.target);
  };
  CHECK(targetOf(nullptr, "// Game: Half-Life\r\n", {{"light", "200"}}) == "goldsrc");
  CHECK(targetOf("goldsrc", "// Game: Quake\n", {}) == "quake");
  CHECK(targetOf("goldsrc", "// Game: Some Mod\n", {{"light", "200"}}) == "goldsrc");
  CHECK(targetOf("quake", "", {}) == "quake");
  CHECK(targetOf(nullptr, "", {{"light", "200"}}) == "quake");
  CHECK(targetOf(nullptr, "", {{"_light", "255 255 255 200"}}) == "goldsrc");
  CHECK(targetOf(nullptr, "", {}) == "no-target");
}

TEST_CASE("WADs are found by the end of a foreign path, and private paths stay out of the BSP") {
  Workshop shop("goldsrc");
  const auto addWad = [&](const std::string& file, const std::string& texture, uint8_t index) {
    shop.write(file, wadOf({{texture, flatTexture(texture, index)}}, Family::GoldSrc));
  };
  addWad("wads/Mine.wad", "mine", 1);
  addWad("elsewhere/halflife.wad", "stock", 2);
  addWad("elsewhere/unlisted.wad", "spare", 3);
  addWad("level.wad", "own", 4);
  MapText map = plainRoom();
  map.setWorldKeys({{"wad", "D:\\Secret\\wads\\mine.WAD;\\Sierra\\valve\\halflife.wad;textures.wad;gone.wad"}});
  double x = -200;
  for (const char* name : {"mine", "stock", "spare", "own"}) {
    map.add(Solid::box({x, 0, 0}, {x + 32, 16, 16}, name));
    x += 64;
  }
  CHECK(diagnosticOf(unlit(shop).attempt(map), "missing-materials").message.ends_with("spare, stock"));

  shop.options.wadFolders = {shop.path("elsewhere")};
  const BuildReport report = shop.attempt(map);
  CHECK(!hasDiagnostic(report, "missing-materials"));
  CHECK(diagnosticOf(report, "missing-wad").message.starts_with("'gone.wad'"));
  World world = shop.build(map);
  CHECK(world.entities.front().value("wad") == "halflife.wad;");
  CHECK(!textureOf(world, "stock").isEmbedded);
  CHECK(textureOf(world, "stock").width == 64);
  CHECK(textureOf(world, "mine").mips == flatTexture("", 1).mips);
  CHECK(textureOf(world, "spare").mips.front() == 3);
  CHECK(textureOf(world, "own").mips.front() == 4);

  shop.options.embedding = Embedding::All;
  world = shop.build(map);
  CHECK(world.entities.front().value("wad").empty());
  CHECK(std::ranges::all_of(world.textures, &Texture::isEmbedded));
  shop.options.embedding = Embedding::None;
  world = shop.build(map);
  CHECK(world.entities.front().value("wad") == "Mine.wad;halflife.wad;textures.wad;level.wad;unlisted.wad;");
  CHECK(std::ranges::none_of(world.textures, &Texture::isEmbedded));
}

TEST_CASE("of two WADs with one texture, Quake takes the later and GoldSrc the earlier") {
  const bool isQuake = GENERATE(true, false);
  Workshop shop(isQuake ? "quake" : "goldsrc");
  // The name inside the picture is not the one that counts.
  shop.write("later.wad", wadOf({{"GREY", flatTexture("*lava", 7)}}, shop.options.target->family));
  MapText map = plainRoom();
  map.setWorldKeys({{"wad", "textures.wad;later.wad"}});
  CHECK(textureOf(unlit(shop).build(map), "grey").mips.front() == (isQuake ? '\7' : '\x80'));
}

TEST_CASE("a texture from the other game's WAD is converted with Quake's palette, from a package too") {
  Workshop shop("goldsrc");
  Texture white = flatTexture("grey", 5);
  white.palette = std::string(kPaletteBytes, '\x64');
  shop.addTexture(white);
  shop.options.target = findTarget("quake");
  CHECK(hasDiagnostic(unlit(shop).attempt(plainRoom()), "bad-asset"));

  std::string pak = "PACK";
  append<std::array<int32_t, 2>>(pak, {12 + kPaletteBytes, 64});
  for (int index = 0; index < 256; ++index) pak.append(3, static_cast<char>(index));
  pak += "gfx/palette.lmp";
  pak.resize(12 + kPaletteBytes + 56);
  append<std::array<int32_t, 2>>(pak, {12, kPaletteBytes});
  shop.write("ID1/PAK0.PAK", pak);
  CHECK(textureOf(shop.build(plainRoom()), "grey").mips.front() == '\x64');
}

TEST_CASE("every frame of an animation or a set of tiles is in the BSP, with no gap") {
  const bool isQuake = GENERATE(true, false);
  Workshop shop(isQuake ? "quake" : "goldsrc");
  shop.addTextures({"+0lamp", "+1lamp", "+3lamp", "+alamp", "+blamp", "+0other", "-0tile", "-1tile"});
  MapText map = roomWith("+1lamp");
  map.add(Solid::box({-64, 0, 0}, {-32, 32, 32}, "-0tile"));
  CHECK(diagnosticOf(unlit(shop).attempt(map), "missing-frame").message.starts_with("'+2lamp'"));
  std::set<std::string> names;
  const World world = shop.build(map);
  for (const Texture& texture : world.textures) names.insert(texture.name);
  std::set<std::string> expected{"grey", "+0lamp", "+1lamp", "+2lamp", "+3lamp", "+alamp", "+blamp", "-0tile"};
  if (!isQuake) expected.insert("-1tile");
  CHECK(names == expected);
  CHECK(world.textures.size() == expected.size());
}

TEST_CASE("no key or value can end its entity, or hide its closing quote") {
  const std::string target = GENERATE("quake", "goldsrc", "hl2");
  Workshop shop(target);
  MapText map = plainRoom();
  map.addEntity("info_target", {0, 0, 64}, {{"}a", "}:-)"}, {"b", "c\\"}, {"d", "{e}"}});
  const World world = unlit(shop).build(map);
  const Entity& entity = *findEntity(world, "info_target");
  CHECK(entity.value(" }a") == " }:-)");
  CHECK(entity.value("b") == (target == "goldsrc" ? "c\\ " : "c\\"));
  CHECK(entity.value("d") == "{e}");
}

TEST_CASE("a face of a liquid has few enough corners for Quake to cut it up") {
  Workshop shop("quake");
  shop.addTextures({"*water"});
  Solid pool = Solid::box({-200, -200, 0}, {200, 200, 32}, "*water");
  for (int side = 0; side < 62; ++side) {
    const double angle = radians(360.0 * side / 62);
    pool.planes.push_back({Vec3(std::cos(angle), std::sin(angle), 0), 100});
  }
  pool.planes.erase(pool.planes.begin(), pool.planes.begin() + 4);
  // As an entity, so that the world's tree does not cut it.
  MapText map = plainRoom();
  map.addBrushEntity("func_illusionary", {pool});
  const World world = unlit(shop).build(map);
  const int most =
      std::ranges::max(world.faces, {}, [](const World::Face& face) { return face.edges.count; }).edges.count;
  CHECK(most > 30);
  CHECK(most <= 54);
}

TEST_CASE("a texture that the game cannot load is named") {
  Workshop shop("quake");
  shop.addTexture(flatTexture("odd", 1, 24));
  CHECK(unlit(shop).attempt(roomWith("odd")).outcome == Outcome::Failed);
  CHECK(diagnosticOf(shop.attempt(roomWith("odd")), "bad-texture").source.editorId == 6);
  shop.addTextures({"fifteen_letters"});
  CHECK(hasDiagnostic(shop.attempt(roomWith("fifteen_letters_and_more")), "long-name"));
  CHECK(textureOf(shop.build(roomWith("fifteen_letters_and_more")), "fifteen_letters").width == 64);

  const std::string wad = shop.read("textures.wad");
  for (size_t length = 0; length < wad.size(); length += 997) {
    shop.write("textures.wad", wad.substr(0, length));
    CHECK(hasDiagnostic(shop.attempt(plainRoom()), "bad-asset"));
  }
}

TEST_CASE("a .vmf builds for Quake and GoldSrc, and a .map for Source") {
  const auto furnished = [](const char* clip, const char* sky) {
    MapText map = plainRoom();
    map.add(Solid::box({0, 0, 0}, {64, 64, 64}, clip));
    map.add(Solid::box({-256, -256, 240}, {256, 256, 256}, sky));
    map.addBrushEntity("func_detail", {Solid::box({100, 100, 0}, {132, 132, 32})});
    map.addBrushEntity("func_door", {Solid::box({-100, 100, 0}, {-68, 132, 32})});
    map.addEntity("light", {0, 0, 128}, {{"_light", "255 255 255 200"}});
    return map;
  };
  for (const char* target : {"quake", "goldsrc"}) {
    Workshop shop(target);
    shop.options.source = shop.path("level.vmf");
    shop.options.wadFolders = {shop.path("")};
    MapText map = furnished("tools/toolsclip", "tools/toolsskybox");
    map.addEntity("prop_static", {0, 0, 100});
    CHECK(hasDiagnostic(shop.attempt(map), "left-out"));
    const World world = shop.build(map);
    CHECK(textureOf(world, "grey").width == 64);
    CHECK(leafContentsAt(world, {32, 32, 50}) == Contents::Empty);
    CHECK(isSolidInHull(world, 1, {32, 32, 50}));
    CHECK(leafContentsAt(world, {0, 0, 250}) == Contents::Sky);
    CHECK(leafContentsAt(world, {110, 110, 10}) == Contents::Solid);
    CHECK(world.models.size() == 2);
    CHECK(world.lighting(DynamicRange::Low).isBaked());
  }
  Workshop shop;
  shop.options.source = shop.path("level.map");
  shop.options.target = findTarget("hl2");
  MapText map = furnished("CLIP", "sky4");
  map.addBrushEntity("func_detail_illusionary", {Solid::box({-100, -100, 0}, {-68, -68, 32})});
  const World world = shop.build(map);
  CHECK(findEntity(world, "func_illusionary") != nullptr);
  const Tree tree = world.treeOf(world.models.front());
  CHECK(hasAny(contentsAt(world, tree, {32, 32, 50}), Contents::PlayerClip));
  CHECK(contentsAt(world, tree, {110, 110, 10}) == (Contents::Solid | Contents::Detail));
  CHECK(drawnArea(world, "tools/toolsskybox") == 512 * 512);
  CHECK(textureOf(world, "grey").reflectivity[0] == 0.5F);
  CHECK(world.lighting(DynamicRange::Low).isBaked());
}

}  // namespace mapc::test
