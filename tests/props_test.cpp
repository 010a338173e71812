#include <fmt/format.h>

#include <set>

#include "assets/detail_file.h"
#include "assets/model_physics.h"
#include "catch.h"
#include "lumps/pakfile.h"
#include "lumps/prop_lumps.h"
#include "prop_shop.h"
#include "support/bytes.h"
#include "support/files.h"
#include "support/text.h"

namespace mapc::test {
namespace {

Keys turned(Random& random) {
  return {{"solid", "6"}, {"angles", fmt::format("{} {} {}", random.below(360), random.below(360), random.below(360))}};
}

double volumeOf(const ModelConvex& convex) {
  double volume = 0;
  for (const auto& [a, b, c] : convex.triangles)
    volume += convex.points[a].dot(convex.points[b].cross(convex.points[c])) / 6;
  return volume;
}

/// What a list of props draws and stops, in the world.
struct Scenery {
  Scenery(const std::vector<StaticProp>& props, const Files& files) {
    for (const StaticProp& prop : props) {
      const auto file = [&](const char* extension) -> const std::string& {
        return files.at(modelFileName(prop.model, extension));
      };
      const ModelHeader header = parseModelHeader(file(".mdl"));
      const ModelMesh mesh = parseModelMesh(header, file(".vvd"), file(".dx90.vtx"));
      CHECK(countOf(mesh.vertices) <= kMostModelVertices);
      const Eigen::Affine3d toWorld = prop.transform();
      for (const ModelMesh::StripGroup& group : mesh.groups) {
        for (const std::array<int, 3>& corners : group.triangles) {
          Eigen::Matrix<double, 3, 4>& triangle = triangles[header.textureOf(group.material, prop.skin)].emplace_back();
          for (int i = 0; i < 3; ++i)
            triangle.col(i) = toWorld * mesh.vertices[group.vertices[corners[i]]].position.cast<double>();
          triangle.col(3) =
              rotationOf(prop.angles.cast<double>()) * mesh.vertices[group.vertices[corners[0]]].normal.cast<double>();
        }
      }
      if (prop.solidity != StaticProp::Solidity::Physics) continue;
      const auto solids = parseModelSolids(file(".phy"));
      for (const ModelConvex& convex : solids.at(0)) {
        const double size = volumeOf(convex) * toWorld.linear().determinant();
        volume += size;
        moment += size * (toWorld * centre(convex.points));
      }
    }
  }

