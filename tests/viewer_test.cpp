// The pages themselves are driven by the scripts in browser/.
#include <nlohmann/json.hpp>

#include "catch.h"
#include "command.h"
#include "pipeline/face_origins.h"
#include "pipeline/parse_stage.h"
#include "showroom.h"

namespace mapc::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

Json sampleAt(const World& world, const Vec3& point, int switchedOn = kNoStyle) {
  return {{"point", placeOf(point)}, {"light", placeOf(lightOnFloor(world, point, switchedOn).cast<double>())}};
}

}  // namespace

TEST_CASE("viewer: the page shows a map of each family, and where it leaks") {
  for (const std::string target : {"hl2", "goldsrc", "quake"}) {
    CAPTURE(target);
    const Showroom shop(target);
    const World world = shop.compile("--view --no-open");
    fs::rename(shop.path("level.html"), shop.path("built.html"));
    REQUIRE(run(shop, "view level.bsp --no-open --game .") == 0);
    CHECK(shop.read("level.html").find("onerror=alert") == std::string::npos);

    const Showroom leaky(target, true);
    CHECK(run(leaky, fmt::format("build {} --view --no-open", leaky.arguments)) == 3);
    CHECK(!fs::exists(leaky.path("level.bsp")));
    shop.write("leaked.html", leaky.read("level.html"));

    Json samples = Json::array();
    for (const Vec3& point : {Vec3(-112, 8, 0), Vec3(128, 8, 0), Vec3(208, -170, 0), Vec3(1008, 8, 0)})
      samples.push_back(sampleAt(world, point));
    shop.write("expected.json", Json{{"target", target},
                                     {"mapFile", shop.mapFile},
                                     {"markup", kMarkup},
                                     {"floorSide", shop.floorSide},
                                     {"floorBrush", shop.floorBrush},
                                     {"samples", samples},
                                     {"switchedOn", sampleAt(world, {1008, 8, 0}, 32)}}
                                    .dump());
    runScript(shop, "viewer.js");
  }
}

TEST_CASE("viewer: the opener gets the page's whole path as one argument") {
  const Showroom shop("quake");
  shop.compile();
  const std::string name = "-a $(touch spoilt); b";
  fs::rename(shop.path("level.bsp"), shop.path(name + ".bsp"));
  shop.write("bin/xdg-open", "#!/bin/sh\nprintf '%s\\n' \"$#\" \"$1\" >opened\n");
  fs::permissions(shop.path("bin/xdg-open"), fs::perms::owner_all);
  const auto view = [&](const std::string& folder, const std::string& rest) {
    return exitStatusOf(fmt::format("cd '{}' && PATH=$PWD/{} '{}' view './{}.bsp' >output.txt 2>&1 {}",
                                    shop.path("").string(), folder, MAPC_EXECUTABLE, name, rest));
  };
  // Reading a pipe waits for the opener.
  REQUIRE(exitStatusOf(fmt::format("mkfifo '{}'", shop.path("opened").string())) == 0);
  REQUIRE(view("bin", "&& timeout 60 cat opened >heard.txt") == 0);
  CHECK(shop.read("heard.txt") ==
        fmt::format("1\n{}\n", (fs::canonical(shop.path("")) / "." / (name + ".html")).string()));
  CHECK(!fs::exists(shop.path("spoilt")));

  CHECK(view("nowhere", "") == 0);
  CHECK(shop.read("output.txt").find("open the page in a browser") != std::string::npos);
  CHECK(view("nowhere", "--no-open") == 0);
  CHECK(shop.read("output.txt").find("open the page in a browser") == std::string::npos);
}

TEST_CASE("viewer: bad input leaves the old page whole") {
  const Workshop shop;
  shop.write("level.html", "old");
  shop.write("level.bsp", "VBSP, but no more");
  shop.write("level.vmf", "world {");
  CHECK(run(shop, "view level.bsp --no-open") == 1);
  CHECK(run(shop, "view level.bsp --no-open -o level.vmf") == 2);
  CHECK(run(shop, "build level.vmf --view --no-open") == 1);
  CHECK(shop.read("level.html") == "old");
}

TEST_CASE("viewer: every face is traced back to a brush that it lies on") {
  for (const char* target : {"quake", "goldsrc"}) {
    Random random(8);
    Workshop shop(target);
    shop.options.stopAfter = Stage::Collision;
    MapText map = plainRoom();
    const std::vector<Solid> pile = randomPile(random, 20, Bounds(Vec3(-100, -100, 0), Vec3(200, 200, 200)));
    map.add(pile);
    const World world = shop.build(map);
    Runner runner(1);
    Job job(shop.options, runner, {});
    const std::vector<FaceOrigin> origins = faceOriginsOf(world, parseLevel(job));
    int inPile = 0;
    for (size_t face = 0; face < world.faces.size(); ++face) {
      REQUIRE(origins[face].brush.line > 0);
      // The room's six brushes come first.
      const int brush = origins[face].brush.editorId - 6;
      if (brush < 0) continue;
      ++inPile;
      CHECK(std::abs(pile.at(brush).depthOf(centre(world.windingOf(world.faces[face])))) < 0.3);
    }
    CHECK(inPile > 50);
  }
}

}  // namespace mapc::test
