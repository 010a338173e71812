#include <fmt/format.h>

#include "catch.h"
#include "command.h"
#include "lumps/bsp.h"

namespace mapc::test {
namespace {

namespace fs = std::filesystem;

/// A winding passage, so that not every leaf sees every other.
MapText passage(int brightness = 200, const std::string& ceiling = "grey") {
  MapText map = plainRoom();
  for (const double x : {-160, 0, 160})
    map.add(Solid::box({x, x == 0 ? -160. : -256., 0}, {x + 16, x == 0 ? 256. : 160., 240}));
  map.add(Solid::box({-256, -256, 240}, {256, 256, 256}, ceiling));
  map.addBrushEntity("func_detail", {Solid::box({200, 0, 0}, {220, 30, 90}), Solid::box({-90, 0, 0}, {-60, 30, 90})});
  for (const double x : {-200, 100})
    map.addEntity("light", {x, 0, 128},
                  {{"_light", fmt::format("255 255 255 {}", brightness)}, {"light", std::to_string(brightness)}});
  return map;
}

void useVmfForSource(Workshop& shop) {
  if (shop.options.target->family == Family::Source) shop.options.source = shop.path("level.vmf");
}

/// Runs a script in the workshop, in which $M is mapc.
bool succeeds(const Workshop& shop, const std::string& script) {
  shop.write("script.sh", fmt::format("cd '{}'\nM='{}'\n{}", shop.path("").string(), MAPC_EXECUTABLE, script));
  const std::string command =
      fmt::format("bash '{}' >'{}' 2>&1", shop.path("script.sh").string(), shop.path("output.txt").string());
  return exitStatusOf(command) == 0;
}

}  // namespace

TEST_CASE("a BSP with no source gets its visibility and light again") {
  const std::string target = GENERATE("hl2", "quake", "goldsrc");
  const bool hasRows = GENERATE(true, false);
  CAPTURE(target, hasRows);
  Workshop shop(target);
  useVmfForSource(shop);
  const World whole = shop.build(passage(200, target == "hl2" ? "tools/toolsskybox" : "sky"));
  World foreign = whole;
  foreign.brushPrints.clear();
  foreign.lightings = {};
  if (!hasRows) foreign.visibility = {};
  shop.write("other.bsp", writeBsp(foreign));

  REQUIRE(run(shop, fmt::format("build other.bsp --only-vis --only-light --game . --target {}", target)) == 0);
  CHECK((shop.read("output.txt").find("no visibility data to tell") != std::string::npos) ==
        (!hasRows && target != "hl2"));
  CHECK(faultsOf(shop.read("other.bsp")).empty());
  const World redone = readBsp(shop.read("other.bsp"), "");
  CHECK(redone.lighting(DynamicRange::Low).isBaked());
  const Tree tree = redone.treeOf(redone.models.front());
  const auto sees = [&](const Vec3& a, const Vec3& b) {
    return testBit(redone.visibility.pvs[tree.leaves[tree.leafAt(a)].cluster], tree.leaves[tree.leafAt(b)].cluster);
  };
  CHECK(sees({-200, 200, 99}, {-50, 200, 99}));
  CHECK(!sees({-200, -200, 99}, {240, -200, 99}));

  CHECK(run(shop, "build other.bsp") == 2);
  CHECK(run(shop, "build other.bsp --only-ents") == 2);
}

TEST_CASE("a BSP with no source keeps what was not redone") {
  MapText map = passage();
  map.addEntity("light", {-200, 99, 99},
                {{"_light", "255 0 0 200"}, {"_color", "1 0 0"}, {"targetname", "a"}, {"style", "10"}});
  Workshop source;
  source.build(map);
  const std::string before = source.read("level.bsp");
  REQUIRE(run(source, "build level.bsp --only-light") == 0);
  CHECK((source.read("level.bsp") == before));

  Workshop quake("quake");
  quake.build(map);
  REQUIRE(run(quake, "build level.bsp --only-vis -o other.bsp") == 0);
  CHECK((quake.read("other.lit") == quake.read("level.lit")));
}

TEST_CASE("any region of a map is sealed, and holds nothing from far beyond it") {
  Workshop shop(GENERATE("hl2", "quake", "goldsrc"));
  useVmfForSource(shop);
  shop.options.quality = Quality::Fast;
  Random random(3);
  for (int trial = 0; trial < 6; ++trial) {
    const Vec3 corner = random.within({Vec3(-400, -400, -64), Vec3(60, -64, 64)}).array().round();
    const Bounds& region =
        shop.options.region.emplace(corner, Vec3(corner.cwiseMax(Vec3(-100, 0, 0)) + Vec3(230, 150, 170)));
    const World world = shop.build(passage());
    CHECK(world.isSealed());
    // Source does not cut detail where it enters a wall.
    for (const World::Face& face : world.faces) CHECK(grown(region, 100).contains(boundsOf(world.windingOf(face))));
  }
}

TEST_CASE("the stages before portals leave a mesh") {
  Workshop shop;
  shop.options.stopAfter = GENERATE(Stage::Parse, Stage::Csg, Stage::Tree);
  REQUIRE(shop.attempt(passage()).outcome == Outcome::Built);
  const std::string mesh = shop.read("level.obj");
  CHECK(mesh.find("\nv ") != std::string::npos);
  CHECK(mesh.find("\nf ") != std::string::npos);
}

TEST_CASE("the option --install copies a map only when it was built") {
  Workshop shop;
  shop.write("game/maps/other.bsp", "");
  MapText map = passage();
  shop.write("level.vmf", map.str());
  REQUIRE(run(shop, "build level --install game") == 0);
  const std::string installed = shop.read("game/maps/level.bsp");
  CHECK(installed == shop.read("level.bsp"));
  map.addEntity("info_target", {900, 0, 0});
  shop.write("level.vmf", map.str());
  CHECK(run(shop, "build level --install game") == 3);
  CHECK(shop.read("game/maps/level.bsp") == installed);
}

TEST_CASE("the option --watch builds again when the map is saved") {
  Workshop shop;
  shop.write("level.vmf", passage().str());
  shop.write("next.vmf", passage(77).str());
  REQUIRE(succeeds(shop, R"sh(
    "$M" build level --watch >log & trap "kill $!" EXIT
    builds() { for _ in $(seq 1200); do [ "$(grep -c waiting log)" -ge "$1" ] && return; sleep 0.05; done; exit 1; }
    builds 1; mv next.vmf level.vmf; builds 2; echo 'grey 255 0 0 9' >level.rad; builds 3)sh"));
  const std::string watched = shop.read("level.bsp");
  REQUIRE(run(shop, "build level --clean") == 0);
  CHECK(watched == shop.read("level.bsp"));
}

TEST_CASE("a full disk or a kill leaves the old map or the new, whole") {
  Workshop shop;
  shop.build(passage(77));
  const std::string next = shop.read("level.bsp");
  shop.build(passage());
  const std::string old = shop.read("level.bsp");
  shop.write("level.vmf", passage(77).str());

  // A limit on the size of files fails a write as a full disk does, whether or not its signal is ignored.
  CHECK(!succeeds(shop, R"(trap '' XFSZ; ulimit -f 16; "$M" build level)"));
  CHECK(shop.read("output.txt").find("cannot write") != std::string::npos);
  for (const fs::directory_entry& entry : fs::directory_iterator(shop.path("")))
    CHECK(entry.path().extension() != ".tmp");
  CHECK(!succeeds(shop, R"(ulimit -c 0 -f 16; "$M" build level)"));
  CHECK(shop.read("level.bsp") == old);

  for (int delay = 1; delay < 100; delay *= 2) {
    succeeds(shop, fmt::format(R"(timeout -s KILL 0.{:03} "$M" build level)", delay));
    CHECK((shop.read("level.bsp") == old || shop.read("level.bsp") == next));
  }
  REQUIRE(run(shop, "build level") == 0);
  CHECK(shop.read("level.bsp") == next);
}

}  // namespace mapc::test
