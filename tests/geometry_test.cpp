#include <map>
#include <sstream>

#include "catch.h"
#include "seeds.h"
#include "support/text.h"
#include "workshop.h"

namespace mapc::test {
namespace {

/// Points nearer than this to a surface may fall on either side of it, since the map's numbers were rounded.
constexpr double kDoubt = 0.15;

/// The walls of a room, each made of `tiles` by `tiles` brushes that only touch.
std::vector<std::vector<Solid>> tiledWalls(const Vec3& half, int tiles, bool mitred) {
  std::vector<std::vector<Solid>> walls;
  for (const Solid& wall : roomAround(-half, half, "grey", mitred)) {
    const Bounds box = Polytope(wall.planes).bounds();
    const int across = countOf(walls) / 2;
    Vec3 step = box.sizes() / tiles;
    step[across] = box.sizes()[across];
    std::vector<Solid>& pieces = walls.emplace_back();
    for (int i = 0; i < tiles * tiles; ++i) {
      const auto [row, column] = std::div(i, tiles);
      const Vec3 min =
          box.min() + step.cwiseProduct(row * Vec3::Unit((across + 1) % 3) + column * Vec3::Unit((across + 2) % 3));
      pieces.push_back(Solid::box(min, min + step));
    }
  }
  return walls;
}

struct Pile {
  std::vector<Solid> structure;
  std::vector<Solid> detail;
  Bounds room{Vec3::Constant(-384), Vec3::Constant(384)};
  Eigen::Isometry3d motion = Eigen::Isometry3d::Identity();
  MapText map;

  explicit Pile(Random& random, bool turned) {
    if (turned) motion = random.motion(2000);
    structure = randomPile(random, 14, grown(room, -200));
    std::ranges::copy(roomAround(room.min(), room.max()), std::back_inserter(structure));
    detail = randomPile(random, 6, grown(room, -200));
    for (Solid& solid : structure) solid = solid.moved(motion);
    for (Solid& solid : detail) solid = solid.moved(motion);
    map.add(structure);
    map.addBrushEntity("func_detail", detail);
    map.addEntity("info_player_start", motion * Vec3(370, 370, 370));
  }

