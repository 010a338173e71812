// Quake's and GoldSrc's trees, hulls, files, limits and partial rebuilds.

#include <fmt/format.h>

#include "catch.h"
#include "geometry/polytope.h"
#include "inspect/render.h"
#include "lumps/bsp.h"
#include "lumps/lightmap_pages.h"
#include "seeds.h"
#include "workshop.h"
#include "world/luxel_extents.h"

namespace mapc::test {
namespace {

const Bounds kRoom(Vec3(-256, -256, 0), Vec3(256, 256, 320));

/// How far a box is from a solid, along the direction that parts them best; negative where they overlap.
/// It tries every direction that can part two convex solids, and shares nothing with the compiler's bevels.
class Separation {
 public:
  Separation(const Solid& solid, const HullBox& box) {
    const Polytope shape(solid.planes);
    std::vector<Vec3> directions{Vec3::UnitX(), Vec3::UnitY(), Vec3::UnitZ()};
    for (const auto& [plane, winding] : shape.facets()) {
      directions.push_back(plane.normal);
      for (size_t i = 0; i < winding.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis)
          directions.push_back((winding[(i + 1) % winding.size()] - winding[i]).normalized().cross(Vec3::Unit(axis)));
      }
    }
    const Bounds extent(Vec3(box.min.data()), Vec3(box.max.data()));
    for (const Vec3& direction : directions) {
      if (direction.norm() < 1e-6) continue;
      for (const double sign : {1.0, -1.0}) {
        const Plane along{sign * direction.normalized(), 0};
        limits_.push_back({along.normal, shape.distancesTo(along).second - along.distancesTo(extent).first});
      }
    }
  }

  [[nodiscard]] double at(const Vec3& origin) const {
    double most = -1e9;
    for (const Plane& limit : limits_) most = std::max(most, limit.distanceTo(origin));
    return most;
  }

 private:
  std::vector<Plane> limits_;
};

/// The first point of a move that is in solid, as a share of it, and the plane that the engine then slides along.
struct Impact {
  double share;
  Vec3 normal;
};

std::optional<Impact> trace(const World& world, TreeRef at, const Vec3& from, const Vec3& way, Impact start,
                            double end) {
  if (at.isLeaf()) return at.index() == kHullSolid ? std::optional(start) : std::nullopt;
  const World::ClipNode& node = world.clipNodes[at.index()];
  const Plane plane = world.plane(node.plane);
  const double first = plane.distanceTo(from + start.share * way);
  const double last = plane.distanceTo(from + end * way);
  const int near = first >= 0 ? kFront : kBack;
  if ((first >= 0) == (last >= 0)) return trace(world, node.children[near], from, way, start, end);
  const Impact crossing{std::lerp(start.share, end, first / (first - last)),
                        near == kFront ? plane.normal : -plane.normal};
  const std::optional<Impact> sooner = trace(world, node.children[near], from, way, start, crossing.share);
  return sooner ? sooner : trace(world, node.children[1 - near], from, way, crossing, end);
}

struct Pile {
  MapText map;
  std::vector<Solid> solids = roomAround(kRoom.min(), kRoom.max());

  /// A third of the brushes are structure, and the rest detail of two levels.
  explicit Pile(Random& random) {
    map.add(solids);
    map.addEntity("info_player_start", {-200, -200, 250});
    const std::vector<Solid> pile = randomPile(random, 12, {Vec3(-180, -180, 0), Vec3(180, 180, 80)});
    for (size_t i = 0; i < pile.size(); ++i) {
      map.addBrushEntity(std::array{"func_group", "func_detail", "func_detail_wall"}[i % 3], {pile[i]},
                         {{"zhlt_detaillevel", std::to_string(i % 3)}});
      solids.push_back(pile[i]);
    }
  }
};

MapText furnishedRoom(Family family) {
  const bool isQuake = family == Family::Quake;
  MapText map = plainRoom();
  map.add(Solid::box({-64, -256, 0}, {-48, 100, 256}));
  map.add(Solid::box({0, 0, 0}, {128, 128, 32}, isQuake ? "*water" : "!water"));
  map.add(Solid::box({-256, -256, 250}, {0, 256, 256}, "sky"));
  map.addBrushEntity("func_detail", {Solid::box({100, -100, 0}, {140, -60, 40})},
                     {{"_minlight", isQuake ? "50" : "0.3"}, {"zhlt_detaillevel", "1"}});
  map.addBrushEntity("func_detail_fence", {Solid::box({100, -200, 0}, {104, -160, 40})});
  map.addBrushEntity("func_door", {Solid::box({-200, 100, 0}, {-160, 110, 90})}, {{"speed", "100"}});
  map.addBrushEntity("func_wall", {Solid::box({200, 200, 0}, {220, 220, 50})});
  map.addEntity("light", {60, 60, 150}, {{"_light", isQuake ? "300" : "255 200 100 300"}, {"_color", "1 0.5 0.2"}});
  map.addEntity("item_health", {-150, 0, 16});
  return map;
}

}  // namespace

