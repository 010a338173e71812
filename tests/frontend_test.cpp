#include <fmt/format.h>

#include "catch.h"
#include "frontend/lights.h"
#include "workshop.h"

namespace mapc::test {
namespace {

Light lightOf(std::vector<Entity::Pair> pairs, DynamicRange range = DynamicRange::Low) {
  Diagnostics diagnostics;
  const std::vector<Entity> entities{{std::move(pairs)}, {{{"targetname", "aim"}, {"origin", "0 30 -40"}}}};
  return readLights(entities, range, diagnostics).at(0).light;
}

}  // namespace

TEST_CASE("entities reach the BSP with their keys, ids and outputs") {
  Workshop shop;
  MapText map = plainRoom();
  map.addRaw(
      "entity { id 90 classname logic_relay note \"caf\xE9\" note2 a NOTE2 b\n"
      "connections { OnTrigger \"a\x1BOpen\x1B\x1B"
      "0\x1B-1\" OnTrigger \"b,Kill,,1,1\" } editor { color red } }");
  World world = shop.build(map);
  CHECK(world.revision == 7);
  CHECK(world.entities.front().value("world_mins") == "-256 -256 0");
  const std::vector<Entity::Pair> expected{
      {"hammerid", "90"}, {"classname", "logic_relay"},  {"note", "caf\xE9"},
      {"note2", "b"},     {"OnTrigger", "a,Open,,0,-1"}, {"OnTrigger", "b,Kill,,1,1"}};
  CHECK(world.entities.back().pairs == expected);

  shop.options.target = findTarget("portal2");
  CHECK(shop.build(map).entities.back().value("OnTrigger") ==
        "a\x1BOpen\x1B\x1B"
        "0\x1B-1");
}

TEST_CASE("an origin brush places its entity, whose brushes and textures stay where they were") {
  const Workshop shop;
  MapText map = plainRoom();
  map.addBrushEntity("func_door_rotating", {Solid::box({10, 20, 0}, {74, 24, 96}),
                                            Solid::box({6, 18, 44}, {14, 26, 52}, "TOOLS/TOOLSORIGIN")});
  const World world = shop.build(map);
  REQUIRE(world.models.size() == 2);
  CHECK(world.entities.back().value("origin") == "10 22 48");
  CHECK(world.entities.back().value("model") == "*1");
  CHECK(world.models[1].min == Vec3f(0, -2, -48));
  CHECK(world.models[1].max == Vec3f(64, 2, 48));
  REQUIRE(world.models[1].faces.count == 6);
  for (const World::Face& face : world.models[1].faces.of(world.faces)) {
    const ProjectionAxis& u = world.texinfos[face.texinfo].texels[0];
    CHECK(u.at(Vec3::Zero()) == u.vector().dot(Vec3(10, 22, 48)));
  }
}

TEST_CASE("hidden blocks are left out and counted") {
  const Workshop shop;
  MapText map = plainRoom();
  const World plain = shop.build(map);
  map.addRawToWorld(fmt::format("hidden {{ {} }}", map.textOf(Solid::box({0, 0, 0}, {64, 64, 64}))));
  map.addRaw("hidden { entity { classname light origin \"9000 0 0\" } }");
  CHECK(diagnosticOf(shop.attempt(map.str()), "hidden").message.ends_with(": 2"));
  const World world = shop.build(map);
  CHECK(world.brushes.size() == plain.brushes.size());
  CHECK(world.entities.size() == plain.entities.size());
}

TEST_CASE("a file as people save it gives the same BSP as a clean one") {
  const Workshop shop;
  MapText map = plainRoom();
  map.addEntity("light", {0, 0, 128}, {{"_light", "255 255 255 200"}});
  const std::string clean = map.str();
  shop.build(clean);
  const std::string expected = shop.read("level.bsp");
  for (const std::string& text : {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
                                  clean.substr(0, clean.size() - 1), replaced(clean, "\"grey\"", "\"/GREY\""),
                                  replaced(clean, "0.25", "2.5E-1"), replaced(clean, "\tside\n", "\tSIDE // note\n"),
                                  replaced(clean, "\t\t\t\"material\"", "vertices_plus { v \"1 2 3\" }\n\"material\""),
                                  "palette_plus { a { b c } }\n" + clean}) {
    shop.build(text);
    CHECK(shop.read("level.bsp") == expected);
  }
}

TEST_CASE("bad input names its file, line and brush, and leaves the old BSP") {
  const Workshop shop;
  MapText map = plainRoom();
  const int id = map.add(Solid::box({0, 0, 0}, {77, 64, 64}));
  const int lamp = map.addEntity("light", {1, 2, 128}, {{"_light", "255 255 255 200"}});
  const std::string clean = map.str();
  shop.build(clean);
  const std::string before = shop.read("level.bsp");

  for (const char* number : {"(77,5 ", "(x "}) {
    const std::string text = replaced(clean, "(77 ", number);
    const BuildReport report = shop.attempt(text);
    const Diagnostic error = diagnosticOf(report, "bad-side");
    CHECK(report.outcome == Outcome::Failed);
    CHECK(error.source.file == shop.options.source.string());
    CHECK(error.source.line == lineOf(text, number));
    CHECK(error.source.editorId == id);
  }
  CHECK(diagnosticOf(shop.attempt(replaced(clean, "1 2 128", "1,5 2 128")), "bad-number").source.editorId == lamp);
  CHECK(diagnosticOf(shop.attempt(replaced(clean, "255 200", "255 2,5")), "bad-number").source.editorId == lamp);
  CHECK(diagnosticOf(shop.attempt(replaced(clean, "255 200", "255 \"200")), "syntax").source.line ==
        lineOf(clean, "255 200"));
  CHECK(diagnosticOf(shop.attempt(clean.substr(0, clean.size() - 3)), "syntax").severity == Severity::Error);
  CHECK(diagnosticOf(shop.attempt(replaced(clean, "] 0.25", "] 1e-50")), "bad-side").source.editorId == 2);
  CHECK(diagnosticOf(shop.attempt("\xFF\xFE" + clean), "syntax").message.find("UTF-16") != std::string::npos);
  CHECK(diagnosticOf(shop.attempt(""), "not-a-map").severity == Severity::Error);
  CHECK(diagnosticOf(shop.attempt(MapText().str()), "no-brushes").severity == Severity::Error);
  CHECK(shop.read("level.bsp") == before);
}

TEST_CASE("a brush that encloses nothing is named and skipped") {
  const Workshop shop;
  MapText map = plainRoom();
  const int id = map.add(Solid::box({0, 0, 0}, {77, 64, 64}));
  const std::string flat = replaced(map.str(), "(77 ", "(0 ");
  const BuildReport report = shop.attempt(flat);
  CHECK(std::ranges::any_of(report.diagnostics.all(), [&](const Diagnostic& d) {
    return d.code == "bad-brush" && d.source.editorId == id && d.place;
  }));
  CHECK(shop.build(flat).brushes.size() == 6);
}

TEST_CASE("missing materials share one warning") {
  Workshop shop;
  MapText map = plainRoom("tools/toolsnodraw");
  map.add({Solid::box({0, 0, 0}, {64, 64, 64}, "lost/b"), Solid::box({100, 0, 0}, {164, 64, 64}, "lost/a")});

  const BuildReport report = shop.attempt(map.str());
  CHECK(report.outcome == Outcome::Built);
  CHECK(diagnosticOf(report, "missing-materials").message.ends_with("(2): lost/a, lost/b"));
}

TEST_CASE("the target follows the game's app id") {
  const Workshop shop;
  shop.write("gameinfo.txt", "GameInfo { FileSystem { SteamAppId 620 SearchPaths { game |gameinfo_path|. } } }");
  CHECK(shop.attempt(plainRoom().str()).target == "portal2");
  CHECK(shop.build(plainRoom()).version == 21);
}

TEST_CASE("light keys mean what they do in Source") {
  const Light plain = lightOf({{"classname", "light"}, {"_light", "255 128 0 200"}, {"_quadratic_attn", "1"}});
  CHECK(plain.intensity[0] == Approx(10000 * 200 / 255.0));
  CHECK(plain.intensity[1] == Approx(plain.intensity[0] * std::pow(128 / 255.0, 2.2)));

  const Light fitted = lightOf({{"classname", "light"},
                                {"_light", "255"},
                                {"_fifty_percent_distance", "90"},
                                {"_zero_percent_distance", "300"}});
  CHECK(fitted.intensity[0] == 1);
  CHECK(fitted.falloff.constant + 90 * fitted.falloff.linear + 8100 * fitted.falloff.quadratic == Approx(2));
  CHECK(fitted.falloff.constant == Approx(0.0811).margin(1e-4));

  CHECK(lightOf({{"classname", "light_spot"}, {"angles", "0 90 0"}, {"pitch", "-30"}})
            .direction.isApprox(Vec3f(0, 0.8660254F, -0.5F)));
  CHECK(lightOf({{"classname", "light_spot"}, {"target", "AIM"}}).direction.isApprox(Vec3f(0, 0.6F, -0.8F)));

  const std::vector<Entity::Pair> both{
      {"classname", "light"}, {"_light", "255"}, {"_lightHDR", "255 255 255 510"}, {"_lightscaleHDR", "2"}};
  CHECK(lightOf(both, DynamicRange::High).intensity[0] == Approx(4));
  CHECK(lightOf({{"classname", "light"}, {"_light", "255"}, {"_lightHDR", "-1 -1 -1 1"}}, DynamicRange::High)
            .intensity[0] == 1);
}

}  // namespace mapc::test
