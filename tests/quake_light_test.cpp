#include "quake_light.h"

namespace mapc::test::quake_light {

TEST_CASE("Quake's lamps follow their formulas") {
  check({
      {"linear", {lamp()}, {{kBelow, kFull}, {kAside, kFullAside}}},
      {"any class that starts with light", {{"light_torch_small_walltorch", {}, kOverhead}}, {{kBelow, kFull}}},
      {"light", {lamp({{"light", "200"}})}, {{kBelow, 36}}},
      {"wait", {lamp({{"wait", "2"}})}, {{kBelow, 22}}},
      {"inverse", {lamp({{"delay", "1"}})}, {{kAside, 150 * 0.8 * 0.9}}},
      {"inverse square", {lamp({{"delay", "2"}})}, {{kAside, 150 * 0.64 * 0.9}}},
      {"no falloff", {lamp({{"delay", "3"}})}, {{kAside, 150 * 0.9}}},
      {"local minimum", {lamp(), lamp({{"delay", "4"}, {"light", "150"}})}, {{kBelow, kFull}, {kAside, 75}}},
      {"local minimum out of sight", {lamp({{"delay", "4"}}), slab("func_group")}, {{kBelow, 0}, {kAside, 150}}},
      {"soft inverse square", {lamp({{"delay", "5"}})}, {{kBelow, 150 / 4.0}}},
      {"a formula's name", {lamp({{"delay", "inverse2a"}})}, {{kBelow, 150 / 4.0}}},
      {"underscores",
       {lamp({{"_light", "200"}, {"_wait", "2"}, {"_delay", "1"}, {"color", "0.5 1 1"}})},
       {{kBelow, 25}}},
      {"an empty key", {lamp({{"light", "200"}, {"_light", ""}})}, {{kBelow, 36}}},
      {"a word counts as far as it is a number", {lamp({{"wait", "2x"}})}, {{kBelow, 22}}, "bad-number"},
      {"a number too many", {lamp({{"_color", "51 255 0 200"}})}, {{kBelow, kFull / 5}}, "bad-number"},
      {"a word", {lamp({{"light", "bright"}})}, {{kBelow, kFull}}, "bad-number"},
      {"_falloff with another formula", {lamp({{"delay", "3"}, {"_falloff", "64"}})}, {{kBelow, 150}}, "bad-light"},
      {"_anglesense", {lamp({{"_anglesense", "1"}})}, {{kAside, 140 * 0.8 / 2}}},
      {"_anglesense of the world", {lamp(), world({{"_anglesense", "0"}})}, {{kAside, 70}}},
      {"_maxlight of an entity", {lamp(), slab("func_wall", {{"_maxlight", "70"}})}, {{kSlabTop, 70}, {kBelow, kFull}}},
      {"_falloff", {lamp({{"_falloff", "256"}})}, {{kBelow, 75}}},
      {"_anglescale", {lamp({{"_anglescale", "1"}})}, {{kAside, 140 * 0.8 / 2}}},
      {"_anglescale of the world", {lamp(), world({{"_anglescale", "0"}})}, {{kAside, 70}}},
      {"_color in shares", {lamp({{"_color", "1 0.5 0"}})}, {{.at = kBelow, .byte = kFull / 2, .channel = 1}}},
      {"_color in bytes", {lamp({{"_color", "255 51 0"}})}, {{.at = kBelow, .byte = kFull / 5, .channel = 1}}},
      {"colour in light", {lamp({{"light", "255 0 0 200"}})}, {{kBelow, 36}, {.at = kBelow, .byte = 0, .channel = 1}}},
      {"negative", {lamp(), lamp({{"light", "-200"}})}, {{kBelow, kFull - 36}}},
      {"negative after minlight", {world({{"light", "100"}}), lamp({{"light", "-200"}})}, {{kBelow, 50 - 36}}},
      {"_nostaticlight", {lamp(), lamp({{"_nostaticlight", "1"}})}, {{kBelow, kFull}}},
      {"style", {lamp({{"style", "5"}})}, {{kBelow, 0}, {kBelow, kFull, 5}}},
      {"targetname", {lamp({{"targetname", "a"}})}, {{kBelow, 0}, {kBelow, kFull, 32}}},
      {"_dist", {lamp(), world({{"_dist", "2"}})}, {{kBelow, 22}}},
      {"_range", {lamp(), world({{"_range", "1"}})}, {{kBelow, 2 * kFull}}},
      {"_gamma", {lamp(), world({{"_gamma", "2"}})}, {{kBelow, std::sqrt(kFull * 255)}}},
      {"_maxlight", {lamp(), world({{"_maxlight", "70"}})}, {{kBelow, 70}, {kAside, kFullAside}}},
      {"too bright keeps its hue",
       {lamp({{"light", "5000"}, {"_color", "1 0.2 0"}})},
       {{kBelow, 255}, {.at = kBelow, .byte = 51, .channel = 1}}},
      {"on a wall", {{"light", {{"delay", "3"}, {"_anglescale", "0"}}, {0, 0, 0}}}, {{kAside, 150}}},
      {"_nonudge", {{"light", {{"delay", "3"}, {"_nonudge", "1"}}, {0, 0, 0}}}, {{kAside, 0}}},
      {"level with the samples", {{"light", {{"delay", "3"}}, {0, 0, 1}}}, {{kAside, 75}}},
      {"_deviance lights the edge of a shadow",
       {lamp({{"delay", "3"}, {"_anglescale", "0"}, {"_deviance", "48"}, {"_samples", "64"}}), slab("func_group")},
       {{.at = {48, 0, 0}, .byte = 55, .within = 35}, {.at = {224, 224, 0}, .byte = 150, .within = 5}}},
      {"_samples of a linear light add up", {lamp({{"_deviance", "0.1"}, {"_samples", "2"}})}, {{kBelow, 2 * kFull}}},
  });
}

TEST_CASE("Quake's spots, slides and surface lights") {
  const Keys::value_type down{"mangle", "0 -90 0"};
  // One piece of the grid, with its underside's middle 130 units over the floor's samples.
  const auto panel = [](const Keys& keys = {}) {
    Solid solid = Solid::box({0, 0, 131}, {64, 64, 140}, "black");
    solid.sideMaterials = {"", "", "", "", "white"};
    return Thing{"func_detail", keys, {}, {solid}};
  };
  Solid pool = Solid::box({0, 0, 0}, {64, 64, 16}, "*waterskip");
  pool.sideMaterials = {"", "", "", "", "", "*water"};
  const auto projector = [](Keys keys) {
    keys.insert(keys.end(), {{"delay", "3"}, {"light", "100"}, {"_anglescale", "0"}, {"_project_texture", "halves"}});
    return lamp(keys);
  };
  const Thing picture{"func_wall", {}, {}, {Solid::box({200, 200, 8}, {216, 216, 24}, "halves")}};
  const Vec3 underPanel(32, 32, 0);
  const Vec3 besidePanel(128, 32, 0);
  check({
      {"mangle", {lamp({down})}, {{kBelow, kFull}, {kAside, 0}}},
      {"yaw comes first", {lamp({{"mangle", "180 -53 0"}})}, {{kBelow, 0}, {kAside, 0}, {-kAside, kFullAside}}},
      {"angle", {lamp({down, {"angle", "100"}})}, {{kAside, kFullAside}}},
      {"with underscores",
       {lamp({{"_mangle", "0 -90 0"}, {"_angle", "100"}})},
       {{kAside, kFullAside}, {{192, 0, 0}, 0}}},
      {"_cone", {lamp({down, {"_cone", "50"}})}, {{kAside, kFullAside}}},
      {"_softangle",
       {lamp({down, {"angle", "120"}, {"_softangle", "20"}})},
       {{kAside, kFullAside * (0.8 - 0.5) / (0.985 - 0.5)}}},
      {"target", {lamp({{"target", "mark"}}), marker({72, 0, 33})}, {{kBelow, 0}, {kAside, kFullAside}}},
      {"_spotlightautofalloff",
       {lamp({{"target", "mark"}, {"angle", "90"}}), marker({0, 0, 1}), world({{"_spotlightautofalloff", "1"}})},
       {{kBelow, 75}}},
      // The picture's left half is white, and its right half black. Looking down, left is +y.
      {"_project_texture",
       {projector({{"_project_mangle", "0 -90 0"}, {"_project_fov", "60"}}), picture},
       {{{0, 48, 0}, 100}, {{0, -48, 0}, 0}, {{0, 96, 0}, 0}}},
      {"along mangle", {projector({down, {"angle", "170"}}), picture}, {{{0, 96, 0}, 100}, {{0, -48, 0}, 0}}},
      {"_surface",
       {lamp({{"_surface", "white"}}), panel()},
       {{underPanel, kFull}, {besidePanel, kFullAside}, {{-128, -224, 0}, 0}}},
      {"_surface_offset", {lamp({{"_surface", "white"}, {"_surface_offset", "30"}}), panel()}, {{underPanel, 100}}},
      {"_surface_spotlight",
       {lamp({{"_surface", "white"}, {"_surface_spotlight", "1"}}), panel()},
       {{underPanel, kFull}, {besidePanel, 0}}},
      {"_surflight_group",
       {lamp({{"_surface", "white"}, {"_surflight_group", "3"}}), lamp({{"_surface", "white"}, {"light", "900"}}),
        panel({{"_surflight_group", "3"}})},
       {{underPanel, kFull}}},
      {"a liquid shines upward only, and half as much again",
       {lamp({{"_surface", "*water"}, {"delay", "3"}, {"light", "100"}, {"_anglescale", "0"}}),
        {"func_group", {}, {}, {pool}}},
       {{kBelow, 75}}},
      {"a _surface that no face has", {lamp(), lamp({{"_surface", "white"}})}, {{kBelow, kFull}}, "light-texture"},
      {"an unknown delay", {lamp(), lamp({{"delay", "9"}})}, {{kBelow, kFull}}, "bad-light"},
  });
}

TEST_CASE("Quake's sun and sky") {
  const Keys::value_type sun{"_sunlight", "200"};
  const Keys::value_type slanted{"_sun_mangle", "0 -30 0"};
  const Thing block{"func_group", {}, {}, {Solid::box({-32, -32, 0}, {32, 32, 64}, "black")}};
  const Probe underSlab{.at = {0, 0, 60}, .normal = -Vec3::UnitZ()};
  const auto beneath = [&](double byte, double within) {
    return Probe{.at = underSlab.at, .byte = byte, .normal = underSlab.normal, .within = within};
  };
  Solid otherSky = Solid::box({128, 128, 248}, {256, 256, 256}, "sky2");
  check(
      {
          {"straight down, which still lights walls",
           {world({sun}), block},
           {{kAside, 100}, {.at = {32, 0, 32}, .byte = 50, .normal = Vec3::UnitX()}}},
          {"_sun_mangle", {world({sun, slanted}), block}, {{-kAside, 75}, {kAside, 0}}},
          {"_sunlight_mangle", {world({sun, {"_sunlight_mangle", "180 -30 0"}}), block}, {{-kAside, 0}, {kAside, 75}}},
          {"_sunlight_color", {world({sun, {"_sunlight_color", "0.5 1 1"}})}, {{kBelow, 50}}},
          {"_sun2", {world({sun, {"_sun2", "100"}, {"_sun2_mangle", "0 -30 0"}})}, {{kBelow, 137}}},
          {"_sun2_color", {world({{"_sun2", "200"}, {"_sun2_color", "0.5 1 1"}})}, {{kBelow, 50}}},
          {"the sun's other names",
           {world({{"_sun_light", "200"}, {"_sun_angle", "0 -30 0"}, {"_sun_color", "0.4 1 1"}})},
           {{kBelow, 30}}},
          {"_sunlight_color2", {world({{"_sunlight2", "200"}, {"_sunlight_color2", "0.5 1 1"}})}, {{kBelow, 38.9}}},
          {"_sunlight_color3",
           {world({{"_sunlight3", "800"}, {"_sunlight_color3", "0.5 1 1"}}), slab("func_group")},
           {beneath(28, 2)}},
          {"a lower dome as an entity",
           {lamp({{"_sunlight3", "1"}, {"light", "800"}, {"_color", "0.5 1 1"}}), slab("func_group")},
           {{kAside, 0}, beneath(28, 2)}},
          {"_deviance of a _sun",
           {lamp({{"_sun", "1"}, {"mangle", "0 -90 0"}, {"light", "200"}, {"_deviance", "40"}}), slab("func_group")},
           {{.at = {16, 0, 0}, .byte = 35, .within = 25}}},
          {"_dirt of a _sun",
           {lamp({{"_sun", "1"}, {"mangle", "0 -90 0"}, {"light", "200"}, {"_dirt", "1"}}), block},
           {{.at = {32, 0, 0}, .byte = 58, .within = 10}}},
          {"_sunlight_dirt",
           {world({sun, {"_sunlight_dirt", "1"}}), block},
           {{{224, 224, 0}, 100}, {.at = {32, 0, 0}, .byte = 58, .within = 10}}},
          {"_sunlight2_dirt",
           {world({{"_sunlight2", "200"}, {"_sunlight2_dirt", "1"}, {"_dirtscale", "100"}}), block},
           {{{48, 0, 0}, 0}}},
          {"_sunlight3_color",
           {world({{"_sunlight3", "800"}, {"_sunlight3_color", "0.5 1 1"}}), slab("func_group")},
           {beneath(28, 2)}},
          {"no penumbra", {world({sun}), slab("func_group")}, {{{16, 0, 0}, 0}, {{48, 0, 0}, 100}}},
          {"_sunlight_penumbra",
           {world({sun, {"_sunlight_penumbra", "40"}}), slab("func_group")},
           {{.at = {16, 0, 0}, .byte = 35, .within = 25}, {.at = {48, 0, 0}, .byte = 65, .within = 20}}},
          // The mean sine of the dome's suns is 0.55.
          {"_sunlight2",
           {world({{"_sunlight2", "200"}, {"_sunlight2_color", "1 0.5 1"}})},
           {{kBelow, 77.7}, {.at = kBelow, .byte = 38.9, .channel = 1}}},
          // The floor hides all but the lowest ring.
          {"_sunlight3", {world({{"_sunlight3", "800"}}), slab("func_group")}, {{kAside, 0}, beneath(57, 3)}},
          {"_sun", {lamp({{"_sun", "1"}, {"mangle", "0 -30 0"}, {"light", "200"}})}, {{kBelow, 75}, {{224, 0, 0}, 75}}},
          {"_sun with a target",
           {lamp({{"_sun", "1"}, {"target", "mark"}, {"style", "2"}}), marker({0, 0, 32})},
           {{{224, 0, 0}, 150, 2}}},
          {"a dome as an entity", {lamp({{"_sunlight2", "1"}, {"light", "200"}})}, {{kBelow, 77.7}}},
          {"_suntexture",
           {lamp({{"_sun", "1"}, {"mangle", "0 -90 0"}, {"_suntexture", "sky2"}}), {"func_group", {}, {}, {otherSky}}},
           {{kBelow, 0}, {{192, 192, 0}, 150}}},
          {"a _suntexture that no face has",
           {lamp({{"_sun", "1"}, {"mangle", "0 -90 0"}, {"_suntexture", "sky2"}}), world({{"light", "20"}})},
           {{kBelow, 10}},
           "light-texture"},
      },
      "sky");
}

TEST_CASE("A Quake map that leaks is lit as if it did not") {
  Workshop shop("quake");
  addLightTextures(shop);
  shop.options.allowLeaks = true;
  const std::vector things{lamp(), slab("func_detail"), world({{"_sunlight2", "200"}, {"_dirt", "1"}})};
  const World sealed = shop.build(roomWith(things));
  MapText open;
  std::vector<Solid> walls = roomAround({-256, -256, 0}, {256, 256, 256}, "black");
  walls.pop_back();
  open.add(walls);
  open.addEntity("light", kOverhead);
  open.addBrushEntity("func_detail", things[1].solids);
  open.setWorldKeys(things[2].keys);
  const World leaked = shop.build(open);
  REQUIRE_FALSE(leaked.isSealed());
  for (double x = -240; x <= 240; x += 16) {  // NOLINT(bugprone-float-loop-counter)
    CAPTURE(x);
    CHECK(byteAt(leaked, {{x, 16, 0}}) == Approx(byteAt(sealed, {{x, 16, 0}})).margin(1));
  }
}

TEST_CASE("Quake's switches keep their styles, and a changed light needs baking") {
  Workshop shop("quake");
  addLightTextures(shop);
  const Thing door = slab("func_door", {{"_switchableshadow", "1"}, {"wait", "3"}});
  const Thing first = lamp({{"targetname", "a"}});
  const Thing second = lamp({{"targetname", "b"}, {"target", "mark"}});
  CHECK(entitiesOf(shop.build(roomWith({first, door, second, marker(kSlabTop)})), "func_door")
            .at(0)
            .value("switchshadstyle") == "33");

  shop.options.redo.entities = true;
  Thing slower = door;
  slower.keys.back() = {"wait", "5"};
  const World updated = shop.build(roomWith({second, first, slower, marker(kSlabTop)}));
  CHECK(entitiesOf(updated, "light").at(0).value("style") == "34");
  CHECK(entitiesOf(updated, "func_door").at(0).value("switchshadstyle") == "33");

  Thing dimmer = first;
  dimmer.keys.emplace_back("light", "100");
  for (const std::vector<Thing>& things : {std::vector{dimmer, door, second, marker(kSlabTop)},
                                           {door, second, marker(kSlabTop)},
                                           {first, door, second, marker({64, 0, 32})},
                                           {first, slab("func_door"), second, marker(kSlabTop)},
                                           {first, door, second, marker(kSlabTop), world({{"_sunlight", "9"}})}}) {
    CHECK(diagnosticOf(shop.attempt(roomWith(things)), "needs-light").severity == Severity::Error);
  }
}

TEST_CASE("A Quake entity that turns to glass, or loses the name that switches its shadow, needs baking") {
  Workshop shop("quake");
  addLightTextures(shop);
  const auto mapWith = [](const Keys& door) {
    return roomWith(
        {lamp(), lamp({{"targetname", "a"}, {"_switchableshadow_target", "door"}}), slab("func_door", door)});
  };
  const Keys::value_type named{"targetname", "door"};
  shop.build(mapWith({named}));
  shop.options.redo.entities = true;
  CHECK(entitiesOf(shop.build(mapWith({named, {"alpha", "1"}})), "func_door").at(0).value("alpha") == "1");
  for (const Keys& door : {Keys{named, {"alpha", "0.5"}}, Keys{{"targetname", "gate"}}})
    CHECK(diagnosticOf(shop.attempt(mapWith(door)), "needs-light").severity == Severity::Error);
}

TEST_CASE("Quake's light is the same on any number of threads") {
  Workshop shop("quake");
  addLightTextures(shop);
  checkSameOnAnyThreads(shop, roomWith({lamp({{"_deviance", "8"}}), slab("func_detail_fence", {}, "{halves"),
                                        world({{"_bounce", "2"}, {"_dirt", "1"}, {"_sunlight2", "90"}})},
                                       "sky"));
}

}  // namespace mapc::test::quake_light
