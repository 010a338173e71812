// Maps of the kinds that other compilers are known to have got wrong, where no test of a feature has the case.

#include <fmt/ranges.h>

#include "assets/wad_writer.h"
#include "crate.h"
#include "front_end.h"
#include "lumps/bsp.h"
#include "lumps/pakfile.h"
#include "lumps/prop_light_files.h"
#include "lumps/prop_lumps.h"
#include "source_light.h"
#include "world/miptex.h"
#include "world/terrain_mesh.h"

namespace mapc::test {
namespace {

Solid hill(const Vec3& corner) {
  Solid solid = Solid::box(corner, corner + Vec3(64, 32, 16));
  solid.lastSideText = fmt::format(
      "dispinfo {{ power 2 startposition \"[{}]\" offsets {{ row1 \"0 0 0 3 0 9 0 0 0 0 0 0 0 0 0\" }} }}\n",
      fmt::join(placeOf(corner + Vec3(0, 0, 16)), " "));
  return solid;
}

void install(const Workshop& shop, const StaticModel& model) {
  for (const auto& [name, bytes] : writeStaticModel(model)) shop.write(name, bytes);
}

}  // namespace

TEST_CASE("pitfalls: a worldspawn with no brushes of its own still names the WADs") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  shop.options.stopAfter = Stage::Collision;
  MapText map;
  map.addBrushEntity("func_group", roomAround({-64, -64, 0}, {64, 64, 128}), {{"_tb_type", "_tb_layer"}});
  map.addEntity("info_player_start", {0, 0, 64});
  CHECK(!hasDiagnostic(shop.attempt(map), "missing-materials"));
  CHECK(shop.build(map).textures.at(0).mips == flatTexture("grey").mips);
}

TEST_CASE("pitfalls: a hull with no brush in it is written empty") {
  Workshop shop("quake");
  shop.options.allowLeaks = true;
  MapText map;
  map.addBrushEntity("func_detail_illusionary", {Solid::box({0, 0, 0}, {64, 64, 64})});
  map.addEntity("info_player_start", {0, 0, 128});
  const World world = shop.build(map);
  CHECK(world.faces.size() == 6);
  for (const int hull : {1, 2}) CHECK(!isSolidInHull(world, hull, {32, 32, 32}));
}

TEST_CASE("pitfalls: an entity's box holds its clip brushes in every game") {
  const std::string target = GENERATE("hl2", "goldsrc");
  Workshop shop = target == "hl2" ? Workshop() : Workshop(target);
  shop.options.stopAfter = Stage::Collision;
  MapText map = plainRoom();
  map.addBrushEntity("func_door", {Solid::box({0, 0, 0}, {8, 64, 64}),
                                   Solid::box({8, 0, 0}, {96, 64, 64}, target == "hl2" ? "tools/toolsclip" : "clip")});
  CHECK(shop.build(map).models.at(1).max.x() == 96);
}

TEST_CASE("pitfalls: a texture has the name in its WAD's directory, whatever its own header says") {
  Workshop shop("quake");
  shop.options.stopAfter = Stage::Collision;
  shop.write("textures.wad",
             writeWad(std::vector<WadLump>{{"GREY", writeMiptex(flatTexture("*lava1"), false)}}, Family::Quake));
  const World world = shop.build(plainRoom());
  CHECK(world.textures.at(0).name == "grey");
  CHECK(world.textures.at(0).mips == flatTexture("grey").mips);
}

TEST_CASE("pitfalls: new entities leave the BSPX lumps of other tools in place") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  MapText map = litRoom();
  World world = shop.build(map);
  world.namedLumps["FACENORMALS"] = "kept";
  shop.write("level.bsp", writeBsp(world));
  shop.options.redo.entities = true;
  map.addEntity("info_null", {0, 0, 64});
  world = shop.build(map);
  CHECK(findEntity(world, "info_null") != nullptr);
  CHECK(world.namedLumps["FACENORMALS"] == "kept");
}

TEST_CASE("pitfalls: a side's syntax does not depend on mapversion") {
  Workshop shop("goldsrc");
  shop.options.stopAfter = Stage::Collision;
  const std::string text = replaced(plainRoom().mapStr(), "[ 1 0 0 0 ]", "[ 1 0 0 5 ]");
  const std::vector<Texinfo> expected = shop.build(text).texinfos;
  for (const char* version : {"", "\"mapversion\" \"100\"\n"})
    CHECK(shop.build(replaced(text, "\"mapversion\" \"220\"\n", version)).texinfos == expected);
}

