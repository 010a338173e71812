// What Quake's light does once it has left its source.

#include "quake_light.h"

namespace mapc::test::quake_light {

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

}  // namespace mapc::test::quake_light
