#pragma once

// Small Quake and GoldSrc maps that show what becomes of one brush.

#include "catch.h"
#include "leaves.h"
#include "workshop.h"

namespace mapc::test {

using C = Contents;

/// Every test brush is this cube, in the air.
inline const Bounds kCube(Vec3(0, 0, 96), Vec3(64, 64, 160));
inline const Vec3 kMiddle = kCube.center();
inline constexpr double kSideArea = 64 * 64;

inline Solid cube(const std::string& texture, std::vector<std::string> sides = {}) {
  Solid solid = Solid::box(kCube.min(), kCube.max(), texture);
  solid.sideMaterials = std::move(sides);
  return solid;
}

/// Builds without light.
struct CubeShop : Workshop {
  explicit CubeShop(std::string_view target) : Workshop(target) {
    options.stopAfter = Stage::Pvs;
    addTextures({"red", "blue"});
  }

  [[nodiscard]] World with(const std::string& className, const std::vector<Solid>& solids, const Keys& keys = {},
                           MapText map = plainRoom()) const {
    map.addBrushEntity(className, solids, keys);
    CHECK(!hasDiagnostic(attempt(map), "unknown-key"));
    return build(map);
  }
};

inline std::string hullsAt(const World& world, const Vec3& point, int model = 0) {
  std::string hulls;
  for (int hull = 1; hull <= (world.family == Family::Quake ? 2 : 3); ++hull) {
    if (isSolidInHull(world, hull, point, model)) hulls += std::to_string(hull);
  }
  return hulls;
}

/// How many of the cube's sides are drawn, from outside and inside.
inline double sidesDrawn(const World& world) {
  double sum = 0;
  for (const World::Face& face : world.faces)
    sum += grown(kCube, 1).contains(boundsOf(world.windingOf(face))) ? face.area : 0;
  return sum / kSideArea;
}

/// Two rooms, west and east, and between them a wall of this texture from x = -16 to 16.
inline MapText twoRooms(const std::string& className, const std::string& texture, const Keys& keys = {}) {
  MapText map = plainRoom();
  map.addEntity("info_null", {200, 0, 64});
  map.addBrushEntity(className, {Solid::box({-16, -256, 0}, {16, 256, 256}, texture)}, keys);
  return map;
}
inline const Vec3 kWest(-128, 8, 64);
inline const Vec3 kEast(128, 8, 64);

inline const World::Face& topFace(const World& world) {
  return world.faces[facesAt(world, {31, 33, 160}, Vec3::UnitZ()).at(0)];
}

}  // namespace mapc::test
