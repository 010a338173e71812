

#include "pvs/pvs.h"
#include "catch.h"
#include "classic_flow.h"
#include "portals/portals.h"
#include "pvs/chain_walk.h"
#include "pvs/flood_bound.h"
#include "workshop.h"

namespace mapc::test {
namespace {

/// A hall with screens at random, some of them slanted, turned as a whole for odd seeds.
struct Maze {
  Bounds room{Vec3(-512, -512, 0), Vec3(512, 512, 192)};
  Eigen::Isometry3d motion = Eigen::Isometry3d::Identity();
  std::vector<Solid> solids = roomAround(room.min(), room.max());
  World world;
  Tree tree;
  PortalGraph graph;

  Maze(Random& random, int screens, bool turned) {
    if (turned) motion = random.motion(8000);
    for (int i = 0; i < screens; ++i) {
      const double yaw = i % 3 == 0 ? random.between(0, 180) : 90 * random.below(2);
      const Vec3 middle = (random.within(grown(room, -64)) / 32).array().round() * 32;
      const Solid screen = Solid::box({-32.0 * (3 + random.below(6)), -8, i % 4 == 0 ? 0 : -200.0}, {128, 8, 200});
      solids.push_back(screen.moved(Eigen::Translation3d(middle) * Eigen::AngleAxisd(radians(yaw), Vec3::UnitZ())));
    }
    MapText map;
    for (Solid& solid : solids) map.add(solid = solid.moved(motion));
    // Entities all over the room keep every pocket of it open, but those near walls might be beyond them.
    for (int i = 0; i < 30; ++i) map.addEntity("info_target", motion * random.within(grown(room, -8)));
    Workshop shop;
    shop.options.stopAfter = Stage::Portals;
    world = shop.build(map);
    tree = world.treeOf(world.models.front());
    graph = makePortalGraph(tree, Contents::Empty);
  }

  /// Against the brushes themselves, with no help from the tree.
  [[nodiscard]] bool isClear(const Vec3& from, const Vec3& to) const {
    return std::ranges::none_of(solids, [&](const Solid& solid) {
      double enter = 0;
      double leave = 1;
      for (const Plane& plane : solid.planes) {
        const double a = plane.distanceTo(from) - 0.1;
        const double b = plane.distanceTo(to) - 0.1;
        if (a > 0 && b > 0) return false;
        if (a > 0) enter = std::max(enter, a / (a - b));
        if (b > 0) leave = std::min(leave, a / (a - b));
      }
      return enter <= leave;
    });
  }
};

int pairsIn(const BitMatrix& matrix) {
  int count = 0;
  for (int row = 0; row < matrix.rows(); ++row) count += countBits(matrix[row]);
  return count;
}

}  // namespace

TEST_CASE("no clear sightline is missing from the PVS") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Random random(seed);
  const Maze maze(random, 18, seed % 2 == 1);
  BitMatrix clear(maze.graph.clusterCount, maze.graph.clusterCount);
  for (int i = 0; i < 150000; ++i) {
    const Vec3 from = maze.motion * random.within(maze.room);
    const Vec3 to = maze.motion * random.within(maze.room);
    const int a = maze.tree.leaves[maze.tree.leafAt(from)].cluster;
    const int b = maze.tree.leaves[maze.tree.leafAt(to)].cluster;
    if (a >= 0 && b >= 0 && !testBit(clear[a], b) && maze.isClear(from, to)) setBit(clear[a], b);
  }
  REQUIRE(pairsIn(clear) > 5 * maze.graph.clusterCount);

  Runner runner(2);
  onEveryInstructionSet([&] {
    for (const Quality quality : {Quality::Fast, Quality::Normal, Quality::Final}) {
      const Visibility visibility = computeVisibility(maze.graph, quality, runner);
      int hidden = 0;
      for (int a = 0; a < clear.rows(); ++a)
        forEachBit(clear[a], [&](int b) { hidden += testBit(visibility.pvs[a], b) ? 0 : 1; });
      CHECK(hidden == 0);
    }
  });
}

