#include <fmt/format.h>

#include "assets/game.h"
#include "assets/key_values.h"
#include "assets/materials.h"
#include "assets/rad_file.h"
#include "assets/vpk.h"
#include "assets/vtf.h"
#include "catch.h"
#include "support/bytes.h"
#include "support/text.h"
#include "workshop.h"

namespace mapc::test {
namespace {

Material materialIn(const Workshop& shop, const std::string& name) {
  Diagnostics diagnostics;
  Game game = loadGame(shop.options.game.value(), diagnostics);
  return loadMaterial(name, game.content, diagnostics).value();
}

std::string vtfHeader(uint16_t width, uint16_t height, std::array<float, 3> reflectivity) {
  std::string header("VTF\0", 4);
  header.resize(64);
  overwrite<std::array<uint16_t, 2>>(header, 16, {width, height});
  overwrite<std::array<float, 3>>(header, 32, reflectivity);
  return header;
}

/// A version 1 directory with one file, whose first `preloaded` bytes are in it and the rest in archive 2.
std::string vpkDirectory(const std::string& folder, const std::string& name, const std::string& bytes,
                         uint16_t preloaded) {
  std::string tree = fmt::format("vmt{0}{1}{0}{2}{0}", '\0', folder, name);
  append<uint32_t>(tree, 0);
  append<std::array<uint16_t, 2>>(tree, {preloaded, 2});
  append<std::array<uint32_t, 2>>(tree, {3, static_cast<uint32_t>(bytes.size() - preloaded)});
  append<uint16_t>(tree, 0xFFFF);
  tree += bytes.substr(0, preloaded) + std::string(3, '\0');
  std::string file;
  append<std::array<uint32_t, 3>>(file, {0x55AA1234, 1, static_cast<uint32_t>(tree.size())});
  return file + tree;
}

}  // namespace

TEST_CASE("numbers are read whole or not at all") {
  CHECK(parseNumber("-7.62939E-06") == -7.62939e-06);
  CHECK(parseNumber(" +.5 ") == 0.5);
  for (const char* text : {"", "15,998", "1 2", "nan", "inf", "12abc", "1e999"}) CHECK_FALSE(parseNumber(text));
}

TEST_CASE("game files may have comments, conditions and an unclosed block") {
  const std::string text = "\xEF\xBB\xBF// note\nA { b \"c:\\d\\\" e 1 [$X360] e 2 [!$X360] e 3 [$X360] F { g h } ";
  const KeyValue root = parseKeyValues(text, "f", KeyValueSyntax::Loose);
  REQUIRE(root.block("a") != nullptr);
  CHECK(root.block("a")->text("B") == "c:\\d\\");
  CHECK(root.block("a")->text("e") == "2");
  CHECK(root.block("a")->block("f")->text("g") == "h");
  CHECK_THROWS_AS(parseKeyValues("a { b c ", "f", KeyValueSyntax::Strict), MapError);
}

TEST_CASE("a material's size and colour come from its texture, found whatever the case and slashes") {
  const Workshop shop;
  shop.write("Materials/Brick/Wall.VMT",
             R"("LightmappedGeneric" { "$BaseTexture" "BRICK\Wall_A" "$surfaceprop" "Brick" })");
  shop.write("Materials/Brick/wall_a.vtf", vtfHeader(256, 128, {0.25F, 0.5F, 0.75F}));
  std::filesystem::remove_all(shop.path("materials"));
  const Material material = materialIn(shop, "brick/wall");
  CHECK(material.texture.width == 256);
  CHECK(material.texture.height == 128);
  CHECK((material.texture.reflectivity == Rgb(0.25F, 0.5F, 0.75F)).all());
  CHECK(material.surfaceProperty == "brick");
}

TEST_CASE("a patch material changes the one that it includes") {
  const Workshop shop;
  shop.write("materials/a.vmt", "patch { include materials/GREY.vmt insert { $alphatest 1 } }");
  shop.write("materials/b.vmt", "patch { include materials/a.vmt replace { $reflectivity \"{255 0 51}\" } }");
  const Material material = materialIn(shop, "b");
  CHECK(material.contents == Contents::Window);
  CHECK(material.texture.reflectivity.isApprox(Rgb(1, 0, 0.2F)));
  shop.write("materials/a.vmt", "patch { include materials/b.vmt }");
  CHECK_THROWS_AS(materialIn(shop, "b"), MapError);
}

TEST_CASE("compile keys set contents and flags") {
  const auto [keys, contents, flags] = GENERATE(table<const char*, uint32_t, uint32_t>({
      {"", 0, 0},
      {"%compileSky 1", 0, 0x404},
      {"%compile2DSky 1", 0, 0x406},
      {"%compileNoDraw 1", 0, 0x480},
      {"%compileNoDraw 0", 0, 0},
      {"%compileHint 1", 0, 0x580},
      {"%compileSkip 1", 0, 0x680},
      {"%compileTrigger 1", 0, 0x440},
      {"%compileClip 1", 0x30000, 0x480},
      {"%playerClip 1", 0x10000, 0x480},
      {"%compileNpcClip 1", 0x20000, 0x480},
      {"%compileInvisible 1 %compileLadder 1", 0x20000008, 0x480},
      {"%compileNonsolid 1 %compileDetail 1", 0x8000080, 0},
      {"%compilePassBullets 1 $alphatest 1", 0x8, 0},
      {"$translucent 1", 0x2, 0x10},
      {"$bumpmap x", 0, 0x800},
      {"$bumpmap x %compileNoLight 1", 0, 0x400},
      {"$translucent 1 %compileNoLight 1", 0, 0x400},
      {"%compileWater 1 %compileNoLight 1", 0x20, 0x3008},
  }));
  const Workshop shop;
  shop.addMaterial("m", 0, keys);
  const Material material = materialIn(shop, "m");
  CAPTURE(keys);
  CHECK(static_cast<uint32_t>(material.contents) == contents);
  CHECK(static_cast<uint32_t>(material.flags) == flags);
}

TEST_CASE("search paths go in order, into packages, and never out of themselves") {
  const Workshop shop;
  shop.write("mod/gameinfo.txt", R"(GameInfo { FileSystem { SteamAppId 440 SearchPaths {
      game+mod mod/custom/*   gamebin |gameinfo_path|bin   Game |gameinfo_path|.
      game |all_source_engine_paths|BASE/stock.vpk   game base } } })");
  const std::vector<std::pair<std::string, std::string>> files{{"mod/custom/x/a.txt", "custom"},
                                                               {"mod/a.txt", "mod"},
                                                               {"mod/b.txt", "mod"},
                                                               {"base/b.txt", "base"},
                                                               {"base/c.txt", "base"},
                                                               {"mod/bin/d.txt", "?"},
                                                               {"secret.txt", "secret"},
                                                               {"base/stock_002.vpk", "...cked"}};
  for (const auto& [name, bytes] : files) shop.write(name, bytes);
  shop.write("base/stock_dir.vpk", vpkDirectory("Materials/Wood", "Oak", "packed", 2));

  Diagnostics diagnostics;
  Game game = loadGame(shop.path("mod"), diagnostics);
  CHECK(game.appId == 440);
  CHECK(game.content.read("A.txt") == "custom");
  CHECK(game.content.read("b.txt") == "mod");
  CHECK(game.content.read("c.txt") == "base");
  CHECK(game.content.read("materials\\wood/oak.vmt") == "packed");
  CHECK(game.content.read("materials/wood/oak.vmt", 3) == "pac");
  for (const char* name : {"d.txt", "../secret.txt", "bin/../../secret.txt"}) CHECK_FALSE(game.content.read(name));
  CHECK(diagnostics.all().empty());
}

TEST_CASE("a package's parts are named as it is, and a link among them leads only to another package") {
  const Workshop shop;
  shop.write("PAK01_DIR.VPK", vpkDirectory("a", " ", "packed", 2));
  shop.write("moved.vpk", "...cked");
  shop.write("secret.txt", "...mine");
  const Vpk package(shop.path("PAK01_DIR.VPK"));
  std::filesystem::create_symlink("moved.vpk", shop.path("PAK01_002.VPK"));
  CHECK(package.read("a/.vmt", 100) == "packed");
  std::filesystem::remove(shop.path("PAK01_002.VPK"));
  std::filesystem::create_symlink("secret.txt", shop.path("PAK01_002.VPK"));
  CHECK_THROWS_WITH(package.read("a/.vmt", 100), "the package is a link to another kind of file");
}

TEST_CASE("a texture's pixels are read in each format") {
  using Pixel = std::array<uint8_t, 4>;
  const auto [format, stored, expected] = GENERATE(table<int, uint64_t, Pixel>({
      {0, 0x04030201, {1, 2, 3, 4}},
      {1, 0x04030201, {4, 3, 2, 1}},
      {3, 0x030201, {3, 2, 1, 255}},
      {4, 0x041F, {255, 130, 0, 255}},
      {6, 0x0201, {1, 1, 1, 2}},
      {8, 0x01, {255, 255, 255, 1}},
      {9, 0xFF0000, {0, 0, 0, 0}},
      {10, 0xFF0000, {255, 0, 0, 255}},
      {12, 0x04030201, {3, 2, 1, 4}},
      {17, 0x041F, {0, 130, 255, 255}},
      {18, 0x7C00, {255, 0, 0, 255}},
      {19, 0x4321, {0x33, 0x22, 0x11, 0x44}},
      {21, 0x03E0, {0, 255, 0, 0}},
      {24, 0x3800'7E00'3800'4400, {255, 186, 0, 128}},  // 4, a half, no number, a half
      {25, 0x0404'0303'0202'0101, {1, 2, 3, 4}},
  }));
  std::string vtf = vtfHeader(1, 1, {});
  overwrite<std::array<uint32_t, 3>>(vtf, 4, {7, 1, 64});
  overwrite<int32_t>(vtf, 52, format);
  append<uint64_t>(vtf, stored);
  CAPTURE(format);
  CHECK(readVtfPicture(vtf, 1).pixels == std::vector{expected});
}

TEST_CASE("a texture's picture is found past its thumbnail, and the faces and slices of its smaller sizes") {
  const auto [minor, flags, firstFrame, depth, thumbnail, bytesBefore] = GENERATE(table<int, int, int, int, int, int>({
      {1, 0, 0, 9, 13, 8 + 2},
      {2, 0, 0, 1, 2, 12 + 2},
      {2, 0, 0, 1, -1, 2},
      {2, 0, 0, 8, -1, 2 * 4},
      {4, 0x4000, 0, 1, -1, 2 * 7},
      {4, 0x4000, -1, 1, -1, 2 * 6},
      {5, 0x4000, 0, 1, -1, 2 * 6},
  }));
  // Two frames of grey at two sizes.
  std::string vtf = vtfHeader(2, 2, {});
  vtf.resize(88);
  overwrite<std::array<int32_t, 3>>(vtf, 4, {7, minor, 88});
  overwrite<std::array<int32_t, 2>>(vtf, 20, {flags, 2 + firstFrame * 0x10000});
  overwrite<int32_t>(vtf, 52, 5);
  vtf[56] = 2;
  overwrite<int32_t>(vtf, 57, thumbnail);
  overwrite<std::array<uint8_t, 3>>(vtf, 61, {2, 2, static_cast<uint8_t>(depth)});
  overwrite<std::array<int32_t, 5>>(vtf, 68, {1, 0, 0, 0x30, 88});
  const Picture picture = readVtfPicture(vtf + std::string(bytesBefore, '\0') + "\1\2\3\4", 2);
  CAPTURE(minor, flags, depth, thumbnail);
  CHECK(picture.pixels.front()[0] == 1);
  CHECK(picture.pixels.back()[0] == 4);
}

TEST_CASE("rad files give each dynamic range its texture lights") {
  const std::string text =
      "// note\r\"Lights\\A\" 255 255 255 510\r\nhdr: lights/a 255 0 0 255\r\nnoshadow x.vmt\r\nlights/b oops";
  Diagnostics diagnostics;
  RadRules low;
  RadRules high;
  addRadFile(text, "f.rad", DynamicRange::Low, low, diagnostics);
  addRadFile(text, "f.rad", DynamicRange::High, high, diagnostics);
  REQUIRE(low.glows.size() == 1);
  CHECK(low.glows.at("lights/a").isApprox(Rgb(2, 2, 2)));
  CHECK(high.glows.at("lights/a").isApprox(Rgb(1, 0, 0)));
  CHECK(low.withoutShadow == std::vector<std::string>{"x"});
  REQUIRE(diagnostics.all().size() == 1);
  CHECK(diagnostics.all().front().source.line == 5);
}

}  // namespace mapc::test
