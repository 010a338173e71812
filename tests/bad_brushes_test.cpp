// Brushes that vertex editing and failed arithmetic leave behind.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catch.h"
#include "workshop.h"

namespace mapc::test {
namespace {

using Points = std::vector<std::string>;
using Sides = std::vector<Points>;

/// From 0 0 40 up to `top`, which is its first side.
Sides block(const std::string& top = "72") {
  return {{"0 0 " + top, "0 32 " + top, "32 32 " + top},
          {"0 32 40", "0 0 40", "32 0 40"},
          {"0 0 40", "0 32 40", "0 32 72"},
          {"32 32 40", "32 0 40", "32 0 72"},
          {"0 32 40", "32 32 40", "32 32 72"},
          {"32 0 40", "0 0 40", "0 0 72"}};
}

Sides with(Sides sides, const Points& more) {
  sides.push_back(more);
  return sides;
}

struct BrushShop : Workshop {
  explicit BrushShop(const std::string& target) : Workshop("goldsrc"), isVmf(target == "hl2") {
    options.target = findTarget(target);
    addTextures({"grey"});
    options.stopAfter = Stage::Collision;
    if (isVmf) options.source = path("level.vmf");
  }

  /// A room with one more brush.
  [[nodiscard]] std::string roomWith(const Sides& sides) const {
    std::string brush = isVmf ? "solid { id 6\n" : "{\n";
    for (const Points& points : sides) {
      brush +=
          isVmf ? fmt::format("side {{ plane \"({})\" material grey uaxis \"[1 2 0 7] 1\" vaxis \"[0 1 3 0] 1\" }}\n",
                              fmt::join(points, ") ("))
                : fmt::format("( {} ) grey 7 0 0 1 1\n", fmt::join(points, " ) ( "));
    }
    const std::string room = isVmf ? plainRoom().str() : plainRoom().mapStr();
    const size_t end = room.find(isVmf ? "}\nentity" : "}\n{\n\"classname");
    return room.substr(0, end) + brush + "}\n" + room.substr(end);
  }

  [[nodiscard]] std::string bspOf(const std::string& text) const {
    build(text);
    return read("level.bsp");
  }

  /// Of the one warning about the brush.
  [[nodiscard]] std::string warningOf(const Sides& sides) const {
    const BuildReport report = attempt(roomWith(sides));
    REQUIRE(report.outcome == Outcome::Built);
    CHECK(std::ranges::count(report.diagnostics.all(), "bad-brush", &Diagnostic::code) == 1);
    const Diagnostic warning = diagnosticOf(report, "bad-brush");
    CHECK(warning.source.editorId == 6);
    CHECK(warning.source.line > 0);
    return warning.message;
  }

