// Maps that are drawn on the grid and then turned, as a whole, by a hair or by any angle.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catch.h"
#include "seeds.h"
#include "workshop.h"

namespace mapc::test {
namespace {

const Bounds kHall(Vec3(-512, -512, 0), Vec3(512, 512, 384));

/// Blocks large and small on a coarse grid, so that many share planes. Turned by a hair, the small sides snap back to
/// the axes and the large ones do not, which leaves many planes that are nearly the same.
struct Hall {
  Eigen::Isometry3d motion;
  std::vector<Solid> solids = roomAround(kHall.min(), kHall.max());
  MapText map;

  Hall(Random& random, double degrees) {
    const double angle = radians(random.between(0, degrees));
    motion = Eigen::Translation3d(random.motion(3000).translation()) * Eigen::AngleAxisd(angle, random.direction());
    for (int i = 0; i < 40; ++i) {
      const Vec3 min = (random.within({kHall.min(), Vec3(400, 400, 128)}) / 64).array().floor() * 64;
      Vec3 size;
      for (double& length : size) length = std::array{8, 16, 64, 128, 128, 384}[random.below(6)];
      solids.push_back(Solid::box(min, (min + size).cwiseMin(Vec3(512, 512, 192))));
    }
    for (Solid& solid : solids) solid = solid.moved(motion);
    map.add(solids);
    map.addEntity("info_player_start", motion * Vec3(0, 0, 300));
  }

  [[nodiscard]] double depthOf(const Vec3& point) const {
    double depth = -1e9;
    for (const Solid& solid : solids) depth = std::max(depth, solid.depthOf(point));
    return depth;
  }
};

/// Where a line first enters a solid leaf.
std::optional<Vec3> firstHit(const Tree& tree, TreeRef at, const Vec3& from, const Vec3& to) {
  if (at.isLeaf()) return tree.leaves[at.index()].isSolid() ? std::optional(from) : std::nullopt;
  const Tree::Node& node = tree.nodes[at.index()];
  const double first = node.plane.distanceTo(from);
  const double last = node.plane.distanceTo(to);
  const int near = first >= 0 ? kFront : kBack;
  if ((first >= 0) == (last >= 0)) return firstHit(tree, node.children[near], from, to);
  const Vec3 middle = from + (to - from) * first / (first - last);
  const std::optional<Vec3> sooner = firstHit(tree, node.children[near], from, middle);
  return sooner ? sooner : firstHit(tree, node.children[1 - near], middle, to);
}

}  // namespace

TEST_CASE("in a turned map a line is stopped by the brushes, and by nothing in the air") {
  // In 50 to 216 a thin leaf starts in a brush and ends in the air. In 12, 88 and 237 an edge bends onto a vertex.
  const int seed = GENERATE(from_range(seeds(0, 4, {50, 161, 188, 216, 12, 88, 237})));
  CAPTURE(seed);
  Random random(seed);
  const Hall hall(random, seed % 4 == 3 ? 360 : 0.3);
  Workshop shop(seed % 2 == 0 ? "quake" : "goldsrc");
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(hall.map);
  const Tree tree = world.treeOf(world.models.front());
  for (int line = 0; line < 2000; ++line) {
    const Vec3 from = hall.motion * random.within({Vec3(-500, -500, 200), Vec3(500, 500, 210)});
    const Vec3 way = hall.motion.linear() * (random.direction() - 0.5 * Vec3::UnitZ()).normalized();
    const Vec3 hit = firstHit(tree, tree.root, from, from + 2000 * way).value_or(from + 2000 * way);
    if (std::abs(hall.depthOf(hit)) > 0.15) FAIL(fmt::format("at {}", fmt::join(placeOf(hit), " ")));
  }
  SUCCEED();
}

TEST_CASE("a slit under 0.1 units wide at a corner is no leak, though a thin leaf runs through it") {
  const auto outcomeOf = [](double step, double end) {
    // The last piece of the west wall stands back by `step`, and the north wall stops at `end`.
    std::vector<Solid> walls = roomAround({0, -512, 0}, {64, 512, 384});
    walls[0] = Solid::box({-16, -512, 0}, {0, 400, 384});
    walls[3] = Solid::box({end, 512, 0}, {80, 528, 384});
    walls.push_back(Solid::box({-16, 400, 0}, {-step, 512, 384}));
    MapText map;
    map.add(walls);
    map.addEntity("info_player_start", {32, 0, 100});
    Workshop shop("quake");
    shop.options.stopAfter = Stage::Portals;
    return shop.attempt(map).outcome;
  };
  for (const double end : {-0.07, -0.04, 0.0}) CHECK(outcomeOf(0.07, end) == Outcome::Built);
  CHECK(outcomeOf(0.2, 0) == Outcome::Leaked);
}

TEST_CASE("a long beam that is turned by a hair stops a box no sooner than it should") {
  const Eigen::Isometry3d motion(Eigen::AngleAxisd(radians(0.08), Vec3(1, 1, 1).normalized()));
  // It lies on an edge, so the box meets only bevels.
  const double reach = 8 * std::sqrt(2);
  const Solid beam =
      Solid::box({-2000, -8, -8}, {2000, 8, 8}).moved(motion * Eigen::AngleAxisd(radians(45), Vec3::UnitX()));
  MapText map = plainRoom();
  map.addBrushEntity("func_wall", {beam});
  Workshop shop("goldsrc");
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(map);
  for (const double along : {-1900, 0, 1900}) {
    for (const Vec3& touching : {Vec3(0, 16, 0), Vec3(0, -16, 0), Vec3(0, 0, 36), Vec3(0, 0, -36)}) {
      for (const double gap : {-0.15, 0.15}) {
        const Vec3 point = motion * (along * Vec3::UnitX() + touching + (reach + gap) * touching.normalized());
        CHECK(isSolidInHull(world, 1, point, 1) == (gap < 0));
      }
    }
  }
}

TEST_CASE("an entity on the very outside of a wall is no leak, whichever way its place was rounded") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  const auto outcomeAt = [&](double x) {
    MapText map = plainRoom();
    map.addEntity("info_target", {x, 0, 100});
    return shop.attempt(map).outcome;
  };
  for (const double x : {-272.01, -272.0, 272.0, 272.01}) CHECK(outcomeAt(x) == Outcome::Built);
  CHECK(outcomeAt(272.2) == Outcome::Leaked);
}

