#include "showroom.h"

#include "catch.h"
#include "command.h"
#include "crate.h"
#include "lumps/bsp.h"
#include "source_light.h"
#include "world/luxel_blend.h"

namespace mapc::test {
namespace {

Solid mound() {
  Solid solid = Solid::box({1036, 86, 0}, {1164, 214, 8});
  std::string normals;
  std::string distances;
  for (int row = 0; row < 5; ++row) {
    normals += fmt::format("\"row{}\" \"0 0 1 0 0 1 0 0 1 0 0 1 0 0 1\"\n", row);
    distances += fmt::format("\"row{0}\" \"0 {1} {2} {1} 0\"\n", row, row % 4 == 0 ? 0 : 16, row % 4 == 0 ? 0 : 32);
  }
  solid.lastSideText = fmt::format(
      "dispinfo {{\n\"power\" \"2\"\n\"startposition\" \"[1036 86 8]\"\nnormals {{{}}}\ndistances {{{}}}\n}}\n",
      normals, distances);
  return solid;
}

Texture stripes() {
  Texture texture = flatTexture("stripes");
  for (size_t i = 0; i < size_t{64} * 64; ++i) texture.mips[i] = i % 64 < 32 ? 1 : 2;
  texture.palette = std::string("\0\0\0\xC8\x28\x28\x28\x28\xC8", 9);
  texture.palette.resize(768);
  return texture;
}

}  // namespace

Showroom::Showroom(const std::string& target, bool leaks) : Workshop(target) {
  const bool isSource = target == "hl2";
  mapFile = isSource ? "level.vmf" : "level.map";
  arguments =
      fmt::format("{} --target {} --game .{}", mapFile, target, isSource ? " --both --static-prop-lighting" : "");
  MapText map;
  std::vector<Solid> walls = roomAround({-256, -256, 0}, {1280, 256, 256});
  walls[4].material = "stripes";
  floorBrush = map.add(walls[4]);
  floorSide = map.lastSideId();
  map.add({walls[1], walls[2], walls[3], walls[5]});
  map.add({Solid::box({-272, -256, 0}, {-256, -32, 256}), Solid::box({-272, 32, 0}, {-256, 256, 256}),
           Solid::box({-272, -32, 0}, {-256, 32, 96}), Solid::box({-272, -32, 160}, {-256, 32, 256})});
  if (!leaks) map.add(Solid::box({-272, -32, 96}, {-256, 32, 160}));
  map.add({Solid::box({256, -256, 0}, {272, 128, 256}), Solid::box({512, -128, 0}, {528, 256, 256}),
           Solid::box({768, -256, 0}, {784, 128, 256})});
  map.addBrushEntity("func_detail", {Solid::box({-40, -48, 96}, {40, 48, 104})});
  map.addBrushEntity("trigger_once", {Solid::box({-200, -200, 0}, {-140, -140, 64})});
  map.addEntity("info_player_start", {-200, 0, 40});
  const auto lamp = [&](const char* colour) {
    return isSource            ? Keys{{"_light", fmt::format("{} 300", colour)}}
           : target == "quake" ? Keys{{"light", "450"}, {"_color", colour}}
                               : Keys{{"_light", fmt::format("{} 200", colour)}};
  };
  map.addEntity("light", {-128, 0, 200}, lamp("255 240 200"));
  Keys switchable = lamp("100 255 100");
  switchable.insert(switchable.end(), {{"targetname", kMarkup}, {"spawnflags", "1"}});
  map.addEntity("light", {1024, 0, 128}, switchable);

  if (isSource) {
    map.add(mound());
    addProp(map, "crate", {-100, 150, 0});
    for (const auto& [name, bytes] : writeStaticModel(boxModel("crate"))) write(name, bytes);
    addMaterial("stripes", 0.3, "$basetexture stripes $bumpmap bumps $reflectivity \"[0.3 0.02 0.3]\"");
    write("materials/stripes.vtf", vtfOf(256, [](int s, int) {
            return s < 128 ? std::array{200, 40, 40, 255} : std::array{40, 40, 200, 255};
          }));
    write("materials/bumps.vtf", vtfOf(4, [](int, int) { return std::array{40, 128, 220, 255}; }));
  } else {
    addTexture(stripes());
    write("gfx/palette.lmp", stripes().palette.replace(384, 3, "\x80\x80\x80"));
  }
  write(mapFile, isSource ? map.str() : map.mapStr());
}

World Showroom::compile(const std::string& more) const {
  const int status = run(*this, fmt::format("build {} {}", arguments, more));
  INFO(read("output.txt"));
  REQUIRE(status == 0);
  World world = readBsp(read("level.bsp"), "level.bsp");
  if (std::filesystem::exists(path("level.lit"))) REQUIRE(readLit(read("level.lit"), world));
  return world;
}

void runScript(const Workshop& shop, const std::string& script, const std::string& arguments) {
  const int status =
      exitStatusOf(fmt::format("cd '{}' && NODE_PATH='{}' '{}' '{}/{}' {} >script.txt 2>&1", shop.path("").string(),
                               MAPC_NODE_PATH, MAPC_NODE, MAPC_BROWSER_TESTS, script, arguments));
  INFO(shop.read("script.txt"));
  CHECK(status == 0);
}

Rgb lightOnFloor(const World& world, const Vec3& point, int switchedOn) {
  const int index = facesAt(world, point, Vec3::UnitZ()).at(0);
  const World::Face& face = world.faces[index];
  const Texinfo& texinfo = world.texinfos[face.texinfo];
  const Lighting& lighting = world.lighting(DynamicRange::Low);
  const FaceLight& light = lighting.faces[index];
  Rgb sum = Rgb::Zero();
  for (int slot = 0; slot < light.styleCount() && light.firstLuxel >= 0; ++slot) {
    if (light.styles[slot] != 0 && light.styles[slot] != switchedOn) continue;
    sum += blendLuxels(lighting, face, light.firstLuxel + slot * texinfo.mapsPerStyle() * face.luxelCount(),
                       {texinfo.luxels[0].at(point), texinfo.luxels[1].at(point)});
  }
  return world.family == Family::Source ? Rgb(sum / 255) : Rgb((sum / 128).pow(2.2F));
}

}  // namespace mapc::test
