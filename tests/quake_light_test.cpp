#include "light_rig.h"

namespace mapc::test {
namespace {

void check(const std::vector<LightCase>& cases, const std::string& walls = "black") {
  checkLightCases("quake", cases, walls);
}

Thing lamp(const Keys& keys = {}) { return {"light", keys, kOverhead}; }
Thing world(const Keys& keys) { return {"worldspawn", keys}; }
Thing marker(const Vec3& origin) { return {"info_null", {{"targetname", "mark"}}, origin}; }

/// The floor of a plain lamp, under it and aside.
constexpr double kFull = (300 - 128) / 2.0;
constexpr double kFullAside = (300 - 160) * 0.9 / 2;

}  // namespace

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

TEST_CASE("Quake's shadows") {
  const Keys::value_type shadow{"_shadow", "1"};
  const Thing shelf{"func_wall", {}, {}, {Solid::box({-16, -16, 16}, {16, 16, 33}, "black")}};
  const Vec3 onShelf(0, 0, 33);
  constexpr double kOnShelf = (300 - 95) / 2.0;
  const auto slabOverShelf = [&](const Keys& keys) {
    Thing both = slab("func_wall", keys);
    both.solids.push_back(shelf.solids.front());
    return both;
  };
  const Keys::value_type second{"_object_channel_mask", "2"};
  check({
      {"detail casts", {lamp(), slab("func_detail")}, {{kBelow, 0}}},
      {"unless told not to", {lamp(), slab("func_detail", {{"_shadow", "-1"}})}, {{kBelow, kFull}}},
      {"an illusion does not", {lamp(), slab("func_detail_illusionary")}, {{kBelow, kFull}}},
      {"unless told to", {lamp(), slab("func_detail_illusionary", {shadow})}, {{kBelow, 0}}},
      {"nor does an entity", {lamp(), slab("func_wall")}, {{kBelow, kFull}}},
      {"_shadow", {lamp(), slab("func_wall", {shadow})}, {{kBelow, 0}, {kAside, kFullAside}}},
      {"_shadow with no faces", {lamp(), slab("func_wall", {shadow}, "skip")}, {{kBelow, 0}}},
      {"_shadowself", {lamp(), slabOverShelf({{"_shadowself", "1"}})}, {{kBelow, kFull}, {onShelf, 0}}},
      {"_selfshadow", {lamp(), slabOverShelf({{"_selfshadow", "1"}})}, {{kBelow, kFull}, {onShelf, 0}}},
      {"_shadowworldonly",
       {lamp(), slab("func_wall", {{"_shadowworldonly", "1"}}), shelf},
       {{kBelow, 0}, {onShelf, kOnShelf}}},
      {"_switchableshadow",
       {lamp(), lamp({{"style", "5"}}), slab("func_wall", {{"_switchableshadow", "1"}})},
       {{kBelow, 0}, {kBelow, kFull, 32}, {kBelow, kFull, 5}, {kAside, kFullAside}, {kAside, 0, 32}}},
      {"_switchableshadow_target",
       {lamp(), lamp({{"targetname", "a"}, {"_switchableshadow_target", "door"}}),
        slab("func_door", {{"targetname", "door"}})},
       {{kBelow, 0}, {kBelow, kFull, 32}, {kAside, 0, 32}}},
      {"alpha", {lamp(), slab("func_wall", {shadow, {"alpha", "0.25"}})}, {{kBelow, 0.75 * kFull}}},
      {"_light_alpha", {lamp(), slab("func_detail", {{"_light_alpha", "0.5"}})}, {{kBelow, kFull / 2}}},
      // The left half of each repeat of the texture is a hole.
      {"a cut-out",
       {lamp({{"delay", "3"}, {"_anglescale", "0"}}), slab("func_detail_fence", {}, "{halves")},
       {{{32, 0, 0}, 150}, {{-32, 0, 0}, 0}}},
      {"the floor under a fence has the fence's shadow",
       {lamp({{"delay", "3"}, {"_anglescale", "0"}}),
        {"func_detail_fence", {}, {}, {Solid::box({-64, -64, 0}, {64, 64, 4}, "{halves")}}},
       {{{16, 16, 0}, 150}, {{48, 16, 0}, 0}}},
      {"what is wholly in a fence without faces",
       {lamp(), slab("func_group"), {"func_detail_fence", {}, {}, {Solid::box({-64, -64, 40}, {64, 64, 100}, "skip")}}},
       {{kSlabTop, 120}}},
      {"_light_twosided 0",
       {lamp(), slab("func_group", {{"_light_twosided", "0"}}, "*water")},
       {{.at = kSlabTop, .byte = 0, .normal = -Vec3::UnitZ()}}},
      {"a liquid casts none, and is lit from both sides",
       {lamp(), slab("func_group", {}, "*water")},
       {{kBelow, kFull}, {kSlabTop, 120}, {.at = kSlabTop, .byte = 119, .normal = -Vec3::UnitZ()}}},
      {"the inside of a mirrored face is lit by itself",
       {lamp(), slab("func_detail_illusionary", {{"_mirrorinside", "1"}})},
       {{kSlabTop, 120}, {.at = kSlabTop, .byte = 0, .normal = -Vec3::UnitZ()}}},
      {"_light_twosided",
       {lamp(), slab("func_wall", {{"_light_twosided", "1"}})},
       {{.at = {0, 0, 60}, .byte = 115, .normal = -Vec3::UnitZ()}}},
      {"channels keep lights apart",
       {lamp(), lamp({{"_light_channel_mask", "2"}, {"light", "100"}}), slab("func_wall", {second})},
       {{kBelow, kFull}, {kSlabTop, 20}}},
      {"_shadow_channel_mask", {lamp({{"_shadow_channel_mask", "3"}}), slab("func_wall", {second})}, {{kBelow, 0}}},
      {"a shadow channel that the world lacks",
       {lamp({{"_shadow_channel_mask", "2"}}), slab("func_group")},
       {{kBelow, kFull}}},
      {"a door's buried side",
       {lamp({{"delay", "3"}}), {"func_door", {}, {}, {Solid::box({-16, -16, 0}, {16, 16, 64}, "black")}}},
       {{.at = kBelow, .byte = 150, .normal = -Vec3::UnitZ()}}},
  });
}

TEST_CASE("Quake's least light and dirt") {
  const Keys::value_type least{"_minlight", "200"};
  const Keys::value_type dirt{"_dirt", "1"};
  // Half of what a luxel at the foot of a wall feels for is that wall.
  const auto atWall = [](double byte) { return Probe{.at = {256, 0, 0}, .byte = byte, .within = 4}; };
  const Vec3 nearWall(224, 0, 0);
  const auto even = [](const Keys& more = {}) {
    Thing light = lamp(more);
    light.keys.insert(light.keys.end(), {{"delay", "3"}, {"light", "200"}, {"_anglescale", "0"}});
    return light;
  };
  const auto ledge = [](const Keys& keys) {
    return Thing{"func_wall", keys, {}, {Solid::box({192, -32, 8}, {256, 32, 16}, "black")}};
  };
  check({
      {"light", {lamp(), world({{"light", "150"}})}, {{kBelow, kFull}, {kAside, 75}}},
      {"_minlight_color", {world({least, {"_minlight_color", "0.5 1 1"}})}, {{kBelow, 50}}},
      {"of an entity", {slab("func_wall", {least})}, {{kSlabTop, 100}, {kBelow, 0}}},
      {"of a group", {slab("func_group", {least, {"_minlight_color", "0.5 1 1"}})}, {{kSlabTop, 50}, {kAside, 0}}},
      {"_minlight_exclude",
       {world({{"light", "20"}}), slab("func_wall", {least, {"_minlight_exclude", "BLACK"}})},
       {{kSlabTop, 0}}},
      {"_minlight_exclude2", {slab("func_wall", {least, {"_minlight_exclude2", "black"}})}, {{kSlabTop, 0}}},
      {"_mincolor of the world", {world({least, {"_mincolor", "0.5 1 1"}})}, {{kBelow, 50}}},
      {"_mincolor of an entity", {slab("func_wall", {least, {"_mincolor", "0.5 1 1"}})}, {{kSlabTop, 50}}},
      {"_minlight -1", {world({least}), slab("func_wall", {{"_minlight", "-1"}})}, {{kSlabTop, 0}, {kBelow, 100}}},
      {"_dirty", {even(), world({{"_dirty", "1"}})}, {atWall(51)}},
      {"_dirtgain of one light", {even({dirt, {"_dirtgain", "2"}})}, {atWall(76)}},
      {"_lightignore", {lamp(), slab("func_wall", {{"_lightignore", "1"}, {"_minlight", "40"}})}, {{kSlabTop, 20}}},
      {"_dirt", {even(), world({dirt})}, {{kBelow, 100}, atWall(51), {.at = nearWall, .byte = 80, .within = 8}}},
      {"_dirtscale", {even(), world({dirt, {"_dirtscale", "0.5"}})}, {atWall(75)}},
      {"_dirtgain", {even(), world({dirt, {"_dirtgain", "2"}})}, {atWall(76)}},
      {"_dirtdepth", {even(), world({dirt, {"_dirtdepth", "30"}})}, {{nearWall, 100}}},
      {"_dirtangle", {even(), world({dirt, {"_dirtangle", "10"}})}, {{nearWall, 100}}},
      {"of one light", {even({dirt, {"_dirtscale", "0.5"}})}, {atWall(75)}},
      {"not of one light", {even({{"_dirt", "-1"}}), world({dirt})}, {atWall(100)}},
      {"of the least light", {world({least, dirt})}, {atWall(51)}},
      {"_minlight_dirt", {world({least, dirt, {"_minlight_dirt", "-1"}})}, {atWall(100)}},
      {"on an entity", {even(), world({dirt}), ledge({})}, {{.at = {256, 0, 16}, .byte = 51, .within = 4}}},
      {"not on an entity", {even(), world({dirt}), ledge({{"_dirt", "-1"}})}, {{{256, 0, 16}, 100}}},
  });
}

TEST_CASE("Quake's smoothing") {
  const Keys sun{{"_sunlight", "200"}, {"_anglescale", "1"}};
  const Solid cube = Solid::box({-32, -32, 0}, {32, 32, 64}, "black");
  // It leans on the cube, and turns 60 degrees from its top.
  Solid ramp = Solid::box({32, -32, 0}, {128, 32, 64}, "black");
  ramp.planes[1] = Plane::through({32, 0, 64}, {std::sqrt(0.75), 0, 0.5});
  ramp.planes.pop_back();
  const auto group = [](const Keys& keys, const std::vector<Solid>& solids) {
    return Thing{"func_group", keys, {}, solids};
  };
  const auto worldWith = [&](const Keys& more) {
    Thing thing = world(sun);
    thing.keys.insert(thing.keys.end(), more.begin(), more.end());
    return thing;
  };
  const Keys::value_type phong{"_phong", "1"};
  const Keys::value_type wide{"_phong_angle", "91"};
  const Probe flat{{32, 0, 64}, 100};
  const Probe curved{.at = {32, 0, 64}, .byte = 78, .within = 15};
  // The last luxel of this one's top is beyond its edge, over a slope that an awning shades.
  Solid hill = Solid::box({-32, -32, 0}, {128, 32, 64}, "black");
  hill.planes.push_back(Plane::through({40, 0, 64}, {0.5, 0, std::sqrt(0.75)}));
  const Thing awning = group({}, {Solid::box({42, -64, 100}, {128, 64, 108}, "black")});
  const Probe darkSide{.at = {0, 32, 64}, .byte = 0, .normal = Vec3::UnitY()};
  check(
      {
          {"none", {world(sun), group({}, {cube, ramp})}, {flat}},
          {"_phong", {world(sun), group({phong}, {cube, ramp})}, {curved}},
          {"of an entity", {world(sun), {"func_wall", {phong}, {}, {cube, ramp}}}, {curved}},
          {"no light goes round a right angle", {world(sun), group({phong}, {cube})}, {flat, darkSide}},
          {"samples stop at a sharp edge",
           {world(sun), group({}, {hill}), awning},
           {{.at = {40, 0, 64}, .byte = 100, .within = 10}}},
          {"and cross a smoothed one",
           {world(sun), group({phong}, {hill}), awning},
           {{.at = {40, 0, 64}, .byte = 0, .within = 25}}},
          {"_phong_angle", {world(sun), group({wide}, {cube})}, {curved}},
          {"a narrow _phong_angle", {world(sun), group({phong, {"_phong_angle", "45"}}, {cube, ramp})}, {flat}},
          {"_phong 0 wins", {world(sun), group({{"_phong", "0"}, wide}, {cube})}, {flat}},
          {"from worldspawn", {worldWith({phong}), {"func_wall", {}, {}, {cube, ramp}}}, {curved}},
          {"_phong 0 on worldspawn", {worldWith({{"_phong", "0"}}), group({phong}, {cube, ramp})}, {flat}},
          {"both faces must ask", {world(sun), group({phong}, {cube}), group({}, {ramp})}, {flat}},
          {"across groups", {world(sun), group({phong}, {cube}), group({phong}, {ramp})}, {curved}},
          {"_phong_group", {world(sun), group({phong}, {cube}), group({phong, {"_phong_group", "1"}}, {ramp})}, {flat}},
          {"_phong_group alone", {world(sun), group({{"_phong_group", "1"}}, {cube, ramp})}, {curved}},
          {"concave",
           {worldWith({wide}), group({}, {cube})},
           {{.at = {32, 0, 16}, .byte = 60, .normal = Vec3::UnitX(), .within = 40}}},
          {"_phong_angle_concave",
           {worldWith({wide}), group({{"_phong_angle_concave", "1"}}, {cube})},
           {curved, {.at = {32, 0, 0}, .byte = 0, .normal = Vec3::UnitX()}}},
      },
      "sky");
}

TEST_CASE("Quake's bounce") {
  // Every face gets 100, and passes on pi / 4 of it, roughly, since each is one lamp.
  const Keys even{{"delay", "3"}, {"light", "100"}, {"_anglescale", "0"}};
  Keys styled = even;
  styled.emplace_back("style", "5");
  const Keys::value_type once{"_bounce", "1"};
  const auto bounced = [](double share, int style = 0) {
    return Probe{.at = kBelow, .byte = 50 * (1 + share), .style = style, .within = 1 + 9 * share};
  };
  constexpr double kShare = std::numbers::pi / 4;
  check({
      {"off unless asked for", {lamp(even)}, {bounced(0)}},
      {"_bounce", {lamp(even), world({once})}, {bounced(kShare)}},
      {"twice", {lamp(even), world({{"_bounce", "2"}})}, {bounced(kShare + kShare * kShare)}},
      {"_bouncescale", {lamp(even), world({once, {"_bouncescale", "0.5"}})}, {bounced(kShare / 2)}},
      {"_bouncecolorscale", {lamp(even), world({once, {"_bouncecolorscale", "0.75"}})}, {bounced(kShare / 4)}},
      {"not in a style", {lamp(styled), world({once})}, {bounced(0, 5)}},
      {"_bouncestyled", {lamp(styled), world({once, {"_bouncestyled", "1"}})}, {bounced(kShare, 5)}},
      {"not from a group that says so",
       {lamp(even),
        world({once}),
        {"func_group", {{"_bounce", "-1"}}, {}, roomAround({-128, -128, 16}, {128, 128, 192})}},
       {{{0, 0, 16}, 50}}},
  });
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

}  // namespace mapc::test
