#include "catch.h"
#include "collision/convex_mesh.h"
#include "lumps/bsp.h"
#include "seeds.h"
#include "support/bytes.h"
#include "workshop.h"

namespace mapc::test {
namespace {

struct PhysicsEntry {
  size_t offset;  ///< Of its first solid.
  int solids;
  std::string_view text;
};

PhysicsEntry entryOf(const World& world, int model) {
  for (ByteReader in(world.physics);;) {
    const auto [index, dataSize, textSize, solids] = in.read<std::array<int32_t, 4>>();
    const auto offset = static_cast<size_t>(in.take(dataSize).data() - world.physics.data());
    const std::string_view text = in.take(textSize);
    if (index == model) return {offset + 4, solids, text};
  }
}

World worldWithCube(const Workshop& shop) {
  MapText map = plainRoom();
  map.addBrushEntity(
      "func_physbox",
      {Solid::box({-64, -64, 64}, {64, 64, 192}), Solid::box({100, 0, 64}, {132, 32, 96}, "tools/toolsblocklight")},
      {{"origin", "0 0 128"}});
  return shop.build(map);
}

}  // namespace

TEST_CASE("a cube's physics solid has the numbers that Valve's has") {
  const Workshop shop;
  shop.addMaterial("grey", 0.5, "$surfaceprop wood");
  shop.write("scripts/surfaceproperties_manifest.txt", "surfaceproperties_manifest { file scripts/props.txt }");
  shop.write("scripts/props.txt", "default { density 2000 } light { density 700 } wood { base light }");
  const World world = worldWithCube(shop);
  const PhysicsEntry entry = entryOf(world, 1);
  const auto at = [&](int offset) {
    return ByteReader(world.physics, static_cast<int64_t>(entry.offset) + 28 + offset);
  };
  CHECK(at(-32).read<int32_t>() == 440);
  CHECK(at(12).read<float>() == Approx(1.22633));
  CHECK(at(24).read<float>() == Approx(2.79362));
  CHECK(at(28).read<uint32_t>() == (412 << 8 | 205));
  CHECK(at(32).read<int32_t>() == 384);
  CHECK(at(48).read<int32_t>() == 208);
  CHECK(at(56).read<uint32_t>() >> 8 == 21);
  CHECK(std::abs(at(256).read<float>()) == Approx(1.6129));
  CHECK(at(388).read<int32_t>() == -336);
  CHECK(at(408).read<uint8_t>() == 145);
  CHECK(entry.text.find("\"volume\" \"2048383.") != std::string::npos);
  CHECK(entry.text.find("\"mass\" \"23496.") != std::string::npos);
  CHECK(entry.text.find("\"surfaceprop\" \"wood\"") != std::string::npos);
}

TEST_CASE("the world's physics is grouped by what it stops") {
  Workshop shop;
  MapText map = plainRoom();
  map.add({Solid::box({0, 0, 0}, {32, 32, 32}, "tools/toolsplayerclip"),
           Solid::box({64, 0, 0}, {96, 32, 32}, "tools/toolsinvisible")});
  const World old = shop.build(map);
  CHECK(entryOf(old, 0).solids == 2);
  CHECK(
      entryOf(old, 0).text.starts_with("staticsolid {\n\"index\" \"0\"\n\"contents\" \"33570827\"\n}\nstaticsolid "
                                       "{\n\"index\" \"1\"\n\"contents\" \"65536\""));
  shop.options.target = findTarget("portal2");
  CHECK(entryOf(shop.build(map), 0).solids == 3);
}

TEST_CASE("brush entities of any shape get sound physics") {
  // In 679 the hull round a model has a narrow triangle in a facet that is not quite flat.
  const int seed = GENERATE(from_range(seeds(0, 15, {679})));
  CAPTURE(seed);
  Random random(seed);
  MapText map = plainRoom();
  for (int i = 0; i < 4; ++i)
    map.addBrushEntity("func_brush", randomPile(random, 1 + 3 * i, {Vec3(-100, -100, 100), Vec3(100, 100, 150)}));
  // Rounding splits a cone's tip into a tangle of tiny edges.
  Solid cone{{Plane{-Vec3::UnitZ(), 0}}};
  for (int i = 0; i < 13; ++i)
    cone.planes.push_back(Plane::through({0, 0, 90}, rotationOf({-25, 360.0 * i / 13, 0}).col(0)));
  map.add(cone.moved(Eigen::Translation3d(1500, 1500, 100) * random.motion(0)));
  map.addBrushEntity("trigger_once", {cone.moved(random.motion(3000))});
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(map);
  for (int model = 0; model < 6; ++model) CHECK(entryOf(world, model).solids == 1);
}

TEST_CASE("the physics check finds damage to anything that the engine follows") {
  const World sound = worldWithCube(Workshop());
  REQUIRE(faultsOf(writeBsp(sound)).empty());
  const size_t surface = entryOf(sound, 1).offset + 28;
  const auto isFound = [&](size_t byte, int bit) {
    World damaged = sound;
    damaged.physics[byte] = static_cast<char>(damaged.physics[byte] ^ 1 << bit);
    return !faultsOf(writeBsp(damaged)).empty();
  };
  // Every bit of each triangle's own number and of its edges.
  for (size_t word = 0; word < 48; ++word) {
    for (int bit = 0; bit < (word % 4 == 0 ? 12 : 31); ++bit)
      REQUIRE(isFound(surface + 64 + 4 * word + bit / 8, bit % 8));
  }
  // The framing, the tags, sizes and offsets, and the sign of each coordinate.
  for (const size_t byte : {size_t{4}, size_t{8}, size_t{12}, size_t{16}}) CHECK(isFound(byte, 1));
  for (const int offset : {-28, -23, -20, 29, 32, 44, 48, 55, 56, 57, 60, 384, 388})
    CHECK(isFound(surface + offset, 2));
  for (size_t point = 0; point < 8; ++point) CHECK(isFound(surface + 256 + 16 * point + 4 * (point % 3) + 3, 7));
  CHECK(isFound(surface + 27, 6));   // the solid's radius
  CHECK(isFound(surface + 407, 6));  // the node's
  CHECK(isFound(surface + 408, 7));  // its box

  World selfPiercing = sound;
  overwrite<uint32_t>(selfPiercing.physics, surface + 64, 0);
  CHECK_FALSE(faultsOf(writeBsp(selfPiercing)).empty());
  World cutShort = sound;
  cutShort.physics.resize(sound.physics.size() - 16);
  CHECK_FALSE(faultsOf(writeBsp(cutShort)).empty());
}

TEST_CASE("a box touches a brush's bevelled planes only where it touches the brush") {
  const int seed = GENERATE(from_range(seeds(0, 12)));
  CAPTURE(seed);
  Random random(seed);
  Solid solid = Solid::box({-60, -20, -40}, {60, 20, 40});
  solid.planes.push_back({random.direction(), 5});
  solid = solid.moved(random.motion(0));
  MapText map = plainRoom();
  map.addBrushEntity("func_brush", {solid});
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(map);
  const std::span sides = world.brushes.back().sides.of(world.brushSides);
  for (int i = 0; i < 6; ++i) CHECK(world.plane(sides[i].plane).normal == (i % 2 == 0 ? -1 : 1) * Vec3::Unit(i / 2));

  const Vec3 half(16, 16, 36);
  const auto overlaps = [&](const Vec3& middle, double growth) {
    std::vector<Plane> planes =
        Solid::box(middle - half - Vec3::Constant(growth), middle + half + Vec3::Constant(growth)).planes;
    planes.insert(planes.end(), solid.planes.begin(), solid.planes.end());
    return !Polytope(planes).empty();
  };
  for (int i = 0; i < 600; ++i) {
    const Vec3 middle = random.within(grown(Bounds(Vec3::Zero()), 90));
    if (overlaps(middle, 0.1) != overlaps(middle, -0.1)) continue;
    const bool engineSays = std::ranges::all_of(sides, [&](const World::BrushSide& side) {
      return world.plane(side.plane).distancesTo({middle - half, middle + half}).first < 0;
    });
    REQUIRE(engineSays == overlaps(middle, 0));
  }
}

TEST_CASE("a hull has the volume of what it holds, and a flat one is empty") {
  std::vector<Vec3> points(27);
  for (int i = 0; i < 27; ++i) points[i] = Vec3(i % 3, i / 3 % 3, std::div(i, 9).quot);
  const ConvexMesh hull = hullOf(points);
  const ConvexMesh* only = &hull;
  CHECK(hull.points.size() == 8);
  CHECK(massPropertiesOf({&only, 1}).volume == Approx(8));
  CHECK(hullOf(std::span(points).first(9)).triangles.empty());
}

}  // namespace mapc::test