TEST_CASE("a hull stops a box exactly where the brushes do") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  shop.options.stopAfter = Stage::Collision;
  // In 379 a narrow bevel is nearly on an axial plane, which would slice its brush.
  const int seed = GENERATE(from_range(seeds(0, 12, {379})));
  int impacts = 0;
  Random random(seed);
  const Pile pile(random);
  const World world = shop.build(pile.map);
  for (int hull = 0; hull < countOf(shop.options.target->geometry.hulls); ++hull) {
    CAPTURE(shop.options.target->name, seed, hull);
    std::vector<Separation> separations;
    for (const Solid& solid : pile.solids) separations.emplace_back(solid, shop.options.target->geometry.hulls[hull]);
    const auto gapAt = [&](const Vec3& origin) {
      double least = 1e9;
      for (const Separation& separation : separations) least = std::min(least, separation.at(origin));
      return least;
    };
    // From the open top of the room, down and along, and then sliding on as a player does.
    constexpr double kSlack = 0.1;
    for (int move = 0; move < 60; ++move) {
      Vec3 from = random.within({Vec3(-220, -220, 245), Vec3(220, 220, 250)});
      Vec3 way = random.within(kRoom) - from - Vec3(0, 0, 200);
      // Any nearer to a second brush, and rounding may have it start in that.
      for (int slide = 0; slide < 4 && gapAt(from) > kSlack / 2; ++slide) {
        CAPTURE(placeOf(from), placeOf(way));
        const std::optional<Impact> impact = trace(world, world.models[0].hulls[hull], from, way, {0, Vec3::Zero()}, 1);
        const Vec3 end = from + (impact ? impact->share : 1) * way;
        double nearest = 1e9;
        for (int step = 0; step <= 20; ++step) nearest = std::min(nearest, gapAt(from + (end - from) * step / 20));
        REQUIRE(nearest > -kSlack);
        if (!impact) break;
        ++impacts;
        // No invisible wall: a brush is there. No snag: the plane is one that the box can really move along and off.
        REQUIRE(gapAt(end) < kSlack);
        REQUIRE(gapAt(end - 0.5 * impact->normal) < 0);
        from = end + random.between(0.5, 1) * kSlack * impact->normal;
        way -= way.dot(impact->normal) * impact->normal;
      }
    }
  }
  CHECK(impacts > 160);
}

