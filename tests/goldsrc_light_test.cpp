#include "light_rig.h"

namespace mapc::test {
namespace {

void check(const std::vector<LightCase>& cases, const std::string& walls = "black") {
  checkLightCases("goldsrc", cases, walls);
}

/// The byte that is stored for some light.
double shown(double light) { return 256 * std::pow(light / 128, 0.55); }

Thing lampOf(const std::string& className, Keys keys) {
  if (std::ranges::count(keys, "_light", &Keys::value_type::first) == 0) keys.emplace_back("_light", "255 255 255 200");
  return {className, keys, kOverhead};
}
Thing lamp(const Keys& keys = {}) { return lampOf("light", keys); }
Thing table(const std::string& className, const Keys& keys) { return {className, keys, {0, 0, 200}}; }
Thing marker(const Vec3& origin) { return {"info_target", {{"targetname", "mark"}}, origin}; }

/// What a plain lamp gives at a distance, under it, and aside.
constexpr double lampAt(double distance) { return 200.0 * 200 * 200 / 10 / (distance * distance); }
constexpr double kFull = lampAt(128);
constexpr double kFullAside = 0.8 * lampAt(160);

/// A white square of side 32 that faces down from just over where lamps are.
Thing panel(const std::string& className = "func_wall", const Keys& keys = {}) {
  Solid solid = Solid::box({-16, -16, 129}, {16, 16, 137}, "black");
  solid.sideMaterials = {"", "", "", "", "white"};
  return {className, keys, {}, {solid}};
}

/// What that gives the floor under it, where its brightness is 1000.
constexpr double kGlow = 1000 * 0.7 * 32 * 32 / (std::numbers::pi * 128 * 128 + 32 * 32);
constexpr double kGlowAside = 1000 * 0.7 * 32 * 32 * 0.64 / (std::numbers::pi * 160 * 160 + 32 * 32);

/// For as long as it lasts.
class WorkingFolder {
 public:
  explicit WorkingFolder(const std::filesystem::path& folder) { std::filesystem::current_path(folder); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

}  // namespace

TEST_CASE("GoldSrc's lamps follow their formulas") {
  const auto spot = [](const Keys& keys) { return lampOf("light_spot", keys); };
  const Keys::value_type down{"pitch", "-90"};
  const Probe aimedAside{kAside, shown(kFullAside)};
  check({
      {"inverse square", {lamp()}, {{kBelow, shown(kFull)}, aimedAside}},
      {"one number", {lamp({{"_light", "100"}})}, {{kBelow, shown(kFull / 8)}}},
      {"three numbers", {lamp({{"_light", "200 50 0"}})}, {{.at = kBelow, .byte = shown(kFull / 4), .channel = 1}}},
      {"too bright keeps its hue",
       {lamp({{"_light", "255 51 0 2000"}})},
       {{kBelow, 255}, {.at = kBelow, .byte = 255 * std::pow(0.2, 0.55), .channel = 1}}},
      {"_fade", {lamp({{"_fade", "4"}})}, {{kBelow, shown(kFull / 4)}}},
      {"_falloff", {lamp({{"_falloff", "1"}, {"_fade", "256"}})}, {{kBelow, shown(kFull / 2)}}},
      {"a _falloff that would blind", {lamp({{"_falloff", "1"}})}, {{kBelow, shown(kFull)}}, "bad-light"},
      {"a word counts as far as it is a number", {lamp({{"_fade", "4x"}})}, {{kBelow, shown(kFull / 4)}}, "bad-number"},
      {"two numbers", {lamp(), lamp({{"_light", "200 50"}})}, {{kBelow, shown(kFull)}}, "bad-number"},
      {"angle -2", {spot({{"angle", "-2"}})}, {{kBelow, shown(kFull)}, {kAside, 0}}},
      {"pitch", {spot({down})}, {{kBelow, shown(kFull)}, {kAside, 0}}},
      {"_cone", {spot({down, {"_cone", "50"}})}, {{kAside, shown(0.8 * kFullAside)}}},
      {"_cone2", {spot({down, {"_cone2", "60"}})}, {{kAside, shown(0.8 * kFullAside * 0.3 / 0.485)}}},
      {"angles", {spot({{"angles", "-53 0 0"}})}, {{kBelow, 0}, aimedAside}},
      {"angle", {spot({{"angle", "180"}, {"pitch", "-53"}})}, {{kAside, 0}, {-kAside, shown(kFullAside)}}},
      {"target", {lamp({{"target", "mark"}}), marker({72, 0, 33})}, {{kBelow, 0}, aimedAside}},
      {"a style holds what it adds",
       {lamp(), lamp({{"style", "5"}})},
       {{kBelow, shown(kFull)}, {kBelow, shown(2 * kFull) - shown(kFull), 5}}},
      {"targetname", {lamp({{"targetname", "a"}})}, {{kBelow, 0}, {kBelow, shown(kFull), 32}}},
      {"zhlt_usestyle",
       {lamp({{"targetname", "a"}}), lamp({{"targetname", "b"}, {"zhlt_usestyle", "a"}})},
       {{kBelow, shown(2 * kFull), 32}}},
      {"zhlt_usestyle null", {lamp({{"targetname", "a"}, {"zhlt_usestyle", "null"}})}, {{kBelow, shown(kFull)}}},
      {"zhlt_stylecoring",
       {lamp({{"style", "5"}, {"zhlt_stylecoring", "30"}})},
       {{kBelow, shown(kFull), 5}, {kAside, 0, 5}}},
      {"ambient", {table("info_compile_parameters", {{"ambient", "0.25 0 0"}})}, {{kBelow, shown(32)}}},
  });
}

TEST_CASE("GoldSrc's sun and sky") {
  const auto sun = [](Keys keys, const std::string& className = "light_environment") {
    keys.emplace_back("_light", "64");
    return lampOf(className, keys);
  };
  const Keys::value_type down{"pitch", "-90"};
  const Keys::value_type noSky{"_diffuse_light", "0"};
  check(
      {
          {"the sky is an eighth of the sun", {sun({down})}, {{kBelow, shown(64 + 8)}}},
          {"angles",
           {sun({{"angles", "-30 90 0"}, noSky}), slab("func_group")},
           {{kBelow, shown(32)}, {{0, 112, 0}, 0}}},
          {"_diffuse_light", {sun({down, {"_diffuse_light", "255 255 255 400"}})}, {{kBelow, shown(64 + 50)}}},
          // By the cosine, the sky is on average a sixth of the way round from a sun that is overhead.
          {"_diffuse_light2", {sun({down, noSky, {"_diffuse_light2", "2400"}})}, {{kBelow, shown(64 + 50)}}},
          {"_sky", {sun({down, {"_sky", "1"}}, "light_spot")}, {{{224, 0, 0}, shown(64 + 8)}}},
          {"two add up", {sun({down}), sun({{"pitch", "-30"}})}, {{kBelow, shown(64 + 32 + 16)}}},
          {"a named one", {sun({down, {"targetname", "day"}})}, {{kBelow, 0}, {kBelow, shown(64 + 8), 32}}},
          {"no spread", {sun({down, noSky}), slab("func_group")}, {{{16, 0, 0}, 0}}},
          {"_spread",
           {sun({down, noSky, {"_spread", "45"}}), slab("func_group")},
           {{.at = {16, 0, 0}, .byte = shown(20), .within = 40}}},
          {"info_sunlight bakes nothing", {sun({down}), sun({down}, "info_sunlight")}, {{kBelow, shown(64 + 8)}}},
      },
      "sky");
}

TEST_CASE("GoldSrc's texture lights") {
  const Thing listed = table("info_texlights", {{"WHITE", "255 255 255 1000"}});
  const auto surface = [](Keys keys, const Vec3& origin = {0, 0, 100}) {
    keys.insert(keys.begin(), {{"_tex", "white"}, {"_light", "1000"}});
    return Thing{"light_surface", keys, origin};
  };
  const Thing dim = table("info_texlights", {{"white", "250"}});
  const Probe bright{kBelow, shown(kGlow)};
  const Probe filteredOut{kBelow, shown(kGlow / 4)};
  Solid drop = Solid::box({-16, -16, 121}, {16, 16, 129}, "NULL");
  drop.sideMaterials = {"", "", "", "", "", "!water"};
  const Probe own{.at = kOverhead, .byte = 255, .normal = -Vec3::UnitZ()};
  check({
      {"info_texlights", {listed, panel()}, {bright, {kAside, shown(kGlowAside)}, own}},
      {"light_surface wins", {dim, surface({}), panel()}, {bright}},
      {"the nearest wins",
       {surface({}), {"light_surface", {{"_tex", "white"}, {"_light", "9"}}, {0, 0, 9}}, panel()},
       {bright}},
      {"_frange", {dim, surface({{"_frange", "20"}}), panel()}, {filteredOut}},
      {"_fdist", {dim, surface({{"_fdist", "20"}}), panel()}, {filteredOut}},
      {"within _fdist", {dim, surface({{"_fdist", "20"}}, {200, 0, 120}), panel()}, {bright}},
      {"_fclass", {dim, surface({{"_fclass", "func_door"}}), panel()}, {filteredOut}},
      {"_fname", {dim, surface({{"_fname", "a"}}), panel()}, {filteredOut}},
      {"its _fname", {dim, surface({{"_fname", "a"}}), panel("func_wall", {{"targetname", "a"}})}, {bright}},
      {"_scale", {surface({{"_scale", "0.25"}}), panel()}, {filteredOut, own}},
      {"_texcolor", {surface({{"_texcolor", "116 0 0"}}), panel()}, {filteredOut}},
      {"_cone", {surface({{"_cone", "15"}, {"_cone2", "20"}}), panel()}, {bright, {kAside, 0}}},
      {"a named light_surface", {surface({{"targetname", "a"}}), panel()}, {{kBelow, 0}, {kBelow, shown(kGlow), 32}}},
      {"style of an entity", {listed, panel("func_wall", {{"style", "5"}})}, {{kBelow, 0}, {kBelow, shown(kGlow), 5}}},
      {"style -1", {listed, panel("func_wall", {{"style", "-1"}})}, {{kBelow, 0}, {kBelow, shown(kGlow), 32}}},
      {"style -2", {listed, panel("func_wall", {{"style", "-2"}})}, {{kBelow, 0}, {kBelow, shown(kGlow), 32}}},
      {"style -3",
       {listed, lamp({{"targetname", "a"}}), panel("func_wall", {{"style", "-3"}, {"targetname", "a"}})},
       {{kBelow, shown(kGlow + kFull), 32}}},
      {"a _tex that no face has", {lamp(), surface({})}, {{kBelow, shown(kFull)}}, "light-texture"},
      // A square of side 32 that is 128 units away, and reflects 0.3 of what a white one would.
      {"a liquid entity shines downward too",
       {table("info_texlights", {{"!water", "1000"}}), {"func_water", {}, {}, {drop}}},
       {{.at = kBelow, .byte = shown(0.3 * kGlow), .within = 3}}},
      {"but not on a shallow bed",
       {table("info_texlights", {{"!water", "100"}}),
        {"func_water", {}, {}, {Solid::box({-32, -32, 0}, {32, 32, 8}, "!water")}}},
       {{.at = kBelow, .byte = 0, .within = 12}}},
      // The light fills nearly the upper half of its view.
      {"the rim of a recessed light",
       {surface({{"_scale", "0.1"}}),
        panel(),
        {"func_wall", {}, {}, {Solid::box({16, -16, 125}, {24, 16, 129}, "black")}}},
       {{.at = {16, 0, 128}, .byte = shown(70 * 0.47), .normal = -Vec3::UnitX(), .within = 8}}},
      // A square of side 384 at a height of 128 fills 0.736 of the view.
      {"a wide light",
       {table("info_texlights", {{"white", "100"}}),
        {"func_wall", {}, {}, {Solid::box({-192, -192, 129}, {192, 192, 137}, "white")}}},
       {{.at = kBelow, .byte = shown(100 * 0.7 * 0.736), .within = 3}}},
  });
}

TEST_CASE("GoldSrc's shadows") {
  const Keys::value_type opaque{"zhlt_lightflags", "2"};
  const Keys::value_type named{"targetname", "door"};
  const auto within = [](const std::string& flags) {
    return Thing{"func_wall", {{"zhlt_lightflags", flags}}, {}, {Solid::box({-64, -64, -8}, {64, 64, 200}, "black")}};
  };
  check({
      {"the world casts", {lamp(), slab("func_detail")}, {{kBelow, 0}}},
      {"with no faces too", {lamp(), slab("func_detail", {}, "NULL")}, {{kBelow, 0}, {kAside, shown(kFullAside)}}},
      {"and so does its water", {lamp(), slab("func_group", {}, "!water")}, {{kBelow, 0}}},
      {"an entity does not", {lamp(), slab("func_wall")}, {{kBelow, shown(kFull)}}},
      {"zhlt_lightflags", {lamp(), slab("func_wall", {opaque})}, {{kBelow, 0}}},
      {"each user of a model",
       {lamp(),
        {"func_wall",
         {opaque, named},
         {},
         {Solid::box({-232, -32, 60}, {-168, 32, 68}, "black"), Solid::box({-204, -4, 60}, {-196, 4, 68}, "ORIGIN")}},
        {"func_wall", {opaque, {"zhlt_usemodel", "door"}}, {0, 0, 64}}},
       {{kBelow, 0}}},
      {"what is inside it", {lamp(), within("2")}, {{kBelow, 0}}},
      {"unless it is not solid", {lamp(), within("10")}, {{kBelow, shown(kFull)}}},
      {"a cut-out",
       {lamp(), slab("func_wall", {opaque}, "{halves")},
       {{.at = {32, 0, 0}, .byte = shown(0.97 * lampAt(132)), .within = 6},
        {.at = {-32, 0, 0}, .byte = 0, .within = 25}}},
      {"zhlt_customshadow",
       {lamp(), slab("func_wall", {opaque, {"zhlt_customshadow", "0.5 0.25 0"}})},
       {{kBelow, shown(kFull / 2)}, {.at = kBelow, .byte = shown(kFull / 4), .channel = 1}}},
      {"light_shadow",
       {lamp(), lamp({{"style", "5"}}), slab("func_door", {opaque, named}),
        table("light_shadow", {{"target", "door"}, {"targetname", "open"}})},
       {{kBelow, 0}, {kBelow, shown(kFull), 32}, {kBelow, 0, 5}}},
      {"light_origin",
       {lamp(), marker({0, 0, 24}), slab("func_wall", {{"light_origin", "mark"}})},
       {{kSlabTop, shown(lampAt(100))}}},
      {"zhlt_copylight",
       {lamp(), marker({0, 0, 8}), {"cycler", {{"zhlt_copylight", "mark"}}, {100, 12, 8}}},
       {{{96, 16, 0}, shown(kFull)}, {-kAside, shown(kFullAside)}}},
      {"a name that nothing has", {lamp(), slab("func_wall", {{"light_origin", "mark"}})}, {}, "light-target"},
  });
}

TEST_CASE("GoldSrc's rules for surfaces") {
  const Thing sheet{"func_detail", {}, {}, {Solid::box({-64, -64, 63}, {64, 64, 65}, "black")}};
  const auto underSheet = [](double light) {
    return Probe{.at = {0, 0, 63}, .byte = shown(light), .normal = -Vec3::UnitZ(), .within = 3};
  };
  // A roof that turns 40 degrees at x = 0. Flat, its level half gets the lamp's whole light there.
  const auto roof = [](const std::string& slope = "black") {
    Solid solid = Solid::box({-64, -64, 0}, {64, 64, 33}, "black");
    solid.planes[1] = Plane::through({0, 0, 33}, rotationOf({-50, 0, 0}).col(0));
    solid.sideMaterials = {"", slope};
    return Thing{"func_wall", {}, {}, {solid}};
  };
  const Thing grazing{"light", {{"_light", "200"}}, {-96, 0, 106}};
  const Probe flat{{0, 0, 33}, shown(0.6 * lampAt(120))};
  check({
      {"_minlight", {slab("func_wall", {{"_minlight", "0.25"}})}, {{kSlabTop, shown(32)}, {kBelow, 0}}},
      {"%", {slab("func_group", {}, "%black")}, {{kSlabTop, 255}}},
      {"% and a number", {slab("func_group", {}, "%64black")}, {{kSlabTop, shown(32)}}},
      {"info_minlights", {table("info_minlights", {{"black", "0.25"}})}, {{kBelow, shown(32)}}},
      {"opaque", {lamp({{"_fade", "4"}}), sheet}, {underSheet(0)}},
      {"info_translucent",
       {lamp({{"_fade", "4"}}), sheet, table("info_translucent", {{"black", "0.25"}})},
       {underSheet(lampAt(63) / 16), {.at = {0, 0, 65}, .byte = shown(lampAt(63) * 3 / 16), .within = 3}}},
      {"info_angularfade",
       {lamp(), table("info_angularfade", {{"black", "3 0.5"}})},
       {{kBelow, shown(kFull)}, {kAside, shown(0.64 * kFullAside)}}},
      // The normal turns 20 degrees away from a lamp that is 53 degrees from it.
      {"smoothing", {grazing, roof()}, {{.at = flat.at, .byte = shown(0.29 * lampAt(120)), .within = 5}}},
      {"not between textures", {grazing, roof("white")}, {flat}},
      {"info_smoothvalue", {grazing, roof(), table("info_smoothvalue", {{"black", "30"}})}, {flat}},
  });
}

TEST_CASE("GoldSrc's bounce") {
  // Walls that glow and reflect 0.7 add 0.7 of it, and then 0.7 of that, and so on.
  const Thing glowing = table("info_texlights", {{"white", "16"}});
  const auto level = [](double light, int style = 0) {
    return Probe{.at = kBelow, .byte = shown(light), .style = style, .within = 4};
  };
  check(
      {
          {"to the end", {glowing}, {level(16 / 0.3)}},
          {"once", {glowing, table("info_compile_parameters", {{"bounce", "1"}})}, {level(16 * (1 + 0.7 + 0.49))}},
          {"in a style",
           {{"light_surface", {{"_tex", "white"}, {"_light", "16"}, {"style", "5"}}, kOverhead}},
           {level(0), level(16 / 0.3, 5)}},
      },
      "white");

  // A spot lights only the middle of a white ceiling. The patches are fine enough to show that.
  const Thing fine = table("info_chopscale", {{"white", "0.25"}, {"black", "0.5"}});
  const auto ceiling = [](const Keys& keys) {
    return Thing{"func_wall", keys, {}, {Solid::box({-192, -192, 129}, {192, 192, 137}, "white")}};
  };
  const Thing spot{"light_spot", {{"_light", "400"}, {"pitch", "90"}, {"_cone", "20"}}, {0, 0, 64}};
  // All that the spot sends into its cone comes back from about straight above.
  const double cone = std::numbers::pi * std::pow(std::sin(radians(20)), 2);
  const double back = 400.0 * 400 * 400 / 10 * cone * 0.7 / (std::numbers::pi * 128 * 128);
  const auto lit = [&](int style) { return Probe{.at = kBelow, .byte = shown(back), .style = style, .within = 12}; };
  const Keys::value_type named{"targetname", "lid"};
  check({
      {"not from an entity", {spot, fine, ceiling({})}, {{.at = kBelow, .byte = 0}}},
      {"from an opaque one", {spot, fine, ceiling({{"zhlt_lightflags", "2"}})}, {lit(0)}},
      {"light_bounce", {spot, fine, ceiling({named}), table("light_bounce", {{"target", "lid"}})}, {lit(0)}},
      {"a named light_bounce",
       {spot, fine, ceiling({named}), table("light_bounce", {{"target", "lid"}, {"targetname", "a"}})},
       {{.at = kBelow, .byte = 0}, lit(32)}},
  });
}

TEST_CASE("the older GoldSrc engine gets no light over 188, and the hue is kept") {
  for (const auto& [target, ceiling] : {std::pair("goldsrc", 255), std::pair("goldsrc-legacy", 188)}) {
    Workshop shop(target);
    addLightTextures(shop);
    const World world = shop.build(roomWith({lamp({{"_light", "255 64 0 2000"}})}));
    CHECK(byteAt(world, {kBelow}) == ceiling);
    CHECK(byteAt(world, {.at = kBelow, .channel = 1}) < 0.6 * ceiling);
  }
}

TEST_CASE("GoldSrc's .rad files override each other in order") {
  Workshop shop("goldsrc");
  addLightTextures(shop);
  const auto check = [&](double share, const std::vector<Thing>& things = {panel()}) {
    CHECK(byteAt(shop.build(roomWith(things)), {kBelow}) == Approx(shown(share * kGlow)).margin(1.5));
  };
  shop.write("working/lights.rad", "white 125");
  const WorkingFolder working(shop.path("working"));
  check(0.125);
  shop.write("tools/lights.rad", "white 190");
  shop.options.programFolder = shop.path("tools");
  check(0.19);
  shop.options.game = shop.path("game");
  shop.write("game/lights.rad", "white 250");
  check(0.25);
  shop.write("Lights.rad", "// beside the map\r\nWHITE 255 255 255 1000\r\n");
  check(1);
  shop.write("level.rad", "white 2000 2000 2000");
  check(2);
  shop.write("other.rad", "white 4000");
  shop.options.radFiles = {shop.path("other.rad")};
  check(4);
  check(0.5, {panel(), table("info_texlights", {{"white", "500"}})});
}

TEST_CASE("Smaller pieces make a near texture light's shadow softer") {
  Workshop shop("goldsrc");
  addLightTextures(shop);
  // The post hides the middle of the light from the floor under it, but not its corners.
  const Thing post{"func_detail", {}, {}, {Solid::box({-8, -8, 100}, {8, 8, 104}, "black")}};
  const auto lightWith = [&](const Keys& keys, const Keys& scales = {}) {
    Thing light{"light_surface", keys, {0, 0, 100}};
    light.keys.insert(light.keys.end(), {{"_tex", "white"}, {"_light", "1000"}});
    const Thing wide{"func_wall", {}, {}, {Solid::box({-32, -32, 129}, {32, 32, 137}, "white")}};
    return byteAt(shop.build(roomWith({light, wide, post, table("info_chopscale", scales)})), {kBelow});
  };
  CHECK(lightWith({}) > shown(3 * kGlow));
  CHECK(lightWith({{"_chop", "64"}}) < shown(kGlow));
  CHECK(lightWith({}, {{"white", "2"}}) < shown(kGlow));
}

TEST_CASE("GoldSrc's compiler entities become lights that the game knows") {
  Workshop shop("goldsrc");
  addLightTextures(shop);
  std::vector<Thing> things{
      lampOf("info_sunlight", {{"pitch", "-45"}}),
      lampOf("light_environment", {{"pitch", "-30"}, {"angle", "200"}}),
      lampOf("light_surface", {{"_tex", "white"}, {"convertto", "light_spot"}, {"targetname", "a"}, {"pattern", "az"}}),
      table("light_shadow", {{"target", "door"}, {"targetname", "b"}}),
      panel("func_wall", {{"style", "-2"}}),
      slab("func_door", {{"zhlt_striprad", "1"}, {"targetname", "door"}})};
  const auto check = [](const World& world) {
    const std::vector<Entity> suns = entitiesOf(world, "light_environment");
    REQUIRE(suns.size() == 2);
    CHECK(suns[0].value("angles") == "-30 200 0");
    CHECK(suns[1].value("angles") == "-45 0 0");
    CHECK(entitiesOf(world, "light_spot").at(0).value("style") == "32");
    CHECK(entitiesOf(world, "light_spot").at(0).value("pattern") == "az");
    CHECK(entitiesOf(world, "light").at(0).value("style") == "33");
    CHECK(entitiesOf(world, "func_wall").at(0).value("style") == "-34");
    const auto stylesOf = [&](int model) {
      return world.lighting(DynamicRange::Low).faces.at(world.models.at(model).faces.first).styleCount();
    };
    CHECK(stylesOf(1) > 0);
    CHECK(stylesOf(2) == 0);
  };
  check(shop.build(roomWith(things, "sky")));

  std::swap(things[2], things[4]);
  shop.options.redo.entities = true;
  check(shop.build(roomWith(things, "sky")));
  things.push_back(table("info_minlights", {{"black", "1"}}));
  CHECK(diagnosticOf(shop.attempt(roomWith(things, "sky")), "needs-light").source.line > 0);
  things.back() = lampOf("light_surface", {{"_tex", "white"}, {"convertto", "monster_zombie"}});
  CHECK(diagnosticOf(shop.attempt(roomWith(things, "sky")), "bad-light").severity == Severity::Error);
}

TEST_CASE("A lightmap is embedded once, however often the map is lit") {
  Workshop shop("goldsrc");
  addLightTextures(shop);
  const size_t plain = shop.build(roomWith({lamp(), slab("func_wall", {}, "white")})).textures.size();
  const MapText map = roomWith({lamp(), slab("func_wall", {{"zhlt_embedlightmap", "1"}}, "white")});
  const size_t embedded = shop.build(map).textures.size();
  CHECK(embedded > plain);
  shop.options.redo.light = true;
  CHECK(shop.build(map).textures.size() == embedded);
}

TEST_CASE("GoldSrc's light is the same on any number of threads") {
  Workshop shop("goldsrc");
  addLightTextures(shop);
  checkSameOnAnyThreads(shop, roomWith({lamp({{"style", "2"}}), table("info_texlights", {{"white", "900"}}), panel(),
                                        slab("func_wall", {{"zhlt_lightflags", "2"}}, "{halves")},
                                       "grey"));
}

}  // namespace mapc::test