  bool isVmf;
};

std::string displacedRoom(const std::string& rows) {
  Solid ground = Solid::box({0, 0, 0}, {64, 64, 16});
  ground.lastSideText = fmt::format(
      "dispinfo {{ power 2 startposition \"[0 0 16]\" normals {{ row1 \"0 0 1 0 0 1 0 0 1 0 0 1 0 0 1\" }}\n"
      "distances {{ {} }} }}\n",
      rows);
  MapText map = plainRoom();
  map.add(ground);
  return map.str();
}

}  // namespace

TEST_CASE("bad brushes: a side that repeats a plane or has none is named, and the brush is as without it") {
  const BrushShop shop(GENERATE("hl2", "quake", "goldsrc"));
  Sides wedge = block();
  wedge.front() = {"0 0 50", "0 32 57", "32 32 71"};
  const std::string expected = shop.bspOf(shop.roomWith(wedge));
  for (const auto& [extra, reason] : {std::pair(wedge[2], "it has the plane of"),
                                      {{"0 32 57", "32 32 71", "96 0 92"}, "it has the plane of"},
                                      {{"1 1 50", "1 1 50", "9 2 50"}, "on a line"},
                                      {{"0 0 40", "1 1 41", "2 2 42"}, "on a line"},
                                      {{"0.1 0.2 40.3", "10.1 10.2 50.3", "20.1 20.2 60.3"}, "on a line"}}) {
    CAPTURE(extra);
    CHECK(shop.warningOf(with(wedge, extra)).find(reason) != std::string::npos);
    CHECK((shop.read("level.bsp") == expected));
  }
}

TEST_CASE("bad brushes: one that is open, flat, inside out or not finite is named, and the map is as without it") {
  const BrushShop shop(GENERATE("hl2", "quake", "goldsrc"));
  const World plain = shop.build(plainRoom());
  Sides open = block();
  open.pop_back();
  Sides insideOut = block();
  for (Points& points : insideOut) std::ranges::reverse(points);
  for (const auto& [sides, reason] : {std::pair(open, "do not close"),
                                      {Sides(), "no volume"},
                                      {insideOut, "no volume"},
                                      {block("40"), "no volume"},
                                      {block("40.001"), "thick"},
                                      {block("40.03"), "thick"},
                                      {with(block(), {"32 32 72", "0 32 72", "0 0 72"}), "no volume"},
                                      {block("nan"), "finite"},
                                      {block("-nan(ind)"), "finite"},
                                      {block("1.#QNAN"), "finite"},
                                      {block("-1.#IND"), "finite"},
                                      {block("inf"), "finite"}}) {
    CAPTURE(sides);
    CHECK(shop.warningOf(sides).find(reason) != std::string::npos);
    const World world = shop.build(shop.roomWith(sides));
    CHECK(world.vertices == plain.vertices);
    CHECK(world.brushes.size() == plain.brushes.size());
    CHECK(world.clipNodes.size() == plain.clipNodes.size());
  }
}

TEST_CASE("bad brushes: an entity goes with its only sliver, and a thin sheet stays") {
  const BrushShop shop(GENERATE("hl2", "quake", "goldsrc"));
  MapText map = plainRoom();
  map.addBrushEntity("func_wall", {Solid::box({0, 0, 40}, {32, 32, 40.03})});
  CHECK(hasDiagnostic(shop.attempt(map), "bad-brush"));
  CHECK(shop.build(map).models.size() == 1);
  CHECK(!hasDiagnostic(shop.attempt(shop.roomWith(block("40.125"))), "bad-brush"));
}

TEST_CASE("bad brushes: in a .vmf a texture with NaN or with no axis is reset, and named") {
  BrushShop shop("hl2");
  shop.options.target = findTarget(GENERATE("hl2", "goldsrc"));
  for (const char* axis : {"[1 2 0 nan] 1", "[-nan(ind) 0 0 0] 1", "[1 2 0 7] 1.#INF", "[0 0 0 0] 1"}) {
    CAPTURE(axis);
    const std::string text = replaced(shop.roomWith(block()), "[1 2 0 7] 1", axis);
    CHECK(diagnosticOf(shop.attempt(text), "bad-alignment").source.editorId == 6);
    const World world = shop.build(text);
    const World::Face& top = world.faces[facesAt(world, {15, 17, 72}, Vec3::UnitZ()).at(0)];
    CHECK(world.texinfos[top.texinfo].texels[0].vector().normalized() == Vec3::UnitX());
    CHECK(world.texinfos[top.texinfo].luxels[1].vector() == Vec3(0, -1.0 / 16, 0));
  }
}

TEST_CASE("bad brushes: a displacement's rows may be short, long or not finite") {
  const BrushShop shop("hl2");
  const std::string expected = shop.bspOf(displacedRoom("row1 \"4 8 2 0 0\""));
  REQUIRE((expected != shop.bspOf(displacedRoom(""))));
  for (const char* rows : {R"(row1 "4 8 2")", R"(row1 "4 8 2 0 0 9 9")", R"(row1 "4 8 2 -nan(ind) 1.#INF")",
                           R"(row0 "" row1 "4 8 2 0 0" row5 "1 1 1 1 1")"}) {
    CAPTURE(rows);
    CHECK(diagnosticOf(shop.attempt(displacedRoom(rows)), "bad-displacement").severity == Severity::Warning);
    CHECK((shop.bspOf(displacedRoom(rows)) == expected));
  }
  CHECK((shop.bspOf(displacedRoom(R"(note { a b } locked 1 ROW1 "4 8 2 0 0")")) == expected));
}

}  // namespace mapc::test