TEST_CASE("leaves agree with the brushes, and each exposed point has one face, on a node, that fits a lightmap") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  shop.options.stopAfter = Stage::Collision;
  // In 2081 one level of detail hides a side of another, and in 2423 rounding a corner to floats moves it over a luxel
  // line.
  const int seed = GENERATE(from_range(seeds(100, 112, {292, 2081, 2423})));
  CAPTURE(shop.options.target->name, seed);
  Random random(seed);
  const Pile pile(random);
  // Textures at any turn, shift and scale.
  std::string text = pile.map.mapStr();
  text = replaced(text, "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1",
                  fmt::format("[ 0.8 0.6 0 {} ] [ 0.6 -0.8 0 0 ] 0 0.3 0.7", seed));
  text = replaced(text, "[ 0 1 0 0 ] [ 0 0 -1 0 ] 0 1 1", "[ 0 1 0 0 ] [ 0 0 -1 0 ] 0 0.333333 0.1");
  const World world = shop.build(text);
  const Tree tree = world.treeOf(world.models.front());
  const auto depthAt = [&](const Vec3& point) {
    double most = -1e9;
    for (const Solid& solid : pile.solids) most = std::max(most, solid.depthOf(point));
    return most;
  };
  // Straight down from the open top of the room, so that no closed pocket is tried.
  for (int ray = 0; ray < 150; ++ray) {
    const Vec3 way = (random.direction() - Vec3(0, 0, 1.2)).normalized();
    Vec3 point = random.within({Vec3(-250, -250, 300), Vec3(250, 250, 310)});
    for (; depthAt(point) < -0.2; point -= std::max(depthAt(point) + 0.19, -30.0) * way)
      REQUIRE(tree.leaves[tree.leafAt(point)].isOpen());
    const Solid& hit =
        *std::ranges::max_element(pile.solids, {}, [&](const Solid& solid) { return solid.depthOf(point); });
    const Plane& side =
        *std::ranges::max_element(hit.planes, {}, [&](const Plane& plane) { return plane.distanceTo(point); });
    point -= side.distanceTo(point) * side.normal;
    if (depthAt(point + side.normal) > -0.99 || hit.depthOf(point - side.normal) < 0.99) continue;
    CAPTURE(placeOf(point));
    REQUIRE(tree.leaves[tree.leafAt(point - 0.5 * side.normal)].isSolid());
    const std::vector<int> faces = facesAt(world, point, side.normal);
    REQUIRE(faces.size() == 1);
    // A face may poke a hair into the next leaf.
    point += 0.2 * (centre(world.windingOf(world.faces[faces[0]])) - point).normalized();
    const auto isListedAt = [&](double height) {
      return std::ranges::count(world.leaves[tree.leafAt(point + height * side.normal)].faces.of(world.leafFaces),
                                faces[0]) == 1;
    };
    REQUIRE((isListedAt(0.02) || isListedAt(0.1)));
  }

  int onNodes = 0;
  for (const World::Node& node : world.nodes) {
    onNodes += node.faces.count;
    REQUIRE(node.children[0].code != node.children[1].code);
    for (const World::Face& face : node.faces.of(world.faces)) {
      REQUIRE(face.plane / 2 == node.plane / 2);
      REQUIRE(grown(node.box.bounds(), 0.1).contains(boundsOf(world.windingOf(face))));
    }
  }
  CHECK(onNodes == countOf(world.faces));
  for (const World::Face& face : world.faces) {
    REQUIRE(std::ranges::max(face.luxelSpan) <= 16);
    for (const ProjectionAxis& axis : world.texinfos[face.texinfo].texels)
      REQUIRE(luxelExtent(axis, world.windingOf(face)) == luxelExtent(axis, world.windingOf(face), Arithmetic::Floats));
  }
  for (int node = 0; node < countOf(world.clipNodes); ++node) {
    for (const TreeRef child : world.clipNodes[node].children) REQUIRE((child.isLeaf() || child.index() > node));
  }
}

TEST_CASE("a lightmap's extent is rounded as engines round it") {
  // 0.1F is a little over a tenth. Stored as a float, the product is 16 again.
  CHECK(luxelExtent({{0.1F, 0, 0}, 0}, {{0, 0, 0}, {160, 0, 0}}) == Range{0, 1});
  CHECK(luxelExtent({{1, 0, 0}, -0.5F}, {{0, 0, 0}, {17, 0, 0}}) == Range{-1, 3});
  const ProjectionAxis borderline{{0.1F, 0.1F, 0}, -1000};
  CHECK(luxelExtent(borderline, {{10000, 160, 0}}) == Range{1, 1});
  CHECK(luxelExtent(borderline, {{10000, 160, 0}}, Arithmetic::Floats) == Range{1, 0});

  Workshop shop("quake");
  const World world = shop.build(plainRoom());
  CHECK(world.faces.size() == 2 * 4 + 4 * 2);
}