  std::map<std::string, std::vector<Eigen::Matrix<double, 3, 4>>> triangles;  ///< Three corners and a normal.
  double volume = 0;
  Vec3 moment = Vec3::Zero();
};

}  // namespace

TEST_CASE("a model reads back in both layouts of strips, and through its fix-ups") {
  for (const bool isLong : {false, true}) {
    StaticModel model = boxModel("crate");
    model.meshes.push_back(boxModel("", "black", 2).meshes.front());
    // The version must not decide the layout.
    model.make.version = isLong ? 48 : 49;
    model.make.hasLongStrips = isLong;
    model.make.textureFolders = {"Models\\Props", ""};
    Files files = writeStaticModel(model);
    const ModelHeader header = parseModelHeader(files["models/crate.mdl"]);
    CHECK(header.textureFolders == std::vector<std::string>{"models/props/", ""});
    CHECK(header.hull.isApprox(kCrate));

    // The first ten vertices move to the end of the file's list.
    std::string& vvd = files["models/crate.vvd"];
    std::rotate(vvd.begin() + 64, vvd.begin() + 544, vvd.begin() + 64 + int64_t{108} * 48);
    overwrite<std::array<int32_t, 2>>(vvd, 48, {2, countOf(vvd)});
    append<std::array<int32_t, 6>>(vvd, {0, 98, 10, 0, 0, 98});
    const ModelMesh mesh = parseModelMesh(header, vvd, files["models/crate.dx90.vtx"]);
    CHECK(mesh.hasLongStrips == isLong);
    REQUIRE(mesh.groups.size() == 2);
    for (size_t i = 0; i < 2; ++i) {
      CHECK(header.textureOf(mesh.groups[i].material, 5) == model.meshes[i].texture);
      CHECK(mesh.groups[i].triangles == model.meshes[i].triangles);
      CHECK(std::ranges::equal(mesh.groups[i].vertices, model.meshes[i].vertices, [&](int read, const auto& written) {
        return mesh.vertices[read].position == written.position;
      }));
    }
    std::string& phy = files["models/crate.phy"];
    const ModelConvex convex = parseModelSolids(phy).at(0).at(0);
    CHECK(boundsOf(convex.points).isApprox(kCrate, 1e-5));
    CHECK(std::abs(volumeOf(convex) - kCrate.volume()) < 1);
    phy.insert(phy.size() - 1, R"(break { "model" "Gibs\Plank" } break { "ragdoll" "models/a.mdl" })");
    CHECK(gibModelsOf(phy) == std::vector<std::string>{"models/gibs/plank.mdl", "models/a.mdl"});
  }
}

TEST_CASE("a damaged model is refused, or read within its bounds") {
  const Files whole = writeStaticModel(boxModel("crate"));
  Random random(4);
  int refused = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    Files files = whole;
    std::string& bytes = std::next(files.begin(), trial % 4)->second;
    const std::array values{-1, 0, 28, 3000, -random.below(900), random.below(900), INT32_MAX, INT32_MIN};
    overwrite<int32_t>(bytes, random.below(countOf(bytes) - 4) & (trial % 4 == 0 ? ~0 : ~3), values[random.below(8)]);
    if (trial % 7 == 0) bytes.resize(random.below(countOf(bytes)));
    try {
      const ModelHeader header = parseModelHeader(files["models/crate.mdl"]);
      const ModelMesh mesh = parseModelMesh(header, files["models/crate.vvd"], files["models/crate.dx90.vtx"]);
      for (const ModelMesh::StripGroup& group : mesh.groups) {
        std::ignore = header.textures.at(header.skins.at(0).at(group.material));
        for (const auto& corners : group.triangles)
          std::ignore = mesh.vertices.at(group.vertices.at(std::ranges::max(corners)));
      }
      parseModelSolids(files["models/crate.phy"]);
    } catch (const MapError&) {
      ++refused;
    }
  }
  CHECK(refused > 600);
}

TEST_CASE("static props have each version's size, and read back") {
  StaticProp prop{"models/a.mdl", {1, 2, 3}, {4, 5, 6}, {7, 9},   StaticProp::Solidity::Box,
                  0x153,          2,         {10, 20},  {8, 8, 8}};
  for (const auto& [bsp, version, size] : std::vector<std::array<int, 3>>{{20, 4, 56},
                                                                          {20, 5, 60},
                                                                          {20, 6, 64},
                                                                          {20, 7, 68},
                                                                          {20, 10, 72},
                                                                          {20, 8, 68},
                                                                          {21, 9, 72},
                                                                          {21, 10, 76},
                                                                          {21, 11, 80}}) {
    World world;
    world.version = bsp;
    writeStaticProps(world, std::array{prop, prop}, version);
    CHECK(countOf(world.gameLumps.at(0).bytes) == 12 + 128 + 8 + 2 * size);
    CHECK(readStaticProps(world) == std::vector{prop, prop});
    world.gameLumps[0].bytes.pop_back();
    CHECK_THROWS_AS(readStaticProps(world), MapError);
  }
}

