// What the compiler entities and keys of Quake and GoldSrc make of a brush.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cube_shop.h"

namespace mapc::test {

TEST_CASE("each kind of detail joins the world in its own way, and none seals or blocks sight") {
  const CubeShop shop("quake");
  struct Case {
    const char* className;
    Contents contents;
    const char* hulls;
    bool hidesFloor;
  };
  const std::string portals = (shop.build(plainRoom()), shop.read("level.prt"));
  for (const auto& [className, contents, hulls, hidesFloor] :
       {Case{"func_detail", C::Solid, "12", true}, Case{"func_detail_wall", C::Solid, "12", true},
        Case{"func_detail_fence", C::Solid, "12", false}, Case{"func_detail_illusionary", C::Empty, "", false}}) {
    CAPTURE(className);
    // A leftover origin in the void is no leak.
    const World world = shop.with(className, {cube("red")}, {{"origin", "9000 0 0"}});
    CHECK(shop.read("level.prt") == portals);
    CHECK(world.models.size() + world.entities.size() == 3);
    CHECK(leafContentsAt(world, kMiddle) == contents);
    CHECK(hullsAt(world, kMiddle) == hulls);
    CHECK(sidesDrawn(world) == 6);
    CHECK(sees(shop.build(twoRooms(className, "red")), kWest, kEast));

    // Engines draw only what an open leaf lists.
    const World carpeted = shop.with(className, {Solid::box({-256, -256, 0}, {256, 256, 4}, "red")});
    const std::vector<int> floor = facesAt(carpeted, {3, 5, 0}, Vec3::UnitZ());
    CHECK(floor.empty() == hidesFloor);
    CHECK(hidesFloor == std::ranges::none_of(carpeted.leaves, [&](const World::Leaf& leaf) {
            return !floor.empty() && leaf.contents == C::Empty &&
                   std::ranges::count(leaf.faces.of(carpeted.leafFaces), floor[0]) > 0;
          }));

    MapText open;
    open.addBrushEntity(className, roomAround({-64, -64, 0}, {64, 64, 128}));
    open.add(Solid::box({500, 0, 0}, {510, 10, 10}));
    open.addEntity("info_player_start", {0, 0, 32});
    CHECK(shop.attempt(open).outcome == Outcome::Leaked);
  }
  CHECK(!sees(shop.build(twoRooms("func_group", "red")), kWest, kEast));
}

TEST_CASE("a wall behind a fence is listed by an open leaf whose box, and whose nodes' boxes, hold it") {
  const World world = CubeShop("quake").with("func_detail_fence", {Solid::box({248, -200, 0}, {256, 200, 192}, "red")});
  const Vec3 point(256, 3, 50);
  const int face = facesAt(world, point, -Vec3::UnitX()).at(0);
  const Vec3 eye(240, 3, 50);
  TreeRef at = world.models.front().root;
  for (; !at.isLeaf();
       at = world.nodes[at.index()]
                .children[world.plane(world.nodes[at.index()].plane).distanceTo(eye) >= 0 ? kFront : kBack])
    CHECK(world.nodes[at.index()].box.bounds().contains(point));
  const World::Leaf& leaf = world.leaves[at.index()];
  CHECK(leaf.box.bounds().contains(point));
  CHECK(std::ranges::count(leaf.faces.of(world.leafFaces), face) == 1);
}

TEST_CASE("where see-through brushes of two kinds share a surface, one face is drawn") {
  const CubeShop shop("quake");
  MapText map = plainRoom();
  map.add(cube("*water"));
  CHECK(drawnArea(shop.with("func_detail_illusionary", {cube("red")}, {}, map), "red") == 0);
  CHECK(drawnArea(shop.with("func_detail_fence", {cube("red")}, {}, map), "*water") == 0);
  const World reeds = shop.with("func_detail_illusionary", {Solid::box({8, 8, 100}, {16, 16, 200}, "red")}, {}, map);
  CHECK(drawnArea(reeds, "red") == 2 * 8 * 8 + 4 * 8 * 100);
  CHECK(drawnArea(reeds, "*water") == 12 * kSideArea);
  CHECK(hullsAt(shop.with("func_detail_illusionary", {cube("clip")}), kMiddle).empty());
}

TEST_CASE("func_detail_wall leaves whole the detail that it stands on") {
  const auto facesUnder = [](const char* className) {
    MapText map = plainRoom();
    map.addBrushEntity("func_detail", {cube("red")});
    return topFace(CubeShop("quake").with(className, {Solid::box({8, 8, 160}, {16, 16, 170}, "blue")}, {}, map)).area;
  };
  CHECK(facesUnder("func_detail_wall") == kSideArea);
  CHECK(facesUnder("func_detail") < kSideArea);
}

TEST_CASE("a pocket that detail closes off is filled, and detail covers water") {
  const CubeShop shop("quake");
  const World world = shop.with("func_detail", roomAround({0, 0, 96}, {64, 64, 160}, "red"));
  CHECK(leafContentsAt(world, kMiddle) == C::Solid);
  CHECK(sidesDrawn(world) == 0);

  MapText map = plainRoom();
  map.add(cube("*water"));
  const World covered = shop.with("func_detail", {Solid::box({0, 0, 96}, {32, 64, 160}, "red")}, {}, map);
  CHECK(facesAt(covered, {16, 30, 160}, Vec3::UnitZ()).size() == 1);
  CHECK(drawnArea(covered, "*water") == 2 * 3 * kSideArea);
}

TEST_CASE("water blocks sight in GoldSrc, and in Quake only a vis blocker does") {
  const CubeShop quake("quake");
  CHECK(sees(quake.build(twoRooms("func_group", "*water")), kWest, kEast));
  CHECK(!sees(CubeShop("goldsrc").build(twoRooms("func_group", "!water")), kWest, kEast));
  const World world = quake.build(twoRooms("func_illusionary_visblocker", "red"));
  CHECK(!sees(world, kWest, kEast));
  CHECK(hullsAt(world, {0, 0, 128}).empty());
  CHECK(!hasAny(leafContentsAt(world, {0, 0, 128}), C::Solid));
  CHECK(drawnArea(world, "red") == 4 * 512 * 256);
}

TEST_CASE("GoldSrc's entities force sight") {
  const CubeShop shop("goldsrc");
  const auto build = [&](const Keys& overview, const Keys& portal) {
    MapText map = twoRooms("func_group", "red");
    map.addEntity(portal.empty() ? "info_overview_point" : "info_portal", kWest, portal.empty() ? overview : portal);
    // So that the corner is in a leaf of its own.
    map.add(Solid::box({-230, 200, 0}, {-200, 230, 256}));
    map.addEntity("info_leaf", kEast, {{"targetname", "there"}});
    return shop.build(map);
  };
  CHECK((sees(build({}, {}), kWest, kEast) && !sees(build({}, {}), kEast, kWest)));
  CHECK((sees(build({{"reverse", "1"}}, {}), kEast, kWest) && !sees(build({{"reverse", "1"}}, {}), kWest, kEast)));
  const World joined = build({}, {{"target", "there"}});
  const Vec3 corner(-250, 250, 250);
  CHECK((sees(joined, kWest, kEast) && !sees(joined, corner, kEast)));
  CHECK(sees(build({}, {{"target", "there"}, {"neighbor", "16"}}), corner, kEast));
}

TEST_CASE("Quake's leaves hear the water, wind and lava that they may see") {
  const CubeShop shop("quake");
  using Sounds = std::array<uint8_t, 4>;
  const auto heard = [&](const char* texture, const Vec3& at, const Keys& keys = {}) {
    const World world = shop.with("func_group", {Solid::box({64, 0, 96}, {128, 64, 160}, texture)}, keys,
                                  twoRooms("func_group", "red"));
    return leafAt(world, at).sounds;
  };
  CHECK(heard("*water0", kEast) == Sounds{255, 0, 0, 0});
  CHECK(heard("*slime", kEast) == Sounds{255, 0, 0, 0});
  CHECK(heard("sky1", kEast) == Sounds{0, 255, 0, 0});
  CHECK(heard("*lava1", kEast) == Sounds{0, 0, 0, 255});
  CHECK(heard("*teleport", kEast) == Sounds{});
  CHECK(heard("*water0", kWest) == Sounds{});
  CHECK(heard("*water0", kEast, {{"_noambient", "1"}}) == Sounds{});
}

TEST_CASE("Quake's keys for brushes") {
  const CubeShop shop("quake");
  for (const char* className : {"func_detail_illusionary", "func_detail_fence", "func_wall"}) {
    CAPTURE(className);
    CHECK(sidesDrawn(shop.with(className, {cube("red")}, {{"_mirrorinside", "1"}})) == 12);
    const std::vector halves{Solid::box({0, 0, 96}, {32, 64, 160}), Solid::box({32, 0, 96}, {64, 64, 160})};
    CHECK(sidesDrawn(shop.with(className, halves)) == 6);
    CHECK(sidesDrawn(shop.with(className, halves, {{"_noclipfaces", "1"}})) == 8);
  }
  CHECK(sidesDrawn(shop.with("func_group", {cube("*water")}, {{"_mirrorinside", "0"}})) == 6);
  CHECK(leafContentsAt(shop.with("func_wall", {cube("*water")}), kMiddle, 1) == C::Solid);

  const World second = shop.with("func_wall", {cube("red")}, {{"_hulls", "4"}});
  CHECK(hullsAt(second, kMiddle, 1) == "2");
  CHECK(sidesDrawn(second) == 0);
  CHECK(sidesDrawn(shop.with("func_group", {cube("red")}, {{"_omitbrushes", "1"}})) == 0);
  CHECK(shop.with("func_wall", {cube("red")}, {{"_omitbrushes", "1"}}).entities.size() == 3);

  MapText map = plainRoom();
  map.addEntity("info_null", {9000, 0, 0}, {{"_nofill", "1"}});
  CHECK(shop.attempt(map).outcome == Outcome::Built);
}

TEST_CASE("of two sides in one place the later is drawn, unless a key says otherwise") {
  const auto winner = [](const char* target, const Keys& firstKeys) {
    MapText map = plainRoom();
    map.addBrushEntity("func_group", {cube("red")}, firstKeys);
    const World world = CubeShop(target).with("func_group", {cube("blue")}, {}, map);
    CHECK(sidesDrawn(world) == 6);
    return drawnArea(world, "red") > 0 ? "red" : std::string("blue");
  };
  CHECK(winner("quake", {}) == "blue");
  CHECK(winner("quake", {{"_chop_order", "1"}}) == "red");
  CHECK(winner("quake", {{"_chop", "0"}}) == "red");
  CHECK(winner("goldsrc", {}) == "blue");
  CHECK(winner("goldsrc", {{"zhlt_coplanarpriority", "1"}}) == "red");
}

TEST_CASE("GoldSrc's detail levels") {
  const CubeShop shop("goldsrc");
  // The area of the cube that is drawn, with a small block standing on it.
  const auto cubeArea = [&](const Keys& cubeKeys, const Keys& blockKeys) {
    MapText map = plainRoom();
    map.addBrushEntity("func_detail", {cube("red")}, cubeKeys);
    return drawnArea(shop.with("func_detail", {Solid::box({8, 8, 160}, {18, 18, 170}, "blue")}, blockKeys, map), "red");
  };
  const Keys::value_type first{"zhlt_detaillevel", "1"};
  const Keys::value_type second{"zhlt_detaillevel", "2"};
  CHECK(cubeArea({first}, {first}) == 6 * kSideArea - 100);
  CHECK(cubeArea({first}, {second}) == 6 * kSideArea);
  CHECK(cubeArea({second}, {first}) == 6 * kSideArea - 100);
  CHECK(cubeArea({first}, {second, {"zhlt_chopdown", "1"}}) == 6 * kSideArea - 100);
  CHECK(cubeArea({first, {"zhlt_chopup", "1"}}, {second}) == 6 * kSideArea - 100);
  CHECK(cubeArea({{"zhlt_detaillevel", "0"}}, {second, {"zhlt_chopdown", "1"}}) == 6 * kSideArea);
  CHECK(sees(shop.build(twoRooms("func_detail", "red", {first})), kWest, kEast));
  CHECK(!sees(shop.build(twoRooms("func_detail", "red")), kWest, kEast));
  CHECK(hullsAt(shop.with("func_detail", {cube("red")}, {first, {"zhlt_clipnodedetaillevel", "2"}}), kMiddle) == "123");
}

TEST_CASE("GoldSrc's keys for brush entities") {
  CubeShop shop("goldsrc");
  shop.excusedFaults = {"sticks out of its box"};
  const World passable = shop.with("func_illusionary", {cube("red")}, {{"zhlt_noclip", "1"}});
  CHECK(hullsAt(passable, kMiddle, 1).empty());
  CHECK(!passable.models[1].hulls[0].isLeaf());
  CHECK(leafContentsAt(passable, kMiddle, 1) == C::Solid);
  const World invisible = shop.with("func_wall", {cube("red")}, {{"zhlt_invisible", "1"}});
  CHECK(invisible.models[1].faces.count == 0);
  CHECK(hullsAt(invisible, kMiddle, 1) == "123");

  const World water = shop.with("func_water", {cube("!water")});
  CHECK(sidesDrawn(water) == 6);
  CHECK(leafContentsAt(water, kMiddle, 1) == C::Water);
  CHECK(sidesDrawn(shop.with("func_illusionary", {cube("CONTENTWATER", {"red"})})) == 2);

  const auto boxOf = [&](const std::vector<Solid>& solids, const Keys& keys) {
    const World::Model model = shop.with("func_wall", solids, keys).models.at(1);
    return fmt::format("{} to {}", fmt::join(model.min, " "), fmt::join(model.max, " "));
  };
  const Solid origin = Solid::box({-8, -8, 88}, {8, 8, 104}, "ORIGIN");
  CHECK(boxOf({cube("red"), Solid::box({0, 0, 0}, {80, 8, 8}, "CLIP")}, {}) == "0 0 0 to 80 64 160");
  CHECK(boxOf({cube("red"), origin}, {}) == "0 0 0 to 64 64 64");
  CHECK(boxOf({cube("red"), origin, Solid::box({1, 2, 99}, {4, 5, 102}, "BOUNDINGBOX")}, {}) == "1 2 3 to 4 5 6");
  CHECK(boxOf({cube("red")}, {{"zhlt_minsmaxs", "1 2 3 4 5 6"}}) == "1 2 3 to 4 5 6");
  CHECK(boxOf({cube("red"), origin}, {{"zhlt_transform", "0.5"}}) == "0 0 0 to 32 32 32");
  CHECK(boxOf({cube("red")}, {{"zhlt_transform", "1 2 3"}}) == "1 2 99 to 65 66 163");
  CHECK(boxOf({cube("red"), origin}, {{"zhlt_transform", "2 1 2 3"}}) == "1 2 3 to 129 130 131");

  MapText map = plainRoom();
  map.addBrushEntity("func_button", {cube("blue"), Solid::box({100, 0, 0}, {110, 10, 10}, "ORIGIN")},
                     {{"zhlt_usemodel", "first"}});
  CHECK(hasDiagnostic(shop.attempt(map), "no-model"));
  const World shared = shop.with("func_wall", {cube("red"), origin}, {{"targetname", "first"}}, map);
  CHECK(shared.models.size() == 2);
  CHECK(findEntity(shared, "func_button")->value("model") == "*1");
  CHECK(findEntity(shared, "func_button")->value("origin") == "105 5 5");
  CHECK(shared.modelEntities()[1]->is("func_wall"));
}

TEST_CASE("an info_hullshape stands in for a hull's box") {
  const CubeShop shop("goldsrc");
  // A box of 8 units from its origin toward +x, and 4 every other way, less one corner.
  const auto withShape = [](const Keys& keys) {
    MapText map = plainRoom();
    Solid shape = Solid::box({996, -4, -4}, {1008, 4, 4});
    shape.planes.push_back(Plane::through({1008, 0, 0}, Vec3(1, 1, 0).normalized()));
    map.addBrushEntity("info_hullshape", {shape, Solid::box({999, -1, -1}, {1001, 1, 1}, "ORIGIN")}, keys);
    return map;
  };
  for (int hull = 1; hull <= 3; ++hull) {
    const World world = shop.with("func_group", {cube("red")}, {{fmt::format("zhlt_hull{}", hull), "small"}},
                                  withShape({{"targetname", "small"}}));
    CHECK(findEntity(world, "info_hullshape") == nullptr);
    CHECK(isSolidInHull(world, hull, {-7, 32, 128}));
    CHECK(!isSolidInHull(world, hull, {-9, 32, 128}));
    CHECK(!isSolidInHull(world, hull, {69, 32, 128}));
    CHECK(!isSolidInHull(world, hull, {-7, -3, 128}));
    CHECK(isSolidInHull(world, hull, {-250, 0, 128}));
  }
  CHECK(hullsAt(shop.build(withShape({{"defaulthulls", "4"}})), {-250, 0, 128}) == "13");
  CHECK(hullsAt(shop.build(withShape({{"defaulthulls", "4"}, {"disabled", "1"}})), {-250, 0, 128}) == "123");
  MapText map = plainRoom();
  map.addBrushEntity("func_wall", {cube("red")}, {{"zhlt_hull1", "none"}});
  CHECK(hasDiagnostic(shop.attempt(map), "bad-hull-shape"));
}

TEST_CASE("info_compile_parameters turns off sky clipping or the hulls") {
  const CubeShop shop("goldsrc");
  const auto hullsWith = [&](const char* key) {
    MapText map = plainRoom();
    map.addEntity("info_compile_parameters", {0, 0, 32}, {{key, "1"}});
    return hullsAt(shop.with("func_group", {cube("sky")}, {}, map), {-8, 32, 128});
  };
  CHECK(hullsWith("verbose") == "123");
  CHECK(hullsWith("noskyclip").empty());
  CHECK(hullsWith("nocliphull").empty());
}

TEST_CASE("Quake's entities have their origins and boxes as the game expects") {
  const CubeShop shop("quake");
  const World plain =
      shop.with("func_door", {cube("red"), Solid::box({0, 0, 0}, {80, 8, 8}, "clip")}, {{"origin", "5 0 0"}});
  CHECK(plain.models[1].min == Vec3f(1, 1, 1));
  CHECK(plain.models[1].max == Vec3f(79, 63, 159));
  const World marked = shop.with("func_wall", {cube("red"), Solid::box({-8, -8, 88}, {8, 8, 104}, "origin")});
  CHECK(findEntity(marked, "func_wall")->value("origin") == "0 0 96");
  CHECK(leafContentsAt(marked, {32, 32, 32}, 1) == C::Solid);

  MapText map = plainRoom();
  map.addEntity("info_rotate", {0, 0, 96}, {{"targetname", "hinge"}});
  const World turning = shop.with("rotate_object", {cube("red")}, {{"target", "hinge"}}, map);
  CHECK(findEntity(turning, "rotate_object")->value("origin") == "0 0 96");
  CHECK(leafContentsAt(turning, {32, 32, 32}, 1) == C::Solid);
  CHECK(turning.models[1].min.maxCoeff() < -109);
  CHECK(turning.models[1].max.minCoeff() > 109);
}

TEST_CASE("misc_external_map places another map's brushes") {
  const CubeShop shop("quake");
  MapText prefab;
  prefab.addBrushEntity("func_group", {Solid::box({0, 0, 0}, {32, 16, 8}, "red")});
  prefab.addEntity("light", {0, 0, 0});
  shop.write("parts/Step.map", prefab.mapStr());
  const auto place = [](Keys keys) {
    MapText map = plainRoom();
    keys.insert(keys.begin(),
                {{"_external_map", "parts\\step.map"}, {"_external_map_classname", "func_wall"}, {"targetname", "x"}});
    map.addEntity("misc_external_map", {100, 0, 50}, keys);
    return map;
  };
  const auto boxOf = [&](const Keys& keys) {
    const World world = shop.build(place(keys));
    CHECK(world.entities.size() == 3);
    CHECK(world.entities[2].pairs.size() == 3);
    // The texture's corner stays on the brush's.
    const Projection& texels = world.texinfos[world.faces.back().texinfo].texels;
    CHECK(std::abs(texels[0].at({100, 0, 50})) + std::abs(texels[1].at({100, 0, 50})) < 1e-4);
    return fmt::format("{} to {}", fmt::join(world.models.at(1).min.array() - 1, " "),
                       fmt::join(world.models.at(1).max.array() + 1, " "));
  };
  CHECK(boxOf({}) == "100 0 50 to 132 16 58");
  CHECK(boxOf({{"_external_map_angle", "90"}}) == "84 0 50 to 100 32 58");
  CHECK(boxOf({{"_external_map_angles", "90 0 0"}}) == "100 0 18 to 108 16 50");
  CHECK(boxOf({{"_external_map_scale", "2"}}) == "100 0 50 to 164 32 66");
  CHECK(boxOf({{"_external_map_scale", "-1 1 3"}}) == "68 0 50 to 100 16 74");
  CHECK(leafContentsAt(shop.build(place({{"_external_map_classname", "func_detail"}})), {110, 8, 54}) == C::Solid);
  CHECK(diagnosticOf(shop.attempt(place({{"_external_map", "gone.map"}})), "bad-prefab").place ==
        std::array{100.0, 0.0, 50.0});
}

TEST_CASE("region and antiregion brushes build a part of the map") {
  const CubeShop shop("quake");
  const auto part = [&](const Solid& marker) {
    MapText map = plainRoom();
    map.add(marker);
    map.add(cube("red"));
    map.addEntity("monster_dog", {200, 200, 32});
    map.addBrushEntity("func_door",
                       {Solid::box({-20, 0, 0}, {0, 8, 8}), Solid::box({96, 0, 0}, {104, 8, 8}, "origin")});
    CHECK(hasDiagnostic(shop.attempt(map), "cordon"));
    const World world = shop.build(map);
    CHECK(findEntity(world, "monster_dog") == nullptr);
    CHECK(leafContentsAt(world, {-100, -100, 50}) == C::Empty);
    CHECK(leafContentsAt(world, {100, 100, 50}) == C::Solid);
    CHECK(hullsAt(world, {-20, -100, 50}) == "12");
    CHECK(drawnArea(world, "red") == 0);
  };
  part(Solid::box({-300, -300, -50}, {-10, 300, 300}, "region"));
  part(Solid::box({-10, -300, -50}, {300, 300, 300}, "antiregion"));
}

}  // namespace mapc::test
