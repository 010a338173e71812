// What the tool textures of Quake and GoldSrc make of a brush.

#include "cube_shop.h"

namespace mapc::test {
namespace {

struct TextureCase {
  Solid solid;
  Contents contents;
  const char* hulls;
  double sides;
};

void checkTextures(const char* target, const std::vector<TextureCase>& cases) {
  const CubeShop shop(target);
  for (const auto& [solid, contents, hulls, sides] : cases) {
    CAPTURE(solid.material, solid.sideMaterials);
    const World world = shop.with("func_group", {solid});
    CHECK(leafContentsAt(world, kMiddle) == contents);
    CHECK(hullsAt(world, kMiddle) == hulls);
    CHECK(sidesDrawn(world) == sides);
  }
}

}  // namespace

TEST_CASE("Quake's textures say what a brush is") {
  checkTextures("quake", {
                             {cube("red"), C::Solid, "12", 6},
                             {cube("*water1"), C::Water, "", 12},
                             {cube("*TELEPORT"), C::Water, "", 12},
                             {cube("*slime0"), C::Slime, "", 12},
                             {cube("*lava1"), C::Lava, "", 12},
                             {cube("*waterskip"), C::Water, "", 0},
                             {cube("*slimeskip"), C::Slime, "", 0},
                             {cube("*lavaskip", {"*lava1"}), C::Lava, "", 2},
                             {cube("SKY4"), C::Sky, "12", 6},
                             {cube("clip"), C::Empty, "12", 0},
                             {cube("clipper"), C::Solid, "12", 6},
                             {cube("skip"), C::Solid, "12", 0},
                             {cube("null", {"red"}), C::Solid, "12", 1},
                             {cube("bevel"), C::Solid, "12", 0},
                             {cube("hintskip", {"hint"}), C::Empty, "", 0},
                             {cube("trigger"), C::Solid, "12", 6},
                             {cube("{grate"), C::Solid, "12", 6},
                         });
}

TEST_CASE("GoldSrc's textures say what a brush is") {
  checkTextures("goldsrc", {
                               {cube("red"), C::Solid, "123", 6},
                               {cube("!water"), C::Water, "", 12},
                               {cube("NULL", {"", "!lava1"}), C::Lava, "", 2},
                               {cube("!slime"), C::Slime, "", 12},
                               {cube("!cur_0"), C::Water | C::CurrentEast, "", 12},
                               {cube("!cur_90"), C::Water | C::CurrentNorth, "", 12},
                               {cube("!cur_180"), C::Water | C::CurrentWest, "", 12},
                               {cube("!cur_270"), C::Water | C::CurrentSouth, "", 12},
                               {cube("!cur_up"), C::Water | C::CurrentUp, "", 12},
                               {cube("!cur_dwn"), C::Water | C::CurrentDown, "", 12},
                               {cube("sky"), C::Sky, "123", 6},
                               {cube("NULL", {"", "env_sky"}), C::Sky, "123", 1},
                               {cube("red", {"sky"}), C::Solid, "123", 6},
                               {cube("NULL"), C::Solid, "123", 0},
                               {cube("AAATRIGGER"), C::Solid, "123", 0},
                               {cube("red", {"NOCLIP"}), C::Solid, "", 5},
                               {cube("BEVEL"), C::Solid, "123", 0},
                               {cube("CLIP"), C::Empty, "123", 0},
                               {cube("red", {"", "CLIP"}), C::Empty, "123", 5},
                               {cube("CLIPHULL1"), C::Empty, "1", 0},
                               {cube("CLIPHULL2"), C::Empty, "2", 0},
                               {cube("CLIPHULL3", {"CLIPHULL1"}), C::Empty, "13", 0},
                               {cube("SKIP"), C::Empty, "", 0},
                               {cube("red", {"", "SKIP"}), C::Empty, "", 5},
                               {cube("SKIP", {"HINT"}), C::Empty, "", 0},
                               {cube("SOLIDHINT", {"red"}), C::Solid, "123", 1},
                               {cube("BEVELHINT"), C::Solid, "123", 0},
                               {cube("SPLITFACE"), C::Empty, "", 0},
                               {cube("!water", {"", "CONTENTSOLID"}), C::Solid, "123", 5},
                               {cube("red", {"", "CONTENTWATER"}), C::Water, "", 10},
                               {cube("red", {"", "CONTENTEMPTY"}), C::Empty, "", 5},
                               {cube("red", {"", "CONTENTSKY"}), C::Sky, "123", 5},
                               {cube("@glass"), C::VisBlocker | C::Translucent, "", 12},
                               {cube("TRANSLUCENT"), C::VisBlocker | C::Translucent, "", 12},
                               {cube("SCROLLbelt"), C::Solid, "123", 6},
                           });
}

TEST_CASE("tool textures need no WAD, and a brush of two kinds is named") {
  const CubeShop quake("quake");
  const CubeShop goldSrc("goldsrc");
  const auto warns = [](const CubeShop& shop, const Solid& solid, const char* code) {
    MapText map = plainRoom();
    map.add(solid);
    return hasDiagnostic(shop.attempt(map), code);
  };
  for (const char* name : {"clip", "skip", "hint", "trigger", "*waterskip"})
    CHECK(!warns(quake, cube(name), "missing-materials"));
  for (const char* name : {"CLIP", "NULL", "sky", "AAATRIGGER", "BEVEL"})
    CHECK(!warns(goldSrc, cube(name), "missing-materials"));
  CHECK(warns(quake, cube("green"), "missing-materials"));
  CHECK(warns(quake, cube("red", {"*water"}), "mixed-contents"));
  CHECK(warns(goldSrc, cube("red", {"!water"}), "mixed-contents"));
  CHECK(!warns(goldSrc, cube("NULL", {"!water"}), "mixed-contents"));
}

TEST_CASE("sky, triggers and unlit water have no lightmap") {
  const CubeShop shop("quake");
  const auto isLit = [&](const char* texture, const Keys& keys = {}, const Keys& worldKeys = {}) {
    MapText map = plainRoom();
    map.setWorldKeys(worldKeys);
    const World world = shop.with("func_group", {cube(texture)}, keys, map);
    return world.texinfos[topFace(world).texinfo].isLit();
  };
  CHECK(!isLit("sky1"));
  CHECK(!isLit("trigger"));
  CHECK(isLit("*water"));
  CHECK(!isLit("*water", {{"_litwater", "0"}}));
  CHECK(!isLit("*water", {}, {{"_litwater", "0"}}));
  CHECK(isLit("*water", {{"_litwater", "1"}}, {{"_splitturb", "0"}}));
}

TEST_CASE("a sky leaf ends where the sky brush does, and a wall in it stays solid") {
  const CubeShop shop(GENERATE("quake", "goldsrc"));
  MapText map = plainRoom();
  map.add(Solid::box({-300, -300, 200}, {300, 300, 300}, "sky"));
  const World world = shop.build(map);
  CHECK(leafContentsAt(world, {0, 0, 220}) == C::Sky);
  CHECK(leafContentsAt(world, {0, 0, 264}) == C::Solid);
  CHECK(leafContentsAt(world, {264, 0, 220}) == C::Solid);
  CHECK(leafContentsAt(world, {0, 0, 310}) == C::Solid);
  CHECK(drawnArea(world, "grey") == 512 * 512 + 4 * 512 * 200);
}

TEST_CASE("a bevel is not pushed out in the hulls") {
  const CubeShop shop("goldsrc");
  const Vec3 west(-8, 32, 128);
  const Vec3 east(72, 32, 128);
  const auto hulls = [&](const Solid& solid) {
    const World world = shop.with("func_group", {solid});
    return hullsAt(world, west) + "|" + hullsAt(world, east);
  };
  CHECK(hulls(cube("red", {"NULL"})) == "123|123");
  for (const char* name : {"BEVEL", "BEVELHINT", "CLIPBEVEL"}) CHECK(hulls(cube("red", {name})) == "|123");
  for (const char* name : {"BEVELBRUSH", "CLIPBEVELBRUSH"}) CHECK(hulls(cube("red", {name})) == "|");
}

TEST_CASE("a hint cuts the leaves, and a solid hint guides the cuts") {
  for (const auto& [target, skip] : Keys{{"quake", "hintskip"}, {"goldsrc", "SKIP"}}) {
    Solid hint = Solid::box({-256, -256, 0}, {256, 256, 256}, skip);
    hint.planes.push_back({Vec3(1, 2, 0).normalized(), 7});
    hint.sideMaterials = {"", "", "", "", "", "", "hint"};
    const World world = CubeShop(target).with("func_group", {hint});
    const Vec3 onHint = 7 * hint.planes.back().normal + Vec3(0, 0, 77);
    CHECK(leafAt(world, onHint + Vec3(0.1, 0, 0)).cluster != leafAt(world, onHint - Vec3(0.1, 0, 0)).cluster);
  }
  // The hidden side between two halves of a block is no surface, so only a hint makes a node of it.
  const auto hasSeam = [](const char* texture) {
    Solid west = Solid::box({0, 0, 0}, {37, 64, 64});
    west.sideMaterials = {"", texture};
    const World world = CubeShop("goldsrc").with("func_detail", {west, Solid::box({37, 0, 0}, {64, 64, 64})},
                                                 {{"zhlt_detaillevel", "1"}});
    return std::ranges::any_of(world.nodes, [&](const World::Node& node) {
      return world.plane(node.plane) == Plane{Vec3::UnitX(), 37};
    });
  };
  CHECK(!hasSeam("NULL"));
  CHECK(hasSeam("SOLIDHINT"));
  CHECK(hasSeam("BEVELHINT"));
}

TEST_CASE("SPLITFACE cuts the faces that it touches, and _HIDDEN faces are in no leaf") {
  const CubeShop shop("goldsrc");
  const World split = shop.with("func_group", {cube("red"), Solid::box({10, 10, 160}, {30, 30, 170}, "SPLITFACE")});
  CHECK(split.faces[facesAt(split, {20, 20, 160}, Vec3::UnitZ()).at(0)].area == 20 * 20);
  CHECK(sidesDrawn(split) == 6);

  const World hidden = shop.with("func_group", {cube("red_HIDDEN")});
  CHECK(hidden.texinfos[topFace(hidden).texinfo].isLit());
  CHECK(std::ranges::count(hidden.leafFaces, &topFace(hidden) - hidden.faces.data()) == 0);
}

}  // namespace mapc::test