#ifdef __x86_64__  // elsewhere a multiplication and an addition may be rounded as one
// The numbers are what released versions store. If they change, --only-ents refuses those versions' maps.
TEST_CASE("the prints of brushes off the grid are those of earlier releases") {
  // The two slopes of a pair are of one size and all but on one plane, so the last bits of their areas decide which
  // plane both take.
  std::string brushes;
  for (int pair = 0; pair < 16; ++pair) {
    for (const int twin : {0, 1}) {
      const Vec3 base(-200 + 96 * (pair % 4) + 40 * twin, -200 + 96 * (pair >> 2), 16 + twin / 128.0);
      const std::array<Vec3, 4> corners{base, base + Vec3(32.25, 0, 0), base + Vec3(3.5, 41.125 + pair, 17.75),
                                        base + Vec3(9.375, 30.5, -11.25)};
      brushes += "{\n";
      for (const auto& side : {std::array{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}) {
        for (const int corner : side) brushes += fmt::format("( {} ) ", fmt::join(placeOf(corners[corner]), " "));
        brushes += "grey [ 1 0 0 0 ] [ 0 0.6 0.8 0 ] 0 1 1\n";
      }
      brushes += "}\n";
    }
  }
  Workshop shop(GENERATE("quake", "goldsrc"));
  shop.options.stopAfter = Stage::Portals;
  const World world = shop.build(plainRoom().mapStr() + "{\n\"classname\" \"func_group\"\n" + brushes + "}\n");
  REQUIRE(world.brushPrints.at(0).size() == 6 + 32 + 1);
  uint32_t digest = 0;
  for (const World::BrushPrint& print : world.brushPrints[0]) digest = 31 * digest + print.hash;
  CHECK(digest == (shop.options.target->family == Family::Quake ? 0xF29AD8F0 : 0xFE09BFA2));
}
#endif

}  // namespace mapc::test
