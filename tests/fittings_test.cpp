#include <fmt/format.h>

#include "catch.h"
#include "leaves.h"
#include "lumps/pakfile.h"
#include "support/text.h"
#include "workshop.h"
#include "world/patched_names.h"

namespace mapc::test {
namespace {

std::string materialAt(const World& world, const Vec3& point, const Vec3& normal) {
  const std::vector<int> faces = facesAt(world, point, normal);
  return faces.empty() ? "" : world.textures[world.texinfos[world.faces[faces[0]].texinfo].texture].name;
}

/// A wall across the room at x = 100, with a door from y = -32 to 32 and z = 0 to 96.
std::vector<Solid> wallWithDoor() {
  return {Solid::box({96, -256, 0}, {112, -32, 256}), Solid::box({96, 32, 0}, {112, 256, 256}),
          Solid::box({96, -32, 96}, {112, 32, 256})};
}

Keys overlayKeys(int side, Keys more = {}) {
  more.insert(more.end(), {{"material", "Glass"},
                           {"sides", fmt::format("{} 99999", side)},
                           {"BasisOrigin", "0 0 16"},
                           {"BasisNormal", "0 0 1"},
                           {"BasisU", "0 1 0"},
                           {"BasisV", "1 0 0"},
                           {"uv0", "-8 -4 0"},
                           {"uv1", "-8 4 0"},
                           {"uv2", "8 4 0"},
                           {"uv3", "8 -4 0"},
                           {"EndU", "1"},
                           {"StartV", "1"}});
  return more;
}

}  // namespace

TEST_CASE("each pool has its surface, its underside, its fog and its fluid") {
  const Workshop shop;
  shop.addMaterial("pool", 0, "%compilewater 1 $bottommaterial Under");
  shop.addMaterial("under", 0, "%compilewater 1");
  shop.addMaterial("goo", 0, "%compileslime 1");
  MapText map = plainRoom();
  map.add(Solid::box({-8, -256, 0}, {8, 256, 100}));
  map.add({Solid::box({-256, -256, 0}, {-8, 0, 64}, "pool"), Solid::box({-256, 0, 0}, {-8, 256, 64}, "pool")});
  map.addBrushEntity("func_detail", {Solid::box({8, -256, 0}, {256, 256, 32}, "goo")});
  map.addEntity("info_target", {0, 0, 200});
  const World world = shop.build(map);

  const World::Leaf& wet = leafAt(world, {-100, 50, 10});
  CHECK(wet.contents == (Contents::Water | Contents::Translucent));
  CHECK(wet.water == leafAt(world, {-100, -50, 10}).water);
  REQUIRE(world.waters.size() == 2);
  CHECK(world.waters.at(wet.water).surface == 64);
  CHECK(world.waters.at(wet.water).bottom == 0);
  CHECK(world.textures[world.texinfos[world.waters[wet.water].texinfo].texture].name == "pool");
  CHECK(world.waters.at(leafAt(world, {100, 50, 10}).water).surface == 32);

  CHECK(materialAt(world, {-100, 50, 64}, Vec3::UnitZ()) == "pool");
  CHECK(materialAt(world, {-100, 50, 64}, -Vec3::UnitZ()) == "under");
  CHECK(materialAt(world, {100, 50, 32}, -Vec3::UnitZ()).empty());
  CHECK(materialAt(world, {-100, 50, 0}, Vec3::UnitZ()) == "grey");

  const World::Leaf& above = leafAt(world, {-100, 50, 70});
  CHECK(above.contents == Contents::SeesWater);
  CHECK(world.waterDistances.at(&above - world.leaves.data()) == 0);
  CHECK(world.physics.find("\"contents\" \"268435488\"\n\"surfaceplane\" \"0.000000 0.000000 1.000000 64.000000 \"") !=
        std::string::npos);
  CHECK(world.physics.find("\"contents\" \"268435472\"\n\"surfaceplane\" \"0.000000 0.000000 1.000000 32.000000 \"") !=
        std::string::npos);
  CHECK(findEntity(world, "water_lod_control") != nullptr);
}

TEST_CASE("an areaportal parts two areas, however the map is turned, and through water too") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  for (int seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    const Eigen::Isometry3d motion = seed == 0 ? Eigen::Isometry3d::Identity() : Random(seed).motion(500);
    MapText map;
    for (const Solid& solid : roomAround({-256, -256, 0}, {256, 256, 256})) map.add(solid.moved(motion));
    for (const Solid& solid : wallWithDoor()) map.add(solid.moved(motion));
    if (seed % 2 == 0) map.add(Solid::box({-256, -256, 0}, {256, 256, 40}, "water").moved(motion));
    map.addEntity("info_player_start", motion * Vec3(0, 0, 64));
    map.addBrushEntity("func_areaportal",
                       {Solid::box({100, -32, 0}, {108, 32, 96}, "tools/toolsareaportal").moved(motion)});
    const World world = shop.build(map);

    const int near = leafAt(world, motion * Vec3(0, 0, 20)).area;
    const int far = leafAt(world, motion * Vec3(200, 0, 200)).area;
    CHECK(near != far);
    CHECK(hasAny(leafAt(world, motion * Vec3(104, 0, 20)).contents, Contents::Water) == (seed % 2 == 0));
    CHECK(drawnArea(world, "tools/toolsareaportal") == 0);
    CHECK(findEntity(world, "func_areaportal")->value("portalnumber") == "1");
    REQUIRE(world.areas[near].portals.count == 1);
    const AreaPortal& portal = world.areaPortals[world.areas[near].portals.first];
    CHECK(portal.otherArea == far);
    CHECK(world.plane(portal.plane).distanceTo(motion * Vec3(0, 0, 20)) > 99);
    Winding outline;
    for (const Vec3f& corner : portal.vertices.of(world.areaPortalVertices))
      outline.emplace_back(corner.cast<double>());
    CHECK(area(outline) == Approx(64 * 96).epsilon(0.01));
  }
}