TEST_CASE("a leak in any hull is reported, with a point file") {
  Workshop shop("goldsrc");
  MapText map;
  std::vector<Solid> walls = roomAround({-256, -256, 0}, {256, 256, 256});
  map.addEntity("info_player_start", {0, 0, 64});
  MapText open = map;
  open.add({walls.begin(), walls.end() - 1});
  CHECK(shop.attempt(open).outcome == Outcome::Leaked);
  CHECK(shop.read("level.pts").ends_with("\n0 0 64\n"));
  CHECK(std::ranges::count(shop.read("level.pts"), '\n') > 40);

  walls.back().sideMaterials = {"NOCLIP"};
  map.add(walls);
  const BuildReport report = shop.attempt(map);
  CHECK(report.outcome == Outcome::Leaked);
  CHECK(diagnosticOf(report, "leak").message.find("in clip hull 1") != std::string::npos);
  CHECK(!std::filesystem::exists(shop.path("level.bsp")));
  shop.options.allowLeaks = true;
  CHECK(!isSolidInHull(shop.build(map), 1, {0, 0, 264}));
  CHECK(!shop.build(open).isSealed());

  shop.options.allowLeaks = false;
  map.add(Solid::box({-272, -272, 280}, {272, 272, 290}, "CLIP"));
  const World capped = shop.build(map);
  CHECK(!isSolidInHull(capped, 3, {0, 0, 250}));
  CHECK(isSolidInHull(capped, 3, {0, 0, 500}));
  CHECK(!std::filesystem::exists(shop.path("level.pts")));
}

TEST_CASE("in Quake an entity that lies on the roof is no leak, and one above it is") {
  const Workshop shop("quake");
  const auto withItemAt = [](double height) {
    MapText map = plainRoom();
    map.addEntity("item_health", {0, 0, height});
    return map;
  };
  const BuildReport report = shop.attempt(withItemAt(272));
  CHECK(report.outcome == Outcome::Built);
  CHECK(diagnosticOf(report, "unplaced-entity").place == std::array{0.0, 0.0, 272.0});
  CHECK(shop.attempt(withItemAt(273)).outcome == Outcome::Leaked);
}

TEST_CASE("Quake fills the part of a hull that no entity reaches, but not a tight niche or where a teleporter leads") {
  const Workshop shop("quake");
  MapText map = plainRoom();
  map.addEntity("info_null", {-200, 0, 100});
  map.add(Solid::box({0, -256, 0}, {8, 256, 256}, "clip"));
  CHECK(isSolidInHull(shop.build(map), 1, {128, 0, 100}));
  MapText niche = map;
  niche.add(Solid::box({8, -256, 60}, {256, 256, 256}));
  niche.addEntity("monster_wizard", {128, 0, 28});
  CHECK(!isSolidInHull(shop.build(niche), 1, {128, 0, 27}));
  map.addEntity("info_teleport_destination", {128, 0, 0});
  CHECK(!isSolidInHull(shop.build(map), 1, {128, 0, 100}));
}