TEST_CASE("a static prop's keys go where its game reads them") {
  PropShop shop;
  shop.excusedFaults = {"flagged as having a lightmap"};
  MapText map = plainRoom();
  map.addEntity("info_lighting", {1, 2, 3}, {{"targetname", "Lamp"}});
  map.addEntity("prop_static", {16, 32, 48},
                {{"model", "Models\\Crate.MDL"},
                 {"angles", "10 20 30"},
                 {"solid", "6"},
                 {"skin", "1."},
                 {"fademindist", "-1"},
                 {"fademaxdist", "900"},
                 {"fadescale", "0.5"},
                 {"lightingorigin", "lamp"},
                 {"disableshadows", "1"},
                 {"mindxlevel", "90"},
                 {"generatelightmaps", "1"},
                 {"lightmapresolutionx", "32"},
                 {"maxgpulevel", "2"},
                 {"rendercolor", "10 20 30"},
                 {"drawinfastreflection", "1"},
                 {"enablelightbounce", "1"},
                 {"uniformscale", "2"}});
  for (const std::string_view game : {"hl2", "tf2", "portal2", "csgo"}) {
    CAPTURE(game);
    shop.options.target = findTarget(game);
    const World world = shop.build(map);
    const StaticProp prop = readStaticProps(world).at(0);
    StaticProp expected{"models/crate.mdl",
                        {16, 32, 48},
                        {10, 20, 30},
                        prop.leaves,
                        StaticProp::Solidity::Physics,
                        game == "tf2"   ? 0x13U
                        : game == "hl2" ? 0x113U
                                        : 0x133U,
                        1,
                        {900, 900},
                        {1, 2, 3},
                        0.5F};
    if (world.version == 20) expected.directXLevels[0] = 90;
    if (game == "tf2") expected.lightmapSize[0] = 32;
    if (world.version == 21)
      std::tie(expected.systemLevels[3], expected.tint) = std::pair(2, std::array<uint8_t, 4>{10, 20, 30, 255});
    if (game == "csgo") std::tie(expected.extraFlags, expected.scale) = std::pair(4, 2);
    CHECK(prop == expected);
    CHECK(world.entities.size() == 2);
  }
}

TEST_CASE("a static prop is listed in the open leaves that its hull reaches") {
  PropShop shop;
  Random random(9);
  MapText map = plainRoom();
  map.add(randomPile(random, 12, {Vec3(-200, -200, 100), Vec3(200, 200, 200)}));
  for (int i = 0; i < 30; ++i)
    addProp(map, i % 3 == 0 ? "lost" : "crate", random.within({Vec3(-200, -200, 20), Vec3(200, 200, 90)}),
            turned(random));
  const World world = shop.build(map);
  const Tree tree = world.treeOf(world.models.front());
  const std::vector<StaticProp> props = readStaticProps(world);
  CHECK(props.size() > 25);
  for (const StaticProp& prop : props) {
    const Bounds hull = prop.model == "models/lost.mdl" ? grown(kCrate, 200) : kCrate;
    std::set<int> reached;
    for (int i = 0; i < 300; ++i) reached.insert(tree.leafAt(prop.transform() * random.within(hull)));
    std::erase_if(reached, [&](int leaf) { return tree.leaves[leaf].isSolid(); });
    CHECK(std::ranges::includes(prop.leaves, reached));
    CHECK(std::ranges::all_of(prop.leaves, [&](int leaf) {
      return !tree.leaves[leaf].isSolid() &&
             (prop.model == "models/lost.mdl" ||
              tree.leaves[leaf].bounds.intersects(grown(hull.transformed(prop.transform()), 1)));
    }));
  }
}

TEST_CASE("a prop with a model that cannot be used is named and left out") {
  PropShop shop;
  StaticModel moving = boxModel("moving");
  moving.make.flags = 0;
  shop.install(moving);
  const std::string crate = shop.files["models/crate.mdl"];
  shop.write("models/cut.mdl", crate.substr(0, 500));
  for (const auto& [name, allowed] : {std::pair("barrel", 0), std::pair("pigeon", 1)}) {
    std::string mdl = crate + fmt::format(R"(mdlkeyvalue {{ prop_data {{ "allowstatic" "{}" }} }})", allowed);
    overwrite<std::array<int32_t, 2>>(mdl, 312, {countOf(crate), countOf(mdl) - countOf(crate)});
    shop.write(fmt::format("models/{}.mdl", name), mdl);
  }
  MapText map = plainRoom();
  std::map<std::string, int> ids;
  for (const char* name : {"moving", "cut", "barrel", "pigeon", "lost", "gone"})
    ids[name] = addProp(map, name, {0, 0, 50});
  map.add(Solid::box({100, 100, 0}, {256, 256, 100}));
  const int buried = addProp(map, "crate", {180, 180, 50});
  const BuildReport report = shop.attempt(map);
  REQUIRE(report.outcome == Outcome::Built);
  CHECK(diagnosticOf(report, "bad-prop").source.editorId == ids["moving"]);
  CHECK(diagnosticOf(report, "bad-asset").source.editorId == ids["cut"]);
  CHECK(diagnosticOf(report, "prop-outside").source.editorId == buried);
  CHECK(diagnosticOf(report, "missing-models").message.ends_with("(2): models/gone.mdl, models/lost.mdl"));
  std::vector<std::string> kept;
  for (const StaticProp& prop : readStaticProps(shop.world())) kept.push_back(prop.model);
  CHECK(kept == std::vector<std::string>{"models/pigeon.mdl", "models/lost.mdl", "models/gone.mdl"});
}