TEST_CASE("an areaportal with a way round it is a leak, whose trail goes through the gap") {
  Workshop shop;
  MapText map = plainRoom();
  map.add(wallWithDoor());
  map.addBrushEntity("func_areaportal", {Solid::box({100, -32, 0}, {108, 32, 80}, "tools/toolsareaportal")});
  const BuildReport report = shop.attempt(map);
  CHECK(report.outcome == Outcome::Leaked);
  CHECK(diagnosticOf(report, "areaportal-leak").place == std::array{104.0, 0.0, 40.0});
  std::array<double, 60> trail{};
  const size_t count = parseNumbers(shop.read("level.lin"), trail).value() / 3;
  CHECK(std::minmax(trail[0], trail[3 * count - 3]) == std::minmax<double>(100, 108));
  const Bounds brush(Vec3(100.1, -32, 0), Vec3(107.9, 32, 79.9));
  for (size_t step = 0; step < 20 * (count - 1); ++step) {
    const double share = static_cast<double>(step % 20) / 20;
    CHECK_FALSE(brush.contains((1 - share) * Vec3(&trail[step / 20 * 3]) + share * Vec3(&trail[step / 20 * 3 + 3])));
  }
  CHECK_FALSE(std::filesystem::exists(shop.path("level.bsp")));

  shop.options.allowLeaks = true;
  const World world = shop.build(map);
  CHECK(world.areas.size() == 2);
  CHECK_FALSE(world.visibility.empty());
}

TEST_CASE("an occluder keeps its drawn sides and gives up its model") {
  Workshop shop;
  const auto mapOf = [](const char* active) {
    MapText map = plainRoom();
    Solid sheet = Solid::box({50, 0, 0}, {58, 64, 128}, "tools/toolsnodraw");
    sheet.sideMaterials = {"tools/toolsoccluder"};
    map.addBrushEntity("func_occluder", {sheet}, {{"StartActive", active}});
    map.addBrushEntity("func_brush", {Solid::box({-64, 0, 0}, {-32, 32, 32})});
    return map;
  };
  const World world = shop.build(mapOf("0"));
  CHECK(findEntity(world, "func_brush")->value("model") == "*1");
  REQUIRE(world.occluders.size() == 1);
  const Occluder& occluder = world.occluders[0];
  CHECK(occluder.flags == Occluder::kInactive);
  CHECK(occluder.area == 1);
  CHECK(occluder.max == Vec3f(50, 64, 128));
  REQUIRE(occluder.polygons.size() == 1);
  CHECK(world.plane(occluder.polygons[0].plane).normal == -Vec3::UnitX());

  shop.options.redo.entities = true;
  CHECK(shop.build(mapOf("1")).occluders.at(0).flags == 0);
}

TEST_CASE("a func_viscluster saves clusters and hides nothing that was seen") {
  Workshop shop;
  shop.options.stopAfter = Stage::Pvs;
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    MapText map = plainRoom();
    map.addEntity("info_target", {250, 250, 250});
    const std::vector<Solid> pile = randomPile(random, 12, {Vec3(-200, -200, 0), Vec3(200, 200, 200)});
    map.add(pile);
    const int apart = shop.build(map).clusterCount();
    map.addBrushEntity("func_viscluster", {Solid::box({-256, -256, 0}, {0, 100, 256}, "tools/toolstrigger")});
    const World world = shop.build(map);
    CHECK(world.clusterCount() < apart);
    const Tree tree = world.treeOf(world.models[0]);
    int hidden = 0;
    for (int line = 0; line < 2000; ++line) {
      const Bounds room(Vec3(-255, -255, 1), Vec3(255, 255, 255));
      const Vec3 from = random.within(room);
      const Vec3 way = random.within(room) - from;
      const int viewer = tree.leaves[tree.leafAt(from)].cluster;
      for (int step = 0; step <= 500 && viewer >= 0; ++step) {
        const Vec3 point = from + way * step / 500;
        const int cluster = tree.leaves[tree.leafAt(point)].cluster;
        if (cluster < 0) break;
        hidden += testBit(world.visibility.pvs[viewer], cluster) ? 0 : 1;
      }
    }
    CHECK(hidden == 0);
  }
}

