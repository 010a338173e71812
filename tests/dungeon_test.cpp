#include "dungeon/dungeon.h"

#include "assets/key_values.h"
#include "assets/vtf.h"
#include "catch.h"
#include "command.h"
#include "dungeon/cast.h"
#include "dungeon/content.h"
#include "dungeon/level_text.h"
#include "dungeon/partition.h"
#include "dungeon/plan.h"
#include "dungeon/turn.h"
#include "frontend/map_syntax.h"
#include "lumps/bsp.h"
#include "support/digest.h"
#include "walker.h"

namespace mapc::test {
namespace {

using dungeon::Dungeon;
using dungeon::generate;
using dungeon::Options;
using dungeon::Space;
using dungeon::Thing;
using Role = Thing::Role;

constexpr Options kEverything{.rooms = 12, .detail = true, .courtyards = true, .terrain = true, .degrees = 17.5};

Options anyOptions(Random& random, int mostRooms) {
  Options options{.seed = static_cast<uint64_t>(random.below(1 << 30)), .rooms = 1 + random.below(mostRooms)};
  if (random.below(2) == 0) options.floors = 1 + random.below(std::min(options.rooms, 4));
  options.detail = random.below(3) > 0;
  options.courtyards = random.below(2) > 0;
  options.terrain = random.below(3) > 0;
  options.degrees = std::array{0.0, 45.0, random.between(-360, 360)}.at(random.below(3));
  return options;
}

std::string flagsOf(const Options& options, const Target& target) {
  return fmt::format("--target {} --seed {} --rooms {} --rotate={}{}{}{}{}", target.name, options.seed, options.rooms,
                     options.degrees, options.floors ? fmt::format(" --floors {}", *options.floors) : "",
                     options.detail ? " --detail" : "", options.courtyards ? " --courtyards" : "",
                     options.terrain ? " --terrain" : "");
}

std::string textOf(const Dungeon& level) { return level.family == Family::Source ? vmfOf(level) : mapOf(level); }

/// Without a warning from the build or from `mapc check`.
World built(const Dungeon& level, const Target& target, Stage last) {
  Workshop shop;
  for (const auto& [name, bytes] : dungeon::contentOf(target.family)) shop.write(name, bytes);
  shop.options.target = &target;
  shop.options.quality = Quality::Fast;
  shop.options.stopAfter = last;
  if (target.family == Family::Source) {
    shop.options.game = shop.path(std::string(dungeon::kContentFolder));
    shop.options.pack = last == Stage::Write;
  } else {
    shop.options.source.replace_extension(".map");
  }
  const BuildReport report = shop.attempt(textOf(level));
  for (const Diagnostic& diagnostic : report.diagnostics.all()) {
    INFO(describe(diagnostic));
    CHECK(diagnostic.severity == Severity::Note);
  }
  REQUIRE(report.outcome == Outcome::Built);
  return readBsp(shop.read("level.bsp"), "level.bsp");
}

void checkPlayable(const Dungeon& level, const Target& target, const World& world) {
  const dungeon::Turn turn(level.degrees);
  const dungeon::Cast cast = dungeon::castOf(target);
  // Team Fortress has the largest player of Source's games.
  Walker player(world, 24, 82);
  const Walker monster(world, 32, 96);
  const Thing& start = *std::ranges::find(level.things, Role::Start, &Thing::role);
  player.roamFrom(turn.of(start.origin) - Vec3(0, 0, cast.playerOrigin));

  for (const Space& space : level.layout.spaces) {
    for (const dungeon::Cell& cell : dungeon::cellsOf(space.cells)) {
      const Vec3 middle = turn.of(dungeon::middleOf(cell, space.top));
      CAPTURE(placeOf(middle));
      REQUIRE(player.hasReached(middle - Vec3(0, 0, 64), space.top - 64 - space.level));
    }
  }
  const Tree tree = world.treeOf(world.models.front());
  for (const Thing& thing : level.things) {
    const Vec3 origin = turn.of(thing.origin);
    CAPTURE(thing.className, placeOf(origin));
    CHECK(std::ranges::any_of(world.entities, [&](const Entity& entity) {
      return entity.is(thing.className) && (entity.origin() - origin).norm() < 0.1;
    }));
    CHECK(contentsAt(world, tree, origin) == Contents::Empty);
    if (thing.role == Role::Light) continue;
    const int lift = thing.role == Role::Start     ? cast.playerOrigin
                     : thing.role == Role::Monster ? cast.monsterOrigin
                                                   : 0;
    const Vec3 feet = origin - Vec3(0, 0, lift);
    CHECK((thing.role == Role::Monster ? monster.fitsAt(feet, 2) : player.fitsAt(feet)));
    CHECK(player.hasReached(feet, 48));
  }
}

void checkLevels(Family family, int levelsPerTarget) {
  Random random(static_cast<uint64_t>(family));
  for (const Target& target : allTargets()) {
    for (int trial = 0; trial < levelsPerTarget && target.family == family; ++trial) {
      const Options options =
          trial == 0
              ? Options{static_cast<uint64_t>(random.below(1000)), 4, {}, true, true, true, random.between(0, 90)}
              : anyOptions(random, 8);
      INFO(flagsOf(options, target));
      const Dungeon level = generate(options, target);
      checkPlayable(level, target, built(level, target, trial == 0 ? Stage::Write : Stage::Collision));
    }
  }
}

TEST_CASE("dungeons for Source build, and can be walked through") { checkLevels(Family::Source, 4); }
TEST_CASE("dungeons for GoldSrc build, and can be walked through") { checkLevels(Family::GoldSrc, 8); }
TEST_CASE("dungeons for Quake build, and can be walked through") { checkLevels(Family::Quake, 8); }

TEST_CASE("hundreds of dungeons build, and can be walked through", "[.soak]") {
  for (const Family family : {Family::Source, Family::GoldSrc, Family::Quake}) checkLevels(family, 50);
}

TEST_CASE("dungeon without its steps cannot be walked through") {
  for (const char* name : {"hl2", "quake"}) {
    const Target& target = *findTarget(name);
    Dungeon level = generate({.rooms = 2}, target);
    std::vector<dungeon::Brush>& steps = level.details.front().brushes;
    steps.erase(steps.begin() + 10);
    const World world = built(level, target, Stage::Collision);
    Walker player(world, 8, 72);
    player.roamFrom(level.things.front().origin.cast<double>());
    const auto isReached = [&](int index) {
      const Space& room = level.layout.spaces[index];
      return player.hasReached(dungeon::middleOf(room.cells.min(), room.level).cast<double>(), 0);
    };
    CHECK(isReached(level.layout.firstRoom));
    CHECK_FALSE(isReached(level.layout.lastRoom));
  }
}

TEST_CASE("dungeon areas are split across their longer side, into as many rooms as were asked for") {
  Random random(1);
  std::array<int, 2> squareSplits{};
  for (int trial = 0; trial < 300; ++trial) {
    const int width = 3 + random.below(40);
    const dungeon::Rect area(dungeon::Cell(-7, 2), dungeon::Cell(width - 7, 5 + random.below(40)));
    const int count = 1 + random.below((area.sizes() / 3).prod());
    dungeon::Dice dice(trial, dungeon::Dice::Job::Layout);
    const auto [rooms, splits] = partition(area, count, dice);
    REQUIRE(countOf(rooms) == count);
    REQUIRE(countOf(splits) == count - 1);
    for (const dungeon::Rect& room : rooms) {
      REQUIRE((area.contains(room) && room.sizes().minCoeff() >= 2));
      REQUIRE(std::ranges::count_if(rooms, [&](const auto& other) { return other.intersects(room); }) == 1);
    }
    for (const auto& [part, axis, at, joined] : splits) {
      REQUIRE(part.sizes()[1 - axis] <= 1.25 * part.sizes()[axis]);
      REQUIRE((part.contains(rooms[joined[0]]) && rooms[joined[0]].max()[axis] <= at));
      REQUIRE((part.contains(rooms[joined[1]]) && rooms[joined[1]].min()[axis] >= at));
      if (part.sizes().x() == part.sizes().y()) ++squareSplits.at(axis);
    }
  }
  CHECK(std::abs(squareSplits[0] - squareSplits[1]) < (squareSplits[0] + squareSplits[1]) / 4);
}

TEST_CASE("dungeon floors get harder with depth") {
  Random random(2);
  for (const Target& target : allTargets()) {
    Options options = anyOptions(random, 1);
    options.floors = 2 + random.below(5);
    options.rooms = *options.floors * 8 + random.below(8);
    INFO(flagsOf(options, target));
    const Dungeon level = generate(options, target);
    const std::vector<dungeon::Part> kinds = dungeon::castOf(target).monsters;
    std::vector<int> monsters(level.layout.floors);
    std::vector<int> strength = monsters;
    std::vector<int> potions = monsters;
    for (const Thing& thing : level.things) {
      if (thing.role == Role::Potion) ++potions[thing.depth];
      if (thing.role != Role::Monster) continue;
      ++monsters[thing.depth];
      const auto isItsKind = [&](const auto& kind) {
        return kind.className == thing.className && kind.keys == thing.keys;
      };
      strength[thing.depth] += static_cast<int>(std::ranges::find_if(kinds, isItsKind) - kinds.begin());
    }
    for (int depth = 1; depth < level.layout.floors; ++depth) {
      CHECK(potions[depth] <= potions[depth - 1]);
      CHECK((monsters[depth] > monsters[depth - 1] || potions[depth] < potions[depth - 1]));
      CHECK(monsters[depth] >= monsters[depth - 1]);
    }
    if (kinds.size() > 2) CHECK(strength.back() * monsters.front() > strength.front() * monsters.back());
  }
}

TEST_CASE("dungeon walls do not overlap, and take under 20 brushes a room") {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const Dungeon level =
        generate({.seed = static_cast<uint64_t>(trial), .rooms = 20 + random.below(20)}, allTargets()[0]);
    std::vector<dungeon::Box> boxes;
    for (const dungeon::Brush* brush : level.allBrushes()) boxes.push_back(brush->bounds());
    int overlaps = 0;
    for (const dungeon::Box& box : boxes) {
      for (const dungeon::Box& other : boxes) overlaps += box.intersection(other).sizes().minCoeff() > 0 ? 1 : 0;
    }
    CHECK(overlaps == countOf(boxes));
    CHECK(countOf(boxes) < 20 * std::ranges::count(level.layout.spaces, Space::Kind::Room, &Space::kind));
  }
}

TEST_CASE("dungeon bytes are the same on every platform") {
  const auto digestFor = [](const char* name) {
    const Target& target = *findTarget(name);
    std::string bytes = textOf(generate(kEverything, target));
    for (const auto& [path, file] : dungeon::contentOf(target.family)) bytes += path + file;
    return fmt::format("{:016x}", static_cast<uint64_t>(digestOf(bytes)));
  };
  // A change to the generator changes these, and every level that a seed stood for.
  CHECK(digestFor("hl2") == "32b94c6cad79f1e4");
  CHECK(digestFor("goldsrc") == "033b3e910bb7229e");
  CHECK(digestFor("quake") == "3f14075d3552c995");
}

TEST_CASE("dungeon options leave the rooms where they were, and seeds do not") {
  const auto cellsOf = [](const Options& options) {
    std::vector<int> numbers;
    for (const Space& space : generate(options, allTargets()[0]).layout.spaces)
      numbers.insert(numbers.end(), {space.cells.min().x(), space.cells.min().y(), space.cells.volume(), space.level});
    return numbers;
  };
  CHECK(cellsOf({.rooms = kEverything.rooms}) == cellsOf(kEverything));
  CHECK(cellsOf({.seed = 1}) != cellsOf({.seed = 2}));
}

TEST_CASE("dungeon files have what editors need") {
  Options options = kEverything;
  options.degrees = 90;
  const std::string vmf = vmfOf(generate(options, allTargets()[0]));
  const KeyValue root = parseKeyValues(vmf, "level.vmf", KeyValueSyntax::Strict);
  REQUIRE(root.block("versioninfo") != nullptr);
  CHECK(root.block("versioninfo")->text("mapversion") == root.block("world")->text("mapversion"));
  std::set<std::pair<bool, std::string_view>> ids;
  const auto visit = [&](const auto& self, const KeyValue& block) -> void {
    const bool isSide = block.isBlockNamed("side");
    if (isSide || block.isBlockNamed("solid") || block.isBlockNamed("entity") || block.isBlockNamed("world"))
      REQUIRE((!block.text("id").empty() && ids.emplace(isSide, block.text("id")).second));
    if (isSide) REQUIRE(block.text("plane").find('.') == std::string::npos);
    for (const KeyValue& child : block.children) self(self, child);
  };
  visit(visit, root);
  CHECK(ids.size() > 1000);
  CHECK(
      readVtfPicture(dungeon::contentOf(Family::Source).at("dungeon-content/materials/dungeon/wall.vtf"), 512).width ==
      128);

  // The planes of a turned brush must still meet at its corners.
  const Dungeon level = generate(kEverything, *findTarget("quake"));
  Diagnostics diagnostics;
  const MapFile map = parseMap(mapOf(level), "level.map", diagnostics);
  CHECK(map.worldspawn().value("mapversion") == "220");
  const std::vector<const dungeon::Brush*> meant = level.allBrushes();
  const dungeon::Turn turn(level.degrees);
  size_t index = 0;
  double worst = 0;
  for (const MapEntity& entity : map.entities) {
    for (const MapBrush& brush : entity.brushes) {
      for (const dungeon::Point& corner : meant.at(index++)->cap)
        worst = std::max(worst, std::abs(brush.sides.front().plane.distanceTo(turn.of(corner))));
      for (const dungeon::Point& corner : meant.at(index - 1)->base) {
        const auto isOn = [&](const MapSide& side) { return std::abs(side.plane.distanceTo(turn.of(corner))) < 1e-6; };
        REQUIRE(std::ranges::count_if(brush.sides, isOn) == 3);
      }
    }
  }
  CHECK(index == meant.size());
  CHECK(worst < 1e-6);
}

TEST_CASE("dungeons take more floors to stay in bounds, or say that they cannot fit") {
  const auto reachOf = [](const Dungeon& level) {
    double reach = 0;
    for (const dungeon::Brush& brush : level.world) {
      for (const dungeon::Point& corner : brush.cap)
        reach = std::max(reach, dungeon::Turn(level.degrees).of(corner).cwiseAbs().maxCoeff());
    }
    return reach;
  };
  const Dungeon turned = generate({.rooms = 100, .floors = 1, .degrees = 45}, *findTarget("goldsrc"));
  CHECK(turned.layout.floors > 1);
  CHECK(reachOf(turned) < 4096);
  CHECK(generate({.rooms = 100, .floors = 1}, *findTarget("hl2")).layout.floors == 1);
  CHECK(reachOf(generate({.rooms = 1000}, *findTarget("quake"))) < 4096);
  const Dungeon vast = generate({.rooms = 1500, .detail = true, .degrees = 30}, *findTarget("quake-bsp2"));
  CHECK(vast.allBrushes().size() > 45000);
  CHECK(reachOf(vast) < 65536);
  CHECK(planOf(vast).width <= 4200);

  const auto complaintOf = [](const Options& options, const char* target) {
    try {
      generate(options, *findTarget(target));
    } catch (const MapError& error) {
      return describe(error.diagnostic());
    }
    return std::string();
  };
  CHECK(complaintOf({.rooms = 700}, "hl2").find("brushes") != std::string::npos);
  CHECK(complaintOf({.rooms = 100}, "quake-stock").find("entities") != std::string::npos);
  CHECK(complaintOf({.rooms = 250}, "goldsrc").find("lightmap pages") != std::string::npos);
  CHECK(complaintOf({.rooms = 30, .floors = 30}, "goldsrc").find("4096 units") != std::string::npos);
}

TEST_CASE("dungeon command writes a level that builds, and keeps what is the user's") {
  const Workshop shop;
  REQUIRE(run(shop, "dungeon --seed 3 --rooms 3 --target goldsrc -o level.map --plan plan.png") == 0);
  const std::string level = shop.read("level.map");
  CHECK((level == mapOf(generate({.seed = 3, .rooms = 3}, *findTarget("goldsrc")))));
  CHECK(shop.read("plan.png").starts_with("\x89PNG"));
  REQUIRE(run(shop, "build level.map --quality fast") == 0);
  CHECK(shop.read("output.txt").find("building for goldsrc") != std::string::npos);
  CHECK(shop.read("output.txt").find("warning") == std::string::npos);

  for (const char* wrong :
       {"", "level.map", "-o level.txt", "-o level.map --target hl2", "-o level.map --rooms 0",
        "-o level.map --rooms 2 --floors 3", "-o level.map --plan level.map", "-o level.map --seed x"}) {
    INFO(wrong);
    CHECK(run(shop, fmt::format("dungeon {}", wrong)) == 2);
  }
  CHECK(run(shop, "dungeon -o level.map --target goldsrc --rooms 5000") == 1);
  CHECK(run(shop, "dungeon -o level.map --force --plan nowhere/plan.png") == 1);
  CHECK(run(shop, "dungeon -o level.map --seed 4") == 1);
  CHECK(shop.read("output.txt").find("[dungeon-exists]") != std::string::npos);
  CHECK((shop.read("level.map") == level));

  const std::string wad = dungeon::wadPathOf(Family::GoldSrc);
  shop.write(wad, "repainted");
  REQUIRE(run(shop, "dungeon --target goldsrc -o level.map --force") == 0);
  CHECK(shop.read("output.txt").find("kept " + wad) != std::string::npos);
  CHECK(shop.read(wad) == "repainted");
  CHECK((shop.read("level.map") != level));
}

}  // namespace
}  // namespace mapc::test