TEST_CASE("pitfalls: a flag that newer tools have dropped is still taken") {
  const Workshop shop("goldsrc");
  shop.write("level.map", litRoom().mapStr());
  for (const char* step : {"hlcsg -wadautodetect level", "hlbsp level"}) {
    const Seen seen = runMapc(shop, step);
    CHECK(seen.status == 0);
    CHECK(!seen.says("warning"));
  }
  CHECK(!readBsp(shop.read("level.bsp"), "level.bsp").faces.empty());
}

TEST_CASE("pitfalls: a displacement in a func_detail is built, and one too many is an error") {
  Workshop shop;
  shop.options.stopAfter = Stage::Collision;
  MapText map = plainRoom();
  map.addBrushEntity("func_detail", {hill({0, 0, 0}), hill({-128, 0, 0})});
  CHECK(shop.build(map).displacements.size() == 2);

  const std::string before = shop.read("level.bsp");
  Target small = *findTarget("hl2");
  small.limits.displacements = 1;
  shop.options.target = &small;
  CHECK(diagnosticOf(shop.attempt(map), "limit").message.find("2 displacements") != std::string::npos);
  CHECK((shop.read("level.bsp") == before));
}

TEST_CASE("pitfalls: no stored plane of a nearly axial brush cuts into it") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  Random random(25);
  for (const double degrees : {0.001, 0.01, 0.05, 0.2, 1.0}) {
    CAPTURE(degrees);
    const Eigen::Isometry3d turn(Eigen::AngleAxisd(radians(degrees), random.direction()));
    const Solid beam = Solid::box({-240, -8, 100}, {240, 8, 116}).moved(turn);
    MapText map = plainRoom();
    map.addBrushEntity("func_brush", {beam});
    const World world = shop.build(map);
    for (const World::BrushSide& side : world.brushes.back().sides.of(world.brushSides))
      CHECK(Polytope(beam.planes).distancesTo(world.plane(side.plane)).second == Approx(0).margin(0.03));
  }
}

TEST_CASE("pitfalls: an instance is placed wherever it stands in the file, and with no FGD") {
  Workshop shop;
  shop.options.stopAfter = Stage::Collision;
  shop.write("gameinfo.txt", "GameInfo { GameData lost.fgd FileSystem { SearchPaths { game |gameinfo_path|. } } }");
  MapText part;
  part.add(Solid::box({0, 0, 0}, {16, 32, 8}));
  part.addEntity("some_mod_thing", {16, 0, 32}, {{"angles", "0 10 0"}});
  shop.write("part.vmf", part.str());
  const std::string instance =
      "entity { id 90 classname func_instance file part origin \"100 0 0\" angles \"0 90 0\" }\n";
  const std::string room = plainRoom().str();
  CHECK(diagnosticOf(shop.attempt(room + instance), "no-fgd").severity == Severity::Warning);
  const std::string last = shop.read("level.bsp");
  const World world = shop.build(instance + room);
  CHECK((shop.read("level.bsp") == last));
  CHECK(findEntity(world, "some_mod_thing")->value("origin") == "100 16 32");
  CHECK(findEntity(world, "some_mod_thing")->value("angles") == "0 100 0");
}

TEST_CASE("pitfalls: terrain, cubemaps and occluders turn with their instance") {
  Workshop shop;
  shop.options.stopAfter = Stage::Collision;
  MapText part;
  part.add(hill({0, 0, 0}));
  part.addEntity("env_cubemap", {16, 0, 64});
  part.addBrushEntity("func_occluder", {Solid::box({0, 40, 0}, {64, 48, 96}, "tools/toolsoccluder")});
  shop.write("part.vmf", part.str());
  const auto builtAt = [&](const Vec3& origin, const char* angles) {
    MapText map = plainRoom();
    map.addEntity("func_instance", origin, {{"file", "part"}, {"angles", angles}});
    return shop.build(map);
  };
  const World still = builtAt(Vec3::Zero(), "0 0 0");
  const World turned = builtAt({100, 0, 8}, "0 90 0");
  const TerrainMesh before(still, still.displacements.at(0));
  const TerrainMesh after(turned, turned.displacements.at(0));
  for (size_t i = 0; i < before.points.size(); ++i) {
    const Vec3& point = before.points[i];
    CHECK((after.points.at(i) - Vec3(100 - point.y(), point.x(), point.z() + 8)).norm() < 1e-3);
  }
  CHECK(turned.cubemaps.at(0).origin == std::array{100, 16, 72});
  CHECK(turned.occluders.at(0).min == Vec3f(52, 0, 8));
  CHECK(turned.occluders.at(0).max == Vec3f(60, 64, 104));
}