TEST_CASE("updating entities places static props afresh, and their baked light follows them") {
  PropShop shop;
  shop.excusedFaults = {".vhv", "default cubemap"};
  const auto withProps = [&](const std::vector<double>& places) {
    MapText map = meadow(shop, fmt::format("density 500 all {{ {} }} }}", kTuft));
    map.add(Solid::box({-50, 100, 0}, {50, 150, 256}));
    for (const double x : places) addProp(map, "crate", {x, 0, 10});
    return map;
  };
  World world = shop.build(withProps({-100, 0, 100}));
  world.pakfile = writePakfile({{"sp_0.vhv", "a"}, {"sp_1.vhv", "b"}, {"sp_hdr_2.vhv", "c"}, {"sp_notes.txt", "d"}});
  shop.write("level.bsp", writeBsp(world));
  shop.options.stopAfter = Stage::Write;
  shop.options.redo.entities = true;
  CHECK_FALSE(hasDiagnostic(shop.attempt(withProps({-100, 0, 100})), "stale-prop-light"));
  CHECK(shop.read("level.bsp") == writeBsp(world));

  CHECK(hasDiagnostic(shop.attempt(withProps({100, 5, -100})), "stale-prop-light"));
  const World updated = shop.world();
  CHECK(readStaticProps(updated).at(1).origin.x() == 5);
  CHECK(readPakfile(updated.pakfile) == Files{{"sp_2.vhv", "a"}, {"sp_hdr_0.vhv", "c"}, {"sp_notes.txt", "d"}});
  CHECK(updated.gameLumps.at(1) == world.gameLumps.at(1));

  // Without their model, props that have not moved keep their leaves.
  std::filesystem::remove(shop.path("models/crate.mdl"));
  CHECK(shop.build(withProps({100, 5, -100})).gameLumps == updated.gameLumps);
}

TEST_CASE("combined props draw the same triangles and fill the same space") {
  PropShop shop;
  shop.options.target = findTarget("csgo");
  shop.install(boxModel("twin"));
  shop.install(boxModel("dark", "black"));
  shop.install(boxModel("pane", "glass"));
  Random random(3);
  MapText map = plainRoom();
  map.add(Solid::box({-4, -256, 0}, {4, 256, 256}));
  for (int i = 0; i < 48; ++i) {
    Keys keys = turned(random);
    keys.emplace_back("uniformscale", i % 5 == 0 ? "0.5" : "1");
    keys.emplace_back("preventpropcombine", i == 0 ? "1" : "0");
    if (i >= 40) keys[0].second = "0";
    const Vec3 place = random.within({Vec3(80, -100, 80), Vec3(180, 100, 180)});
    addProp(map, std::array{"crate", "twin", "dark", "pane"}[i % 4],
            {i < 20 ? -place.x() : place.x(), place.y(), place.z()}, keys);
  }
  const Scenery apart(readStaticProps(shop.build(map)), shop.files);
  shop.options.combineProps = true;
  const World world = shop.build(map);
  const std::vector<StaticProp> props = readStaticProps(world);
  // Two materials: solid on each side of the wall, and not solid on one. Panes and the one that opted out stay.
  CHECK(props.size() == 6 + 12 + 1);
  Files files = readPakfile(world.pakfile);
  files.insert(shop.files.begin(), shop.files.end());
  const Scenery merged(props, files);
  for (const auto& [texture, triangles] : apart.triangles) {
    CHECK(std::ranges::is_permutation(triangles, merged.triangles.at(texture),
                                      [](const auto& a, const auto& b) { return (a - b).norm() < 1e-3; }));
  }
  CHECK(std::abs(merged.volume / apart.volume - 1) < 1e-5);
  CHECK(merged.moment.isApprox(apart.moment, 1e-5));

  shop.options.stopAfter = Stage::Write;
  shop.options.redo.entities = true;
  CHECK(shop.build(map).pakfile == world.pakfile);
  shop.options.combineProps = false;
  CHECK(shop.build(map).pakfile == world.pakfile);
}