TEST_CASE("reading and writing gives the same bytes, at any thread count, and damage is refused") {
  Workshop shop(GENERATE("quake", "quake-bsp2", "quake-stock", "goldsrc", "svencoop"));
  const Target& target = *shop.options.target;
  CAPTURE(target.name);
  World world = shop.build(furnishedRoom(target.family));
  const std::string bytes = shop.read("level.bsp");
  CHECK(world.version == target.bspVersion);
  CHECK((writeBsp(world) == bytes));
  CHECK(std::filesystem::exists(shop.path("level.lit")) == (target.family == Family::Quake));
  Runner one(1);
  REQUIRE(buildMap(shop.options, one).outcome == Outcome::Built);
  CHECK((shop.read("level.bsp") == bytes));

  const Image image = render(world, {{{200, -20, 100}, {10, 150, 0}}, 32, 32}, one);
  const auto channel = [&](size_t first) {
    int sum = 0;
    for (size_t i = first; i < image.rgb.size(); i += 3) sum += i > image.rgb.size() / 2 ? image.rgb[i] : 0;
    return sum;
  };
  CHECK(channel(0) > channel(2) * 5 / 4);

  // Another compiler's map has no notes, and a cluster for each leaf.
  world.brushPrints.clear();
  world.namedLumps["OTHER"] = "kept";
  const std::string foreign = writeBsp(world);
  CHECK(readBsp(foreign, "").namedLumps.at("OTHER") == "kept");
  CHECK((writeBsp(readBsp(foreign, "")) == foreign));

  Random random(5);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = trial % 10 == 0 ? bytes.substr(0, random.below(countOf(bytes))) : bytes;
    for (int i = 0; i < 8 && !damaged.empty(); ++i)
      damaged[random.below(countOf(damaged))] = static_cast<char>(random.below(256));
    try {
      std::ignore = render(readBsp(damaged, ""), {{}, 2, 2}, one);
    } catch (const MapError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("a .lit file is written only for coloured light, and a stale one is removed") {
  const Workshop shop("quake");
  const std::string coloured = furnishedRoom(Family::Quake).mapStr();
  const World world = shop.build(coloured);
  const std::vector<Rgbe> grey = readBsp(shop.read("level.bsp"), "").lighting(DynamicRange::Low).luxels;
  CHECK(std::ranges::equal(grey, world.lighting(DynamicRange::Low).luxels, [](const Rgbe& a, const Rgbe& b) {
    return a.mantissas[1] == std::ranges::max(b.mantissas);
  }));
  shop.build(replaced(coloured, "1 0.5 0.2", "1 1 1"));
  CHECK(!std::filesystem::exists(shop.path("level.lit")));
}

TEST_CASE("lightmap pages are counted as the engine packs them") {
  const auto pages = [](const std::vector<std::array<int, 3>>& runs, const char* texture = "wall") {
    World world;
    world.family = Family::GoldSrc;
    world.textures.push_back({texture});
    world.texinfos.emplace_back();
    for (const auto& [count, width, height] : runs) {
      World::Face face;
      face.luxelSpan = {width - 1, height - 1};
      world.faces.insert(world.faces.end(), count, face);
    }
    return countLightmapPages(world);
  };
  // The last column is never used, so seven fit across where eight would.
  CHECK(pages({{7 * 8, 16, 16}}) == 1);
  CHECK(pages({{7 * 8 + 1, 16, 16}}) == 2);
  // Later ones go back to the gaps of earlier pages.
  CHECK(pages({{2 * 7 * 8, 16, 16}, {2 * 8, 15, 16}}) == 2);
  CHECK(pages({{2 * 7 * 8, 16, 16}, {2 * 8 + 1, 15, 16}}) == 3);
  CHECK(pages({{100, 16, 16}}, "WATER4b") == 0);
}

TEST_CASE("passing a limit names what uses it most, or makes Quake's file a BSP2") {
  Workshop shop("goldsrc");
  shop.addTextures({"fine"});
  MapText map = plainRoom();
  map.add(Solid::box({-256, -256, 0}, {256, 256, 2}, "fine"));
  const std::string fine =
      replaced(map.mapStr(), "fine [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1", "fine [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 0.03125 0.03125");
  const BuildReport report = shop.attempt(fine);
  CHECK(report.outcome == Outcome::Failed);
  CHECK_THAT(diagnosticOf(report, "limit").message,
             Catch::Matchers::Matches(".* lightmap pages.*'fine' takes the most.*"));
  CHECK(!std::filesystem::exists(shop.path("level.bsp")));
  shop.options.target = findTarget("svencoop");
  CHECK(shop.attempt(fine).outcome == Outcome::Built);

  MapText busy = plainRoom();
  Random random(1);
  busy.addBrushEntity("func_door", randomPile(random, 20, {Vec3(100, 100, 100), Vec3(120, 120, 120)}));
  const auto errorWith = [&](int Limits::*limit, int value) {
    Target small = *findTarget("goldsrc");
    small.limits.*limit = value;
    shop.options.target = &small;
    return diagnosticOf(shop.attempt(busy), "limit");
  };
  for (int Limits::*limit :
       {&Limits::clipNodes, &Limits::faces, &Limits::nodes, &Limits::planes, &Limits::worldLeaves}) {
    const Diagnostic error = errorWith(limit, limit == &Limits::worldLeaves ? 0 : 10);
    CHECK(error.place.has_value());
    if (limit != &Limits::worldLeaves) CHECK(error.source.line == lineOf(busy.mapStr(), "func_door") - 1);
    CHECK((error.message.find("the world") != std::string::npos) == (limit == &Limits::worldLeaves));
  }
  CHECK(errorWith(&Limits::models, 1).message.find("func_door takes the most") != std::string::npos);
  CHECK(errorWith(&Limits::textureBytes, 100).message.find("'grey' takes the most") != std::string::npos);

  Target narrow = *findTarget("quake");
  narrow.limits.clipNodes = 10;
  shop.options.target = &narrow;
  const BuildReport switched = shop.attempt(busy);
  CHECK(switched.target == "quake-bsp2");
  CHECK(std::ranges::count_if(switched.diagnostics.all(), [](const Diagnostic& each) {
          return each.severity == Severity::Warning && each.message.find("clip nodes") != std::string::npos;
        }) == 1);
  CHECK(shop.read("level.bsp").starts_with("BSP2"));
  shop.options.target = findTarget("quake");
  shop.options.redo.entities = true;
  CHECK(shop.build(busy).version == kBsp2Version);

  MapText far = plainRoom();
  far.addEntity("item_health", {5000, 0, 0}, {{"_nofill", "1"}});
  CHECK(hasDiagnostic(Workshop("goldsrc").attempt(far), "out-of-range"));
}

TEST_CASE("partial rebuilds of a .map give the bytes of a whole build, or name what is in the way") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  const std::string first = furnishedRoom(shop.options.target->family).mapStr();
  const auto files = [&] {
    return shop.read("level.bsp") + (std::filesystem::exists(shop.path("level.lit")) ? shop.read("level.lit") : "");
  };
  const auto whole = [&](const std::string& text, Stage last = Stage::Write) {
    shop.options.redo = {};
    shop.options.stopAfter = last;
    shop.build(text);
    shop.options.stopAfter = Stage::Write;
    return files();
  };
  const auto checkRedo = [&](Redo redo, const std::string& text, Stage last = Stage::Write) {
    const std::string expected = whole(text);
    whole(first, last);
    shop.options.redo = redo;
    shop.build(text);
    CHECK((files() == expected));
  };
  checkRedo({.entities = true}, replaced(first, "\"speed\" \"100\"", "\"speed\" \"250\""));
  checkRedo({.light = true}, replaced(first, "60 60 150", "-150 -60 100"));
  checkRedo({.vis = true}, first);
  checkRedo({.vis = true, .light = true}, first, Stage::Collision);

  const std::string old = whole(first);
  shop.options.redo = {.entities = true};
  const auto refusal = [&](const std::string& text, const char* code = "needs-full-build") {
    const BuildReport report = shop.attempt(text);
    CHECK(report.outcome == Outcome::Failed);
    CHECK((files() == old));
    return diagnosticOf(report, code);
  };
  const std::string moved = replaced(first, "( 220 ", "( 224 ");
  CHECK(refusal(moved).source.line == lineOf(moved, "func_wall") + 1);
  CHECK(refusal(replaced(first, "_minlight\" \"", "_minlight\" \"1")).place == std::array{120.0, -80.0, 20.0});
  CHECK(refusal(replaced(first, "func_detail_fence", "func_detail_illusionary")).place ==
        std::array{102.0, -180.0, 20.0});
  refusal(replaced(first, "-150 0 16", "-150 0 900"));
  refusal(replaced(first, "60 60 150", "60 60 100"), "needs-light");

  // Models keep their numbers when an entity goes.
  const size_t door = first.find("{\n\"classname\" \"func_door\"");
  const World world = shop.build(first.substr(0, door) + first.substr(first.find("{\n\"classname\" \"func_wall\"")));
  CHECK(findEntity(world, "func_wall")->value("model") == "*2");
}

TEST_CASE("a partial rebuild notices a pocket, the order of overlapping brushes and a new picture") {
  Workshop shop("quake");
  shop.addTextures({"red"});
  const auto mapWith = [](bool isSwapped) {
    MapText map = plainRoom();
    map.addEntity("info_null", {-200, 0, 100});
    map.add(Solid::box({0, -256, 0}, {8, 256, 256}, "clip"));
    for (const bool isRed : {isSwapped, !isSwapped})
      map.add(Solid::box({-99, 0, 0}, {-64, 32, 32}, isRed ? "red" : "late"));
    map.add(Solid::box({-99, 100, 0}, {-64, 132, 32}, "late"));
    return map;
  };
  shop.build(mapWith(false));
  shop.options.redo.entities = true;
  CHECK(hasDiagnostic(shop.attempt(mapWith(true)), "needs-full-build"));
  for (const double height : {0, 64}) {
    MapText map = mapWith(false);
    map.addEntity("monster_army", {128, 0, height});
    CHECK(diagnosticOf(shop.attempt(map), "needs-full-build").place == std::array{128.0, 0.0, height});
  }
  const auto width = [&] {
    const World world = shop.build(mapWith(false));
    return std::ranges::find(world.textures, "late", &Texture::name)->width;
  };
  CHECK(width() == 16);
  shop.addTextures({"late"});
  CHECK(width() == 64);
  std::filesystem::remove(shop.path("textures.wad"));
  CHECK(width() == 64);
}

}  // namespace mapc::test
