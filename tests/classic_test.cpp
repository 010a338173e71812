#include <fmt/ranges.h>

#include <algorithm>

#include "catch.h"
#include "front_end.h"
#include "lumps/bsp.h"
#include "support/hints.h"
#include "support/indices.h"

namespace mapc::test {
namespace {

namespace fs = std::filesystem;

/// The step must succeed, and warn of nothing.
void step(const Workshop& shop, const std::string& arguments) {
  const Seen seen = runMapc(shop, arguments);
  CAPTURE(arguments, seen.output);
  REQUIRE(seen.status == 0);
  CHECK(seen.errors.empty());
  CHECK(!seen.says("warning"));
}

World worldIn(const Workshop& shop, const std::string& file) { return readBsp(shop.read(file), file); }

/// The BSP must have the visibility and light that one `mapc build` gives it.
void checkAsBuilt(const Workshop& shop, const std::string& bsp, const std::string& arguments) {
  fs::create_directories(shop.path("whole"));
  REQUIRE(runMapc(shop, fmt::format("build --clean -o 'whole/{}' {}", bsp, arguments)).status == 0);
  const World world = worldIn(shop, bsp);
  CHECK(!world.visibility.empty());
  CHECK(std::ranges::any_of(world.lightings, &Lighting::isBaked));
  CHECK((shop.read(bsp) == shop.read("whole/" + bsp)));
}

}  // namespace

TEST_CASE("classic: a light is changed by -onlyents and then the light step") {
  const Workshop shop("quake");
  shop.write("level.map", litRoom().mapStr());
  for (const char* line : {"qbsp level", "vis level", "light level"}) step(shop, line);
  shop.write("level.map", replaced(litRoom().mapStr(), "\"300\"", "\"150\""));
  const Seen entities = runMapc(shop, "qbsp -onlyents level");
  CHECK((entities.status == 0 && entities.says("needs-light")));
  step(shop, "light level");
  checkAsBuilt(shop, "level.bsp", "level.map --target quake");
}

TEST_CASE("classic: a leak that was allowed does not stop the later steps") {
  const Workshop shop;
  shop.write("level.vmf", leakyRoom().str());
  for (const char* line : {"vbsp -noleaktest level", "vvis level", "vrad level"})
    CHECK(runMapc(shop, line).status == 0);
  CHECK(worldIn(shop, "level.bsp").lighting(DynamicRange::Low).isBaked());
}

TEST_CASE("classic: an exported copy of a map takes the map's .rad file") {
  const Workshop shop("goldsrc");
  for (const char* name : {"level.map", "level-compile.map"}) shop.write(name, litRoom().mapStr());
  shop.write("level.rad", "grey 255 0 0 50\n");
  step(shop, "build level-compile.map -o level.bsp --target goldsrc");
  checkAsBuilt(shop, "level.bsp", "level.map --target goldsrc");
}

TEST_CASE("classic: a build with nowhere to install leaves no portal file") {
  const Workshop shop;
  shop.write("level.vmf", litRoom().str());
  step(shop, "--classic build level");
  CHECK(runMapc(shop, "--classic build level --install absent").status == 1);
  CHECK(!fs::exists(shop.path("level.prt")));
}

TEST_CASE("classic: Hammer's three steps build what mapc build does") {
  const Workshop shop;
  shop.write("my level.v2.vmf", litRoom().str());
  std::string folder = "Z:" + shop.path("").string();
  std::ranges::replace(folder, '/', '\\');
  step(shop, fmt::format("vbsp -game '{0}' '{0}my level.v2.vmf'", folder));
  CHECK(worldIn(shop, "my level.v2.bsp").visibility.empty());
  CHECK(shop.read("my level.v2.prt").starts_with("PRT1"));
  step(shop, fmt::format("vvis -fast -game '{0}' '{0}my level.v2'", folder));
  step(shop, fmt::format("vrad -both -noextra -game '{0}' '{0}my level.v2'", folder));
  checkAsBuilt(shop, "my level.v2.bsp", "'my level.v2' --quality fast --both");

  MapText more = litRoom();
  more.addEntity("info_target", {0, 0, 64});
  shop.write("my level.v2.vmf", more.str());
  step(shop, "vbsp -onlyents -game . 'my level.v2'");
  CHECK(findEntity(worldIn(shop, "my level.v2.bsp"), "info_target") != nullptr);
  step(shop, "vbsp -onlyprops -game . 'my level.v2'");
  CHECK(worldIn(shop, "my level.v2.bsp").lighting(DynamicRange::High).isBaked());
}

TEST_CASE("classic: CompilePal's steps all get the .vmf") {
  const Workshop shop;
  shop.write("level.vmf", litRoom().str());
  shop.write("glow.rad", "grey 255 0 0 20\n");
  step(shop, "vbsp -game . level.vmf");
  step(shop, "vvis -fast -nosort -game . level.vmf");
  step(shop, "vrad -fast -bounce 2 -StaticPropLighting -StaticPropPolys -lights glow -game . level.vmf");
  checkAsBuilt(shop, "level.bsp",
               "level --quality fast --bounces 2 --static-prop-lighting --static-prop-polys --lights glow.rad");
}

TEST_CASE("classic: GoldSrc's four steps take flags after the name, and hlbsp keeps hlcsg's") {
  const Workshop shop("goldsrc");
  fs::rename(shop.path("textures.wad"), shop.path("halflife.wad"));
  MapText map = litRoom();
  map.setWorldKeys({{"wad", "halflife.wad"}});
  shop.write("level.map", map.mapStr());
  step(shop, "hlcsg level -nowadtextures -wadinclude zhlt.wad -chart -estimate -low");
  step(shop, "hlbsp level -maxnodesize 1024 -threads -1");
  step(shop, "hlvis level -fast");
  CHECK(!shop.read("level.prt").starts_with("PRT"));
  step(shop, "hlrad level -fast -bounce 1 -chop 64 -vismatrix sparse");
  checkAsBuilt(shop, "level.bsp", "level --embed all --quality fast --bounces 1");

  shop.write("saved.map", "// Game: Half-Life\n" + map.mapStr());
  step(shop, "hlbsp saved.map");
  step(shop, "hlvis saved.bsp");
  CHECK(shop.read("saved.prt").starts_with("PRT1"));
}

TEST_CASE("classic: qbsp takes a destination, and light its optional values and a turn before vis") {
  const Workshop shop("quake");
  shop.write("level.map", "not a map");
  shop.write("level-compile.map", litRoom().mapStr());
  const std::string destination = GENERATE("level.bsp", "level");
  step(shop, "qbsp -bsp2 -nopercent -wadpath . level-compile " + destination);
  CHECK(shop.read("level.bsp").starts_with("BSP2"));
  const auto [flags, bounces] = GENERATE(std::pair("-extra -bounce level", 1), std::pair("-bounce 2 -dirt 0 level", 2));
  step(shop, fmt::format("light {}", flags));
  step(shop, "vis -level 4 level.bsp");
  step(shop, "light -onlyents level");
  checkAsBuilt(shop, "level.bsp", fmt::format("level-compile --target quake-bsp2 --bounces {}", bounces));

  CHECK(runMapc(shop, "qbsp -wadpath absent -oldaxis level-compile other.bsp").says("there is no folder 'absent'"));
  CHECK(fs::exists(shop.path("other.bsp")));
  CHECK(runMapc(shop, "qbsp absent level-compile").status == 1);
  CHECK(!fs::exists(shop.path("level-compile.bsp")));
}

TEST_CASE("classic: mapc knows its name in the forms that the tools have") {
  const Workshop shop;
  for (const auto& [name, tool] :
       {std::pair("VBSP.EXE", "vbsp"), std::pair("vvis++.exe", "vvis"), std::pair("vradplusplus.exe", "vrad"),
        std::pair("sdHLCSG_x64.exe", "hlcsg"), std::pair("hlrad_x64", "hlrad"), std::pair("light", "light")}) {
    fs::create_symlink(MAPC_EXECUTABLE, shop.path(name));
    const Seen seen = runInShop(shop, fmt::format("./{}", name));
    CHECK(seen.status == 2);
    CHECK(seen.says(fmt::format(" {} takes the name of a map", tool)));
  }
  fs::create_symlink(MAPC_EXECUTABLE, shop.path("twilight"));
  CHECK(runInShop(shop, "./twilight --version").output.starts_with("mapc "));
}

TEST_CASE("classic: an unknown flag warns, and neither it nor its values hide the map") {
  const Workshop shop;
  for (const char* name : {"level.vmf", "4.vmf", "other.vmf"}) shop.write(name, plainRoom().str());
  const std::vector<std::string> flags{
      "-new",         "-new 4",   "-new -1 0 4", "-new word", "-new '1 2 3'", "--new", "-notjunc",
      "-embed other", "-micro 4", "-THREADS 1",  "-game .",   "-blocksize",   "-v"};
  Random random(6);
  for (int trial = 0; trial < 24; ++trial) {
    std::vector<std::string> words;
    for (int count = 1 + random.below(3); count > 0; --count) words.push_back(flags[random.below(countOf(flags))]);
    words.insert(words.begin() + random.below(countOf(words) + 1), "level");
    const std::string line = fmt::format("vbsp {}", fmt::join(words, " "));
    const Seen seen = runMapc(shop, line);
    CAPTURE(line, seen.output);
    CHECK(seen.status == 0);
    CHECK(seen.says("-new is ignored") == (line.find("-new") != std::string::npos));
    CHECK(fs::remove(shop.path("level.bsp")));
  }
  CHECK(runMapc(shop, "vbsp -new other level").status == 0);
  CHECK(!fs::exists(shop.path("other.bsp")));
  CHECK(!fs::exists(shop.path("4.bsp")));
}

TEST_CASE("classic: a hint follows the first message of its kind, on the same stream") {
  const Workshop shop;
  MapText map = plainRoom();
  for (const double x : {32, 96}) map.add(Solid::box({x, 32, 0}, {x - 16, 64, 32}));
  shop.write("level.vmf", map.str());
  const std::string hint = fmt::format("[bad-brush]\n  hint: {}\n", hintFor("bad-brush"));
  for (const std::string& text :
       {runMapc(shop, "vbsp level").output, runMapc(shop, "build level --clean --stop-after portals").errors}) {
    CAPTURE(text);
    CHECK(text.find(hint) == text.find("[bad-brush]"));
    CHECK(text.rfind(hint) < text.rfind("[bad-brush]"));
  }
}

TEST_CASE("classic: after a leak or an error the later steps refuse, until the first succeeds") {
  const std::string target = GENERATE("", "goldsrc", "quake");
  const auto shop = target.empty() ? std::make_unique<Workshop>() : std::make_unique<Workshop>(target);
  const std::vector<std::string> tools = target.empty() ? std::vector<std::string>{"vbsp", "vvis", "vrad"}
                                         : target == "quake"
                                             ? std::vector<std::string>{"qbsp", "vis", "light"}
                                             : std::vector<std::string>{"hlcsg", "hlbsp", "hlvis", "hlrad"};
  const auto save = [&](const MapText& map) {
    shop->write(shop->options.source.filename().string(), target.empty() ? map.str() : map.mapStr());
  };
  save(litRoom());
  step(*shop, tools[0] + " level");
  const std::string old = shop->read("level.bsp");
  const auto checkRefusals = [&] {
    for (const std::string& tool : std::span(tools).subspan(1)) {
      const Seen seen = runMapc(*shop, tool + " level");
      CHECK(seen.status == 1);
      CHECK(seen.says("[earlier-step-failed]"));
      CHECK(seen.says(kFatalToCompilePal) == target.empty());
    }
    CHECK((shop->read("level.bsp") == old));
    CHECK(!fs::exists(shop->path("level.prt")));
  };

  save(leakyRoom());
  const Seen leak = runMapc(*shop, tools[0] + " level");
  CHECK(leak.status == 3);
  CHECK(leak.says("\n**** leaked ****\nEntity info_target (900.00 -16.00 8.00) leaked!\n"));
  CHECK(leak.says(kFatalToCompilePal) == target.empty());
  CHECK(leak.errors.empty());
  checkRefusals();

  shop->write(shop->options.source.filename().string(), "{ {");
  const Seen broken = runMapc(*shop, tools[0] + " level");
  CHECK(broken.status == 1);
  CHECK(broken.says("error: "));
  CHECK(!broken.says("leaked"));
  checkRefusals();

  save(litRoom());
  step(*shop, GENERATE(true, false) ? tools[0] + " level" : "build level --quality fast");
  step(*shop, tools.back() + " -fast level");
}

}  // namespace mapc::test