TEST_CASE("a cluster stops at the most vertices that a model holds") {
  PropShop shop;
  shop.options.combineProps = true;
  shop.install(boxModel("dense", "grey", 300));
  MapText map = plainRoom();
  for (int i = 0; i < 6; ++i) addProp(map, "dense", {10.0 * i, 0, 50});
  const World world = shop.build(map);
  CHECK(readStaticProps(world).size() == 2);
  CHECK(Scenery(readStaticProps(world), readPakfile(world.pakfile)).triangles.at("grey").size() ==
        size_t{6} * 12 * 300);
}

// Hidden unless asked for by its tag: it needs files that are not part of the project.
TEST_CASE("real models and detail files agree with what they say of themselves", "[.corpus]") {
  const char* folder = std::getenv("MAPC_CORPUS");  // NOLINT(concurrency-mt-unsafe)
  REQUIRE(folder != nullptr);
  std::map<std::string, int> counts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string path = entry.path().string();
    CAPTURE(path);
    if (path.ends_with(".vbsp")) {
      const DetailFile file(readFile(path), path);
      for (const std::string_view type : file.typeNames()) {
        for (const DetailType::Group& group : file.find(type).value_or(DetailType()).groups)
          counts["kinds"] += countOf(group.kinds);
        ++counts["types"];
      }
    }
    if (!path.ends_with(".mdl") || readFile(path, 4, 1) < std::string(1, 44) || readFile(path, 0, 4) != "IDST")
      continue;
    SearchPaths content;
    content.addFolder(entry.path().parent_path());
    const std::string name = lowerCase(entry.path().filename().string());
    const ModelHeader header = parseModelHeader(readFile(path));
    const ModelMesh mesh = loadModelMesh(name, header, content);
    CHECK_FALSE(header.isPhysicsOnly());
    // A wrong fix-up or index joins vertices whose normals have nothing to do with their triangle.
    std::map<int, std::array<double, 2>> areas;
    for (const ModelMesh::StripGroup& group : mesh.groups) {
      for (const auto& [a, b, c] : group.triangles) {
        const auto vertex = [&](int corner) { return mesh.vertices[group.vertices[corner]]; };
        const Vec3f cross = (vertex(c).position - vertex(a).position).cross(vertex(b).position - vertex(a).position);
        areas[group.lod][cross.dot(vertex(a).normal + vertex(b).normal + vertex(c).normal) > 0 ? 1 : 0] += cross.norm();
      }
    }
    CHECK(countOf(areas) == mesh.lodCount);
    for (const auto& [lod, area] : areas) CHECK(area[0] < 0.05 * area[1]);
    CHECK(std::ranges::all_of(mesh.vertices, [&](const auto& vertex) {
      return header.bounds.contains(vertex.position.template cast<double>());
    }));
    ++counts["models"];
    if (const std::optional<std::string> phy = content.read(modelFileName(name, ".phy"))) {
      double volume = 0;
      const auto solids = parseModelSolids(*phy);
      for (const ModelConvex& convex : solids.at(0)) volume += volumeOf(convex);
      const KeyValue keys = parseKeyValues(modelPhysicsText(*phy), path, KeyValueSyntax::Strict);
      CHECK(std::abs(volume / parseNumber(keys.children.at(0).text("volume")).value_or(0) - 1) < 1e-3);
      ++counts["solids"];
    }
  }
  for (const char* what : {"models", "solids", "types", "kinds"}) {
    fmt::print("{} {}\n", counts[what], what);
    CHECK(counts[what] > 0);
  }
}

}  // namespace mapc::test