TEST_CASE("the fog's far plane ends the PVS, but not the sun or the sky") {
  Workshop shop;
  const auto mapOf = [&](const std::vector<const char*>& planes) {
    MapText map;
    std::vector<Solid> walls = roomAround({-64, -64, 0}, {4096, 64, 64});
    walls[1].material = "tools/toolsskybox";
    map.add(walls);
    map.addEntity("light_environment", {0, 0, 32}, {{"_light", "255 255 255 200"}, {"angles", "0 180 0"}});
    for (const char* plane : planes) map.addEntity("env_fog_controller", {0, 0, 32}, {{"farz", plane}});
    return map;
  };
  const World world = shop.build(mapOf({"500", "1000"}));
  CHECK(sees(world, {0, 0, 8}, {990, 0, 8}));
  CHECK_FALSE(sees(world, {0, 0, 8}, {4000, 0, 8}));
  CHECK(leafAt(world, {0, 0, 8}).flags == (World::Leaf::kRadialVis | World::Leaf::kSees3dSky));
  const Lighting& lighting = world.lighting(DynamicRange::Low);
  CHECK(lighting.luxels[lighting.faces[facesAt(world, {-64, 0, 8}, Vec3::UnitX()).at(0)].firstLuxel - 1].decode()[0] >
        100);
  shop.options.redo.entities = true;
  CHECK(hasDiagnostic(shop.attempt(mapOf({"2000"})), "needs-vis"));
  shop.options.redo.vis = true;
  CHECK(sees(shop.build(mapOf({"500", "-1"})), {0, 0, 8}, {4000, 0, 8}));
}

TEST_CASE("an overlay lies on exactly the sides that it names") {
  Workshop shop;
  MapText map = plainRoom();
  map.add(Solid::box({-64, -64, 0}, {0, 64, 16}));
  const int side = map.lastSideId();
  map.add(Solid::box({0, -64, 0}, {64, 64, 16}));
  map.addEntity("info_overlay", {0, 0, 16}, overlayKeys(side));
  map.addEntity("info_overlay", {0, 0, 16},
                overlayKeys(side, {{"targetname", "sign"}, {"RenderOrder", "2"}, {"fademaxdist", "30"}}));
  map.addEntity("info_no_dynamic_shadow", {0, 0, 32}, {{"sides", std::to_string(map.lastSideId())}});
  map.addRawToWorld(fmt::format(
      R"(overlaytransition {{ overlaydata {{ "material" "glass" "BasisOrigin" "[1 2 3]" "sides" "{}"
          "BasisU" "[1 0 0]" "BasisV" "[0 1 0]" "BasisNormal" "[0 0 1]" }} }})",
      side));
  const World world = shop.build(map);

  REQUIRE(world.overlays.size() == 2);
  const Overlay& overlay = world.overlays[1];
  REQUIRE(overlay.faces.size() == 1);
  CHECK(world.faces[overlay.faces[0]].area == 64 * 128);
  CHECK(overlay.renderOrder == 2);
  CHECK(overlay.corners == std::array{Vec3f(-8, -4, 0), Vec3f(-8, 4, 1), Vec3f(8, 4, 0), Vec3f(8, -4, 1)});
  CHECK(world.textures[world.texinfos[overlay.texinfo].texture].name == "glass");
  CHECK(world.overlayFades[1][1] == 900);
  CHECK(findEntity(world, "info_overlay_accessor")->value("OverlayID") == "1");
  CHECK(world.entities.size() == 3);
  REQUIRE(world.waterOverlays.size() == 1);
  CHECK(world.waterOverlays[0].origin == Vec3f(1, 2, 3));
  CHECK(world.waterOverlays[0].faces == overlay.faces);
  CHECK(std::ranges::count(world.faces, true, &World::Face::noDynamicShadows) == 1);
  CHECK(world.faces[facesAt(world, {8, 0, 16}, Vec3::UnitZ()).at(0)].noDynamicShadows);

  shop.options.redo.entities = true;
  CHECK(shop.attempt(map).outcome == Outcome::Built);
  CHECK(hasDiagnostic(shop.attempt(replaced(map.str(), "\"8 4 0\"", "\"9 4 0\"")), "needs-full-build"));
}

