#include "bsptree/plane_tally.h"
#include "catch.h"
#include "geometry/bounds_tree.h"
#include "geometry/wireframe.h"
#include "workshop.h"

namespace mapc::test {
namespace {

/// On a coarse grid and at few angles, so that planes often pass through corners and edges.
Plane coarsePlane(Random& random) {
  Vec3 normal = Vec3::Zero();
  while (normal.isZero()) normal = Vec3(random.below(3) - 1, random.below(3) - 1, random.below(3) - 1);
  return Plane::through(32 * Vec3(random.below(4), random.below(4), random.below(4)), normal.normalized());
}

}  // namespace

TEST_CASE("a wireframe is cut to the same solid as a polytope, however many walls meet in a corner") {
  const int seed = GENERATE(range(0, 200));
  CAPTURE(seed);
  Random random(seed);
  const Bounds box(Vec3::Constant(-128), Vec3::Constant(128));
  Wireframe frame(box);
  Polytope solid(box);
  for (int cut = 0; cut < 12; ++cut) {
    const Plane plane = seed % 2 == 0 ? coarsePlane(random) : coarsePlane(random).moved(random.motion(16));
    if (const auto [least, greatest] = solid.distancesTo(plane); least > -1 || greatest < 1) continue;
    frame = frame.behind(plane);
    solid = std::move(solid).split(plane).second;
    REQUIRE(2 * frame.edges().size() == 3 * frame.corners().size());
    const Plane probe = Plane().moved(random.motion(100));
    CHECK(frame.distancesTo(probe).first == Approx(solid.distancesTo(probe).first).margin(1e-6));
    CHECK(frame.distancesTo(probe).second == Approx(solid.distancesTo(probe).second).margin(1e-6));
    const Vec3 middle = centre(frame.corners());
    CHECK(frame.depthOf(middle) == Approx(solid.depthOf(middle)).margin(1e-6));
    CHECK(frame.depthOf(middle) > 0);
  }
}

TEST_CASE("a bounds tree finds the boxes that a search of all does") {
  const int count = GENERATE(0, 1, 8, 9, 64, 65, 700, 5000);
  Random random(count);
  const auto anyBox = [&] {
    // Thirds have no float, and make many boxes touch exactly.
    const Vec3 corner = random.within({Vec3::Zero(), Vec3::Constant(40)}).array().round() / 3;
    return random.below(20) == 0 ? Bounds() : Bounds(corner, ((3 * corner).array().round() + random.below(6)) / 3);
  };
  std::vector<Bounds> boxes(count);
  std::ranges::generate(boxes, anyBox);
  const BoundsTree tree(boxes);
  for (int query = 0; query < 100; ++query) {
    const Bounds box = anyBox();
    std::vector<int> all;
    for (int i = 0; i < count; ++i) {
      if (box.intersects(boxes[i])) all.push_back(i);
    }
    REQUIRE(tree.touching(box) == all);
  }
}

TEST_CASE("planes are tallied alike on every instruction set") {
  Random random(1);
  const auto pointOf = [](const Vec3& point) {
    return TallyPoint{static_cast<float>(point.x()), static_cast<float>(point.y()), static_cast<float>(point.z())};
  };
  const Wireframe cell(Bounds(Vec3::Constant(-128), Vec3::Constant(128)));
  std::vector<std::array<TallyPoint, 2>> edges;
  for (const Wireframe::Edge& edge : cell.edges())
    edges.push_back({pointOf(cell.corners()[edge.ends[0]]), pointOf(cell.corners()[edge.ends[1]])});
  std::vector<Winding> polygons(40);
  std::vector<CornerGroup> groups;
  for (Winding& polygon : polygons) {
    const Bounds near = grown(Bounds(random.within(cell.bounds())), 40);
    for (int left = 1 + random.below(2); left-- > 0;) {
      groups.push_back({{}, left == 0});
      for (TallyPoint& corner : groups.back().corners) corner = pointOf(polygon.emplace_back(random.within(near)));
    }
  }
  std::vector<Plane> planes(kMostTalliedPlanes - 3);
  PlaneTally tally{};
  for (Plane& plane : planes) {
    plane = coarsePlane(random);
    for (int axis = 0; axis < 3; ++axis) tally.normal[axis][tally.count] = pointOf(plane.normal)[axis];
    tally.dist[tally.count++] = static_cast<float>(plane.dist);
  }

  onEveryInstructionSet([&] {
    tallyPlanes(tally, groups, 1, edges);
    for (size_t lane = 0; lane < planes.size(); ++lane) {
      const auto countThat = [&](bool reachFront, bool reachBack) {
        return static_cast<float>(std::ranges::count_if(polygons, [&](const Winding& polygon) {
          const auto [least, greatest] = distancesTo(planes[lane], polygon);
          return (!reachFront || greatest > 1) && (!reachBack || least < -1);
        }));
      };
      CHECK(tally.inFront[lane] == countThat(true, false));
      CHECK(tally.behind[lane] == countThat(false, true));
      CHECK(tally.cut[lane] == countThat(true, true));
      for (const int side : {kFront, kBack}) {
        CHECK(tally.squaredLength[side][lane] ==
              Approx(cell.split(planes[lane])[side].bounds().diagonal().squaredNorm()).epsilon(1e-3));
      }
    }
  });
}

}  // namespace mapc::test