  static double depthIn(const std::vector<Solid>& solids, const Vec3& point) {
    double depth = -std::numeric_limits<double>::infinity();
    for (const Solid& solid : solids) depth = std::max(depth, solid.depthOf(point));
    return depth;
  }
};

Vec3 pointOn(const Winding& winding, Random& random) {
  Vec3 sum = Vec3::Zero();
  double total = 0;
  for (const Vec3& corner : winding) {
    const double weight = std::pow(random.between(0.05, 1), 3);
    sum += weight * corner;
    total += weight;
  }
  return sum / total;
}

/// How often each directed edge occurs among the triangles that the engine draws.
std::map<std::pair<int, int>, int> drawnEdges(const World& world) {
  std::map<std::pair<int, int>, int> edges;
  for (const World::Face& face : world.faces) {
    std::vector<int> corners;
    for (int i = 2; i < face.edges.count && face.primitives.count == 0; ++i)
      corners.insert(corners.end(), {0, i - 1, i});
    for (const World::Primitive& primitive : face.primitives.of(world.primitives))
      std::ranges::copy(primitive.indices.of(world.primitiveIndices), std::back_inserter(corners));
    REQUIRE(countOf(corners) == 3 * (face.edges.count - 2));
    const auto vertex = [&](size_t i) { return world.startOf(world.surfaceEdges[face.edges.first + corners[i]]); };
    for (size_t i = 0; i < corners.size(); i += 3) {
      const Vec3f cross = (world.vertices[vertex(i + 1)] - world.vertices[vertex(i)])
                              .cross(world.vertices[vertex(i + 2)] - world.vertices[vertex(i)]);
      REQUIRE(cross.dot(world.planes[face.plane].normal) < 0);  // clockwise, and not flat
      for (size_t e = 0; e < 3; ++e) ++edges[{vertex(i + e), vertex(i + (e + 1) % 3)}];
    }
  }
  return edges;
}

}  // namespace

TEST_CASE("a room turned and moved off the grid never leaks, and without a wall always does") {
  // 646 is turned so little that in floats its normals have a 1.
  const int seed = GENERATE(from_range(seeds(0, 200, {646})));
  CAPTURE(seed);
  Random random(seed);
  const Eigen::Isometry3d motion = random.motion(6000);
  const Vec3 half = random.within({Vec3::Constant(48), Vec3::Constant(700)});
  const auto walls = tiledWalls(half, 1 + seed % 4, seed / 4 % 2 == 1);
  const auto mapWithout = [&](int missing) {
    MapText map;
    for (int wall = 0; wall < 6; ++wall) {
      for (size_t i = 0; i < walls[wall].size() && wall != missing; ++i) map.add(walls[wall][i].moved(motion));
    }
    map.addEntity("info_player_start", motion.translation());
    return map.str();
  };
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(mapWithout(-1));
  const Tree tree = world.treeOf(world.models.front());
  for (int i = 0; i < 50; ++i) {
    CHECK_FALSE(tree.leaves[tree.leafAt(motion * random.within(grown({-half, half}, -kDoubt)))].isSolid());
    CHECK(tree.leaves[tree.leafAt(motion * (random.direction() * (half.norm() + 1)))].isSolid());
  }
  CHECK(shop.attempt(mapWithout(random.below(6))).outcome == Outcome::Leaked);
}

TEST_CASE("in a pile of brushes, contents are those of the brushes and each exposed point has one face") {
  const int seed = GENERATE(from_range(seeds(0, 60, {325})));
  CAPTURE(seed);
  Random random(seed);
  const Pile pile(random, seed % 2 == 1);
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(pile.map);
  const Tree tree = world.treeOf(world.models.front());

  for (int i = 0; i < 1000; ++i) {
    const Vec3 point = pile.motion * random.within(grown(pile.room, i % 2 == 0 ? 0 : -160));
    const double inStructure = Pile::depthIn(pile.structure, point);
    const double inAny = std::max(inStructure, Pile::depthIn(pile.detail, point));
    if (std::abs(inStructure) < kDoubt || std::abs(inAny) < kDoubt) continue;
    CAPTURE(point.transpose());
    REQUIRE(tree.leaves[tree.leafAt(point)].isSolid() == (inStructure > 0));
    REQUIRE(hasAny(contentsAt(world, tree, point), Contents::Solid) == (inAny > 0));
  }

  std::vector<Solid> all = pile.structure;
  all.insert(all.end(), pile.detail.begin(), pile.detail.end());
  int exposed = 0;
  for (const Solid& solid : all) {
    const Polytope shape(solid.planes);
    for (const auto& [plane, winding] : shape.facets()) {
      for (int i = 0; i < 6; ++i) {
        const Vec3 point = pointOn(winding, random);
        if (std::ranges::count_if(solid.planes,
                                  [&](const Plane& side) { return side.distanceTo(point) > -kDoubt / 3; }) > 1)
          continue;
        const Vec3 before = point + 2 * kDoubt * plane.normal;
        CAPTURE(point.transpose());
        const std::vector<int> faces = facesAt(world, point, plane.normal);
        // Only detail may keep a buried part, where that saves faces.
        if (Pile::depthIn(pile.structure, before) > 4 * kDoubt)
          REQUIRE(std::ranges::none_of(faces, [&](int face) { return world.faces[face].onNode; }));
        // Where another brush meets this one at a shallow angle, which of them is on top is in doubt for some way.
        const Vec3 u = plane.normal.unitOrthogonal();
        const std::array<Vec3, 4> around{u, -u, plane.normal.cross(u), u.cross(plane.normal)};
        const auto isCovered = [&](const Vec3& step) { return Pile::depthIn(all, before + step) > -1.9 * kDoubt; };
        if (isCovered(Vec3::Zero()) || std::ranges::any_of(around, isCovered) ||
            !pile.room.contains(pile.motion.inverse() * before))
          continue;
        REQUIRE(faces.size() == 1);
        const Plane stored = world.plane(world.faces[faces.front()].plane);
        // A face may poke a hair into the next leaf, as in seed 325.
        const Vec3 inner = point + 0.5 * (centre(world.windingOf(world.faces[faces.front()])) - point).normalized();
        const auto isListedOver = [&](const Vec3& at) {
          return std::ranges::any_of(std::array{0.001, 0.06, 0.4}, [&](double height) {
            const World::Leaf& leaf = world.leaves[tree.leafAt(at + (height - stored.distanceTo(at)) * stored.normal)];
            return std::ranges::count(leaf.faces.of(world.leafFaces), faces.front()) == 1;
          });
        };
        REQUIRE((isListedOver(point) || isListedOver(inner)));
        ++exposed;
      }
    }
  }
  CHECK(exposed > 100);
}

TEST_CASE("the world's triangles close up, with no T-junction and none flat") {
  const int seed = GENERATE(from_range(seeds(0, 20)));
  CAPTURE(seed);
  Random random(seed);
  MapText map;
  map.add(roomAround({-640, -640, 0}, {640, 640, 512}));
  for (int i = 0; i < 40; ++i) {
    const Vec3 min = (random.within({Vec3(-600, -600, -40), Vec3(500, 500, 100)}) / 8).array().round() * 8;
    map.add(Solid::box(min, min + Vec3(24 + 8 * random.below(12), 24 + 8 * random.below(12), 48),
                       i % 2 == 0 ? "grey" : "black"));
  }
  // A comb puts more vertices on the floor's edge than one face may have.
  for (int i = 0; i < 40; ++i)
    map.add(Solid::box({-656, -640 + 8.0 * i, 0}, {-640, -632 + 8.0 * i, 8}, i % 2 == 0 ? "bumpy" : "black"));
  map.addEntity("info_player_start", {0, 0, 400});
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(map);

  const auto edges = drawnEdges(world);
  for (const auto& [edge, count] : edges) {
    const auto twin = edges.find({edge.second, edge.first});
    REQUIRE(twin != edges.end());
    REQUIRE(twin->second == count);
  }
  for (const World::Face& face : world.faces) {
    REQUIRE(face.edges.count <= 32);
    REQUIRE(std::max(face.luxelSpan[0], face.luxelSpan[1]) <= 33);
  }
}

TEST_CASE("faces that look alike merge, and are cut no more than their lightmaps need") {
  MapText map;
  for (const auto& wall : tiledWalls({512, 256, 128}, 4, true)) map.add(wall);
  map.addEntity("info_player_start", {8, 8, 8});
  CHECK(Workshop().build(map).faces.size() == 2 + 4 * 2);
}

TEST_CASE("detail makes no portal and does not seal") {
  Workshop shop;
  MapText map = plainRoom();
  map.add(Solid::box({-16, -256, 0}, {16, 100, 256}));
  shop.build(map);
  const std::string portals = shop.read("level.prt");
  Random random(1);
  map.addBrushEntity("func_detail", randomPile(random, 10, {Vec3(-100, -100, 100), Vec3(100, 100, 150)}));
  map.add(Solid::box({100, 100, 0}, {150, 150, 400}, "tools/toolsclip"));
  shop.build(map);
  CHECK(shop.read("level.prt") == portals);

  std::vector<Solid> walls = roomAround({-64, -64, -64}, {64, 64, 64});
  MapText open;
  open.addBrushEntity("func_detail", {walls.back()});
  walls.pop_back();
  open.add(walls);
  open.addEntity("info_player_start", {0, 0, 8});
  CHECK(shop.attempt(open.str()).outcome == Outcome::Leaked);
}

TEST_CASE("a hint cuts the tree along its hint side only") {
  MapText map = plainRoom();
  Solid hint = Solid::box({-256, -256, 37}, {256, 256, 75}, "tools/toolsskip");
  hint.sideMaterials = {"", "", "", "", "", "tools/toolshint"};
  map.add(hint);
  const World world = Workshop().build(map);
  const Tree tree = world.treeOf(world.models.front());
  Random random(1);
  for (int i = 0; i < 20; ++i) {
    const Vec3 at = random.within({Vec3(-255, -255, 0), Vec3(255, 255, 0)});
    CHECK(tree.leafAt(at + Vec3(0, 0, 74.5)) != tree.leafAt(at + Vec3(0, 0, 75.5)));
    CHECK(tree.leafAt(at + Vec3(0, 0, 36.5)) == tree.leafAt(at + Vec3(0, 0, 37.5)));
    CHECK(contentsAt(world, tree, at + Vec3(0, 0, 50)) == Contents::Empty);
  }
  CHECK(world.faces.size() == Workshop().build(plainRoom()).faces.size() + 4);
}

TEST_CASE("glass stops players but hides nothing, and rooms apart are areas apart") {
  MapText map = plainRoom();
  map.add(Solid::box({0, -256, 0}, {8, 256, 256}, "glass"));
  map.add(roomAround({1000, 0, 0}, {1100, 100, 100}));
  map.add(roomAround({2000, 0, 0}, {2100, 100, 100}));
  map.addEntity("info_target", {1050, 50, 50});
  const World world = Workshop().build(map);
  const Tree tree = world.treeOf(world.models.front());
  const auto leaf = [&](double x) { return tree.leaves[tree.leafAt({x, 50, 50})]; };
  CHECK(contentsAt(world, tree, {4, 50, 50}) == (Contents::Window | Contents::Translucent));
  CHECK(facesAt(world, {4, 50, 0}, Vec3::UnitZ()).size() == 1);
  CHECK(testBit(world.visibility.pvs[leaf(-100).cluster], leaf(100).cluster));
  CHECK(leaf(-100).area == leaf(100).area);
  CHECK(leaf(1050).area != leaf(100).area);
  CHECK(leaf(2050).isSolid());  // nothing is in it
  CHECK(world.areas.size() == 3);
}

TEST_CASE("a leak names its entity, leaves a trail through the hole, and keeps the old BSP") {
  Workshop shop;
  shop.build(plainRoom());
  const std::string before = shop.read("level.bsp");

  std::vector<Solid> walls = roomAround({-256, -256, 0}, {256, 256, 256});
  walls[1] = Solid::box({256, -272, -16}, {272, 255, 272});  // a slit one unit wide
  MapText map;
  map.add(walls);
  const int id = map.addEntity("light", {10, 20, 30}, {{"_light", "255"}});
  const BuildReport report = shop.attempt(map.str());
  CHECK(report.outcome == Outcome::Leaked);
  CHECK(diagnosticOf(report, "leak").source.editorId == id);
  CHECK(diagnosticOf(report, "leak").place == std::array<double, 3>{10, 20, 30});
  CHECK(shop.read("level.bsp") == before);

  std::vector<Vec3> trail;
  std::istringstream lines(shop.read("level.lin"));
  for (std::string line; std::getline(lines, line);)
    REQUIRE(parseNumbers(line, {trail.emplace_back().data(), 3}) == 3U);
  CHECK(trail.back() == Vec3(10, 20, 30));
  CHECK_FALSE(Bounds(Vec3(-272, -272, -16), Vec3(272, 272, 272)).contains(trail.front()));
  for (size_t i = 1; i < trail.size(); ++i) {
    for (int step = 0; step < 500; ++step)
      REQUIRE(Pile::depthIn(walls, trail[i - 1] + (trail[i] - trail[i - 1]) * step / 500) < 0.01);
  }

  shop.options.allowLeaks = true;
  const World leaked = shop.build(map);
  CHECK(leaked.visibility.empty());
  CHECK_FALSE(leaked.lighting(DynamicRange::Low).luxels.empty());
  CHECK_FALSE(std::filesystem::exists(shop.path("level.prt")));
  shop.build(plainRoom());
  CHECK_FALSE(std::filesystem::exists(shop.path("level.lin")));
}

TEST_CASE("an entity in the void leaks, unless it was simply left at the origin") {
  const Workshop shop;
  MapText map;
  map.add(roomAround({100, 100, 100}, {300, 300, 300}));
  map.addEntity("logic_auto", {0, 0, 0});
  CHECK(shop.attempt(map.str()).outcome == Outcome::Leaked);
  map.addEntity("info_player_start", {200, 200, 100});
  const BuildReport report = shop.attempt(map.str());
  CHECK(report.outcome == Outcome::Built);
  CHECK(diagnosticOf(report, "unplaced-entity").severity == Severity::Warning);
  map.addEntity("light", {5000, 0, 0});
  CHECK(shop.attempt(map.str()).outcome == Outcome::Leaked);
}

}  // namespace mapc::test