TEST_CASE("pitfalls: each game gets its own version of static props, and is told which") {
  Workshop shop;
  shop.options.stopAfter = Stage::Collision;
  install(shop, boxModel("crate"));
  MapText map = plainRoom();
  addProp(map, "crate", {0, 0, 32});
  for (const auto& [target, version] : {std::pair("hl2", 6), {"tf2", 10}, {"portal2", 9}, {"csgo", 11}}) {
    CAPTURE(target);
    shop.options.target = findTarget(target);
    CHECK(diagnosticOf(shop.attempt(map), "target").message.find(fmt::format("props {}", version)) !=
          std::string::npos);
    CHECK(shop.build(map).gameLumps.at(0).version == version);
  }
}

TEST_CASE("pitfalls: a model of another version, or with a material that it lacks, is named and the rest is lit") {
  Workshop shop;
  shop.options.light.propVertices = shop.options.light.propPolygons = true;
  install(shop, boxModel("crate"));
  install(shop, boxModel("odd"));
  const std::string sound = shop.read("models/odd.mdl");
  const auto numberAt = [&](int at) { return ByteReader(sound, at).read<int32_t>(); };
  const int part = numberAt(236);
  const int submodel = part + numberAt(part + 12);
  MapText map = openField();
  addProp(map, "crate", {0, 0, 32});
  const int id = addProp(map, "odd", {128, 0, 32});
  for (const int field : {4, submodel + numberAt(submodel + 76)}) {
    std::string mdl = sound;
    overwrite<int32_t>(mdl, field, 99);
    shop.write("models/odd.mdl", mdl);
    const Diagnostic warning = diagnosticOf(shop.attempt(map), "bad-asset");
    CHECK(warning.source.editorId == id);
    CHECK(warning.message.find("models/odd.mdl") != std::string::npos);
    CHECK(readPakfile(shop.build(map).pakfile).contains(vertexLightName(0, DynamicRange::Low)));
  }
}

TEST_CASE("pitfalls: a large prop takes a light that cannot reach its origin") {
  Workshop shop;
  shop.options.target = findTarget("csgo");
  shop.options.ranges = {DynamicRange::Low};
  shop.options.light.propVertices = true;
  install(shop, boxModel("crate"));
  // Its far end is through a wall, in a room that the first cannot see.
  MapText map = plainRoom("black");
  map.add(Solid::box({120, -256, 0}, {136, 256, 256}, "black"));
  addProp(map, "crate", {0, 0, 32}, {{"uniformscale", "5"}});
  map.addEntity("light", {240, 120, 112}, lamp());
  const std::string vhv = readPakfile(shop.build(map).pakfile).at(vertexLightName(0, DynamicRange::Low));
  const std::vector vertices = boxModel("").meshes.front().vertices;
  int lit = 0;
  for (size_t i = 0; i < vertices.size(); ++i) {
    if (vhv.at(512 + 4 * i + 2) == 0) continue;
    CHECK(vertices[i].position.x() == kCrate.max().x());
    ++lit;
  }
  CHECK(lit > 0);
}

TEST_CASE("pitfalls: rays that meet an edge exactly do not slip between its faces") {
  const Workshop shop;
  // The floor's luxels on the diagonal look at the lamp through the very corner of the pillar.
  MapText map = plainRoom("black");
  map.addBrushEntity("func_detail", {Solid::box({-32, -32, 0}, {32, 32, 256}, "black")});
  map.addEntity("light", {128, 128, 129}, lamp());
  const World world = shop.build(map);
  CHECK(floorLight(world, 64, 64) > 0);
  for (int along = -48; along > -256; along -= 16) CHECK(floorLight(world, along, along) == 0);
}

TEST_CASE("pitfalls: an edge is used at most once each way, within one model, as software renderers need") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  shop.options.stopAfter = Stage::Collision;
  shop.addTextures({"*water", "!water"});
  MapText map = plainRoom();
  // Four faces meet where two cubes touch along an edge, and a liquid's are drawn from both sides.
  map.add({Solid::box({0, 0, 0}, {64, 64, 64}), Solid::box({64, 64, 0}, {128, 128, 64})});
  map.add(Solid::box({-128, 0, 0}, {0, 64, 64}, shop.options.target->family == Family::Quake ? "*water" : "!water"));
  map.addBrushEntity("func_wall", {Solid::box({0, 0, 64}, {64, 64, 128})});
  const World world = shop.build(map);
  std::map<int, const World::Model*> users;
  for (const World::Model& model : world.models) {
    for (const World::Face& face : model.faces.of(world.faces)) {
      CHECK(face.edges.count >= 3);
      for (const int edge : face.edges.of(world.surfaceEdges)) {
        CHECK(users.emplace(edge, &model).second);
        CHECK((!users.contains(-edge) || users[-edge] == &model));
      }
    }
  }
}

}  // namespace mapc::test
