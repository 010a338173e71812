#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "catch.h"
#include "workshop.h"

// Tables of small Quake and GoldSrc maps, each with the bytes that its lightmaps should hold.
namespace mapc::test {

/// 128 units over the floor's samples.
inline const Vec3 kOverhead(0, 0, 129);
inline const Vec3 kBelow(0, 0, 0);
/// 160 units from overhead, with a cosine of 0.8.
inline const Vec3 kAside(96, 0, 0);
inline const Vec3 kSlabTop(0, 0, 68);

/// An entity, or with the class "worldspawn" more keys for that.
struct Thing {
  std::string className;
  Keys keys = {};
  Vec3 origin = Vec3::Zero();
  std::vector<Solid> solids = {};
};

/// It hides kBelow from overhead, but not kAside.
inline Thing slab(const std::string& className, const Keys& keys = {}, const std::string& texture = "black") {
  return {className, keys, Vec3::Zero(), {Solid::box({-32, -32, 60}, {32, 32, 68}, texture)}};
}

/// A luxel of any face, and the byte that it should hold.
struct Probe {
  Vec3 at;
  double byte = 0;
  int style = 0;
  int channel = 0;
  Vec3 normal = Vec3::UnitZ();
  double within = 1.5;
};

struct LightCase {
  std::string name;
  std::vector<Thing> things;
  std::vector<Probe> probes;
  std::string warning = {};  ///< A code that the build must report.
};

/// What the luxel of a face that is nearest to a point holds, or black where the face lacks the style.
inline Rgb storedLight(const World& world, int index, const Vec3& point, int style = 0, int map = 0) {
  const World::Face& face = world.faces[index];
  const Texinfo& texinfo = world.texinfos[face.texinfo];
  const Lighting& lighting = world.lighting(DynamicRange::Low);
  const FaceLight& light = lighting.faces.at(index);
  const auto layer = static_cast<int>(std::ranges::find(light.styles, style) - light.styles.begin());
  if (layer == kStylesPerFace) return Rgb::Zero();
  const auto along = [&](int axis) {
    return static_cast<int>(std::round(texinfo.luxels[axis].at(point))) - face.luxelMin[axis];
  };
  const int luxel =
      (layer * texinfo.mapsPerStyle() + map) * face.luxelCount() + along(1) * (face.luxelSpan[0] + 1) + along(0);
  return lighting.luxels.at(light.firstLuxel + luxel).decode();
}

inline double byteAt(const World& world, const Probe& probe) {
  const auto holdsIt = [&](const World::Face& face) {
    return world.plane(face.plane).normal.dot(probe.normal) > 0.999 &&
           boundsOf(world.windingOf(face)).exteriorDistance(probe.at) < 0.1;
  };
  const auto face = std::ranges::find_if(world.faces, holdsIt);
  REQUIRE(face != world.faces.end());
  return storedLight(world, static_cast<int>(face - world.faces.begin()), probe.at, probe.style)[probe.channel];
}

/// The left half of "halves" is white, and that of "{halves" a hole. The rest of both is black.
inline void addLightTextures(Workshop& shop) {
  for (const char* name : {"black", "%black", "%64black"}) shop.addTexture(flatTexture(name, 0));
  shop.addTexture(flatTexture("white", 255));
  shop.addTextures({"sky", "sky2", "*water", "!water"});
  for (const char* name : {"halves", "{halves"}) {
    Texture halves = flatTexture(name, 0);
    for (size_t i = 0; i < halves.mips.size(); ++i) halves.mips[i] = i % 64 < 32 ? '\xFF' : '\0';
    shop.addTexture(halves);
  }
}

/// A room from -256 -256 0 to 256 256 256. Where its walls are sky, its floor is black.
inline MapText roomWith(const std::vector<Thing>& things, const std::string& walls = "black") {
  std::vector<Solid> room = roomAround({-256, -256, 0}, {256, 256, 256}, walls);
  if (walls == "sky") room[4].material = "black";
  MapText map;
  map.add(room);
  map.addEntity("info_player_start", {-200, -200, 40});
  for (const Thing& thing : things) {
    if (thing.className == "worldspawn") {
      map.setWorldKeys(thing.keys);
    } else if (thing.solids.empty()) {
      map.addEntity(thing.className, thing.origin, thing.keys);
    } else {
      map.addBrushEntity(thing.className, thing.solids, thing.keys);
    }
  }
  return map;
}

inline void checkLightCases(std::string_view target, const std::vector<LightCase>& cases, const std::string& walls) {
  Workshop shop(target);
  addLightTextures(shop);
  for (const LightCase& one : cases) {
    INFO(one.name);
    const MapText map = roomWith(one.things, walls);
    if (!one.warning.empty()) CHECK(diagnosticOf(shop.attempt(map), one.warning).source.line > 0);
    const World world = shop.build(map);
    for (const Probe& probe : one.probes) {
      INFO(fmt::format("at {} {} {} in style {}", probe.at.x(), probe.at.y(), probe.at.z(), probe.style));
      CHECK(byteAt(world, probe) == Approx(probe.byte).margin(probe.within));
    }
  }
}

/// The entities of a class in a built map.
inline std::vector<Entity> entitiesOf(const World& world, std::string_view className) {
  std::vector<Entity> found;
  std::ranges::copy_if(world.entities, std::back_inserter(found), [&](const Entity& e) { return e.is(className); });
  return found;
}

/// Builds on one thread and on several.
inline void checkSameOnAnyThreads(const Workshop& shop, const MapText& map) {
  shop.build(map);
  const std::string first = shop.read("level.bsp");
  for (const int threads : {1, 5}) {
    Runner runner(threads);
    REQUIRE(buildMap(shop.options, runner).outcome == Outcome::Built);
    CHECK((shop.read("level.bsp") == first));
  }
}

}  // namespace mapc::test