TEST_CASE("an overlay on a side with too many faces keeps those that it touches") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  MapText map = plainRoom();
  map.add(Solid::box({-256, -256, 0}, {256, 256, 16}));
  map.addEntity("info_overlay", {0, 0, 16}, overlayKeys(map.lastSideId()));
  map.addEntity("info_target", {0, 0, 200});
  const World world = shop.build(replaced(map.str(), "\"lightmapscale\" \"16\"", "\"lightmapscale\" \"1\""));
  CHECK(world.overlays.at(0).faces.size() == 4);
}

TEST_CASE("shiny sides reflect the cubemap that names them, or else the nearest in front") {
  Workshop shop;
  shop.addMaterial("shiny", 0.5, "$envmap ENV_CUBEMAP LightmappedGeneric_DX8 { $envmap env_cubemap }");
  shop.addMaterial("pool", 0, "%compilewater 1 $bottommaterial shiny");
  shop.write("materials/blend.vmt",
             "WorldVertexTransition { $basetexture a $basetexture2 b $envmap env_cubemap Proxies { Sine { } } }");
  MapText map = plainRoom();
  map.add(Solid::box({100, -64, 0}, {116, 64, 128}, "shiny"));
  map.addEntity("env_cubemap", {-200.9, 0, 64}, {{"cubemapsize", "6"}});
  map.addEntity("env_cubemap", {130, 0, 64});
  map.addEntity("env_cubemap", {0, 250, 8}, {{"sides", std::to_string(map.lastSideId())}});
  map.add(
      {Solid::box({-256, -256, 0}, {-200, -200, 16}, "blend"), Solid::box({200, -256, 0}, {256, -200, 16}, "pool")});
  const World world = shop.build(map);

  CHECK(world.cubemaps.at(0) == Cubemap{{-200, 0, 64}, 6});
  CHECK(materialAt(world, {116, 0, 64}, Vec3::UnitX()) == "maps/level/shiny_130_0_64");
  CHECK(materialAt(world, {100, 0, 64}, -Vec3::UnitX()) == "maps/level/shiny_0_250_8");
  CHECK(materialAt(world, {108, 0, 128}, Vec3::UnitZ()) == "maps/level/shiny_0_250_8");
  const std::string blend = materialAt(world, {-220, -220, 16}, Vec3::UnitZ());
  CHECK(blend == "maps/level/maps/level/blend_wvt_patch_-200_0_64");
  CHECK(originalMaterialName(blend) == "blend");
  CHECK(originalMaterialName("Maps/level/floor_2") == "maps/level/floor_2");

  const std::map<std::string, std::string> files = readPakfile(world.pakfile);
  for (const Texture& texture : world.textures)
    CHECK(files.contains("materials/" + texture.name + ".vmt") == texture.name.starts_with("maps/"));
  CHECK(files.contains("materials/maps/level/c-200_0_64.hdr.vtf"));
  const auto textOf = [&](const char* name) {
    std::string text = files.at(fmt::format("materials/maps/level/{}.vmt", name));
    std::erase_if(text, [](char c) { return c <= ' ' || c == '"'; });
    return text;
  };
  CHECK(textOf("shiny_130_0_64") ==
        "patch{includematerials/shiny.vmtreplace{$envmapmaps/level/c130_0_64LightmappedGeneric_DX8{$envmapmaps/level/"
        "c130_0_64}}}");
  CHECK(textOf("pool_130_0_64") == "patch{includematerials/pool.vmtreplace{$bottommaterialmaps/level/shiny_130_0_64}}");
  CHECK(textOf("blend_wvt_patch") == "LightmappedGeneric{$basetexturea$envmapenv_cubemapProxies{Sine{}}}");

  shop.options.redo.entities = true;
  CHECK(shop.attempt(map).outcome == Outcome::Built);
  CHECK(hasDiagnostic(shop.attempt(replaced(map.str(), "130 0 64", "140 0 64")), "needs-full-build"));
}

TEST_CASE("a func_ladder becomes what its game climbs") {
  Workshop shop;
  MapText map = plainRoom();
  Solid ladder = Solid::box({250, 0, 0}, {256, 32, 128}, "tools/toolsnodraw");
  ladder.sideMaterials = {"tools/climb"};
  map.addBrushEntity("func_ladder", {ladder});
  const World joined = shop.build(map);
  CHECK(hasAny(contentsAt(joined, joined.treeOf(joined.models[0]), {253, 16, 64}), Contents::Ladder));
  CHECK(findEntity(joined, "info_ladder")->value("maxs.z") == "128.00");

  shop.options.target = findTarget("l4d2");
  const World world = shop.build(map);
  const Entity& entity = *findEntity(world, "func_simpleladder");
  CHECK(entity.value("normal.x") == "-1.000000");
  CHECK(entity.value("team") == "2");
  CHECK(entity.brushModel() == 1);
}

}  // namespace mapc::test