TEST_CASE("merged beams see barely more than the classic walk, and far less than the flood") {
  const int seed = GENERATE(range(0, 6));
  CAPTURE(seed);
  Random random(seed);
  const Maze maze(random, 10, seed % 2 == 1);
  BitMatrix classic = classicFlow(maze.graph);
  for (int a = 0; a < classic.rows(); ++a) {
    forEachBit(classic[a], [&](int b) {
      if (!testBit(classic[b], a)) clearBit(classic[a], b);
    });
  }
  Runner runner(2);
  onEveryInstructionSet([&] {
    const Visibility normal = computeVisibility(maze.graph, Quality::Normal, runner);
    int hidden = 0;
    for (int a = 0; a < classic.rows(); ++a)
      forEachBit(classic[a], [&](int b) { hidden += testBit(normal.pvs[a], b) ? 0 : 1; });
    CHECK(hidden == 0);
    CHECK(pairsIn(normal.pvs) <= 1.03 * pairsIn(classic));
    CHECK(pairsIn(computeVisibility(maze.graph, Quality::Final, runner).pvs) <= 1.001 * pairsIn(classic));
    CHECK(pairsIn(computeVisibility(maze.graph, Quality::Fast, runner).pvs) > 1.05 * pairsIn(classic));
  });
}

TEST_CASE("a walk of chains that gives up early hides nothing that a whole one finds") {
  Random random(GENERATE(0, 1));
  const Maze maze(random, 10, false);
  const FlowGraph graph(maze.graph);
  Runner runner(2);
  const BitMatrix bounds = floodBounds(graph, runner);
  int gained = 0;
  for (int number = 0; number < graph.passageCount(); number += 7) {
    BitMatrix found(2, graph.clusterCount());
    const FlowTask task{graph, bounds, graph.passage(number), bounds[number]};
    walkChains(task, std::numeric_limits<int>::max(), found[0]);
    walkChains(task, number % 5, found[1]);
    forEachBit(found[0], [&](int cluster) { REQUIRE(testBit(found[1], cluster)); });
    gained += countBits(found[1]) - countBits(found[0]);
  }
  CHECK(gained > 0);
}

TEST_CASE("the PVS is symmetric, and the PAS is what the visible clusters see") {
  Random random(3);
  const Maze maze(random, 18, false);
  Runner runner(2);
  const Visibility visibility = computeVisibility(maze.graph, Quality::Normal, runner);
  const BitMatrix& pvs = visibility.pvs;
  for (int a = 0; a < pvs.rows(); ++a) {
    for (int b = 0; b < pvs.rows(); ++b) {
      bool shared = false;
      forEachBit(pvs[a], [&](int between) { shared |= testBit(pvs[between], b); });
      REQUIRE(testBit(pvs[a], b) == testBit(pvs[b], a));
      REQUIRE(testBit(visibility.pas[a], b) == shared);
    }
  }
}

TEST_CASE("a paper-thin leaf blocks no sight") {
  const double thickness = GENERATE(0.001, 0.008, 0.015, 0.03);
  PortalGraph graph{6, {}};
  for (const double x : {0.0, 100.0, 100 + thickness, 200.0, 200 + thickness}) {
    const int behind = countOf(graph.portals);
    graph.portals.push_back(
        {{Vec3::UnitX(), x}, {{x, 0, 0}, {x, 64, 0}, {x, 64, 64}, {x, 0, 64}}, {behind + 1, behind}});
  }
  Runner runner(1);
  CHECK(pairsIn(computeVisibility(graph, Quality::Normal, runner).pvs) == 36);
}

TEST_CASE("only leaves that see the sky draw it") {
  MapText map = plainRoom();
  map.add(roomAround({1000, 0, 0}, {1100, 100, 100}, "tools/toolsskybox"));
  map.addEntity("light_environment", {1050, 50, 50}, {{"_light", "255"}});
  const World world = Workshop().build(map);
  const Tree tree = world.treeOf(world.models.front());
  CHECK(world.leaves[tree.leafAt({1050, 50, 50})].flags == World::Leaf::kSees3dSky);
  CHECK(world.leaves[tree.leafAt({0, 0, 50})].flags == 0);
}

}  // namespace mapc::test
