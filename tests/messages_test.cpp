#include <fmt/format.h>

#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "catch.h"
#include "support/files.h"
#include "support/hints.h"
#include "workshop.h"

namespace mapc::test {
namespace {

namespace fs = std::filesystem;

fs::path inProject(const char* name) { return fs::path(MAPC_EXAMPLES).parent_path() / name; }

/// The texts in the sources that have the form of a code.
struct SourceWords {
  std::set<std::string> all;
  std::set<std::string> notes;     ///< Those that stand where a note takes its code.
  std::set<std::string> problems;  ///< The same for a warning or an error.
  std::set<std::string> others;    ///< The same after a severity.

  SourceWords() {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(inProject("src"))) {
      // What a rule of `check` throws is reported under the code of its topic.
      if (entry.is_regular_file() && entry.path().stem() != "hints" && entry.path().parent_path().filename() != "rules")
        scan(readFile(entry.path()));
    }
  }

  void scan(const std::string& text) {
    const std::regex note(R"(\bnote\(\s*$)");
    const std::regex problem(R"((\b(warn\w*|error|MapError|complain)\(|Topic\{)\s*$)");
    const std::regex severity(R"([sS]everity[^,;"]*,\s*$)");
    for (size_t quote = text.find('"'); quote != std::string::npos; quote = text.find('"', quote + 1)) {
      const size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", quote + 1);
      if (end == quote + 1 || end == std::string::npos || text[end] != '"') continue;
      std::string word = text.substr(quote + 1, end - quote - 1);
      if (word.starts_with("check-")) word = "check-*";
      all.insert(word);
      if (text[end + 1] != ',') continue;
      const size_t reach = std::min<size_t>(quote, 60);
      const std::string before = text.substr(quote - reach, reach);
      if (std::regex_search(before, note)) notes.insert(word);
      if (std::regex_search(before, problem)) problems.insert(word);
      if (std::regex_search(before, severity)) others.insert(word);
    }
  }
};

std::vector<std::string> firstGroupsOf(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  std::vector<std::string> found;
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
    found.push_back((*match)[1]);
  return found;
}

/// Per code in the manual's table, its kind.
std::map<std::string, std::string> documentedKinds() {
  const std::regex row(R"(^\| (`[^|]*) \| (\w+) \|)");
  std::map<std::string, std::string> kinds;
  std::istringstream page(readFile(inProject("docs/messages.md")));
  for (std::string line; std::getline(page, line);) {
    std::smatch cells;
    if (!std::regex_search(line, cells, row)) continue;
    for (const std::string& code : firstGroupsOf(cells[1], "`([^`]+)`")) kinds[code] = cells[2];
  }
  return kinds;
}

constexpr int kSource = 1;
constexpr int kGoldSrc = 2;
constexpr int kQuake = 4;
constexpr int kWads = kGoldSrc | kQuake;
constexpr int kAll = kSource | kWads;

Workshop shopFor(int family) {
  if (family == kSource) return {};
  return Workshop(family == kQuake ? "quake" : "goldsrc");
}

void stock(Workshop& shop, int family) {
  shop.options.quality = Quality::Fast;
  shop.excusedFaults = {"a value is longer"};
  if (family == kSource) return;
  shop.addTextures({"+0gap", "+2gap", "a_name_too_long", "!water", "*water"});
  shop.addTexture(flatTexture("odd", 128, 24));
  shop.addTextures({"+sign", "-sign"});
}

enum class Culprit { Entity, FirstKey, Brush, FirstSide };

/// An entity with something wrong, and what the message must point at.
struct Fault {
  std::string code;
  int families;
  Culprit culprit;
  std::string className;
  Keys keys = {};
  std::vector<std::string> materials = {};  ///< Of its cube's first sides, the last for the rest. None: it has no cube.
  std::function<void(Solid&)> spoil = {};
  bool isFoundAfterParsing = false;
};

std::vector<Fault> faults() {
  using enum Culprit;
  const std::vector<std::string> grey{"grey"};
  const auto sculpt = [](Solid& cube) {
    cube.lastSideText = "dispinfo { \"power\" \"2\" \"startposition\" \"[0 0 0]\" }\n";
  };
  return {
      {"bad-number", kSource, Entity, "light", {{"_light", "255 255 255 1,5"}}},
      {"bad-number", kWads, Entity, "light", {{"_light", "bright"}}},
      {"bad-number", kGoldSrc, Entity, "func_wall", {{"zhlt_transform", "1 2"}}, grey},
      {"bad-number", kWads, Entity, "func_wall", {{"zhlt_minsmaxs", "1 2"}}, grey},
      {"long-value", kAll, Entity, "info_target", {{"netname", std::string(1100, 'x')}}},
      {"long-value", kAll, Entity, "func_wall", {{"netname", std::string(1100, 'x')}}, grey},
      {"light-target", kAll, Entity, "light_spot", {{"target", "nobody"}, {"_light", "255 255 255 200"}}},
      {"empty-entity", kAll, Entity, "func_door", {}, {"origin"}},
      {"stray-origin", kAll, Brush, "func_group", {}, {"origin"}},
      {"missing-instance", kSource, Entity, "func_instance", {{"file", "absent.vmf"}}},
      {"bad-instance", kSource, Entity, "func_instance", {{"file", "level.vmf"}}},
      {"bad-instance", kSource, Entity, "func_instance"},
      {"bad-overlay", kSource, Entity, "info_overlay"},
      {"limit", kSource, Entity, "info_overlay", {{"material", std::string(200, 'x')}}},
      {"bad-displacement", kSource, Brush, "func_brush", {}, grey, sculpt},
      {"no-classname", kWads, Entity, ""},
      {"quote-in-value", kWads, FirstKey, "info_target", {{"netname", R"(a \"b\" c)"}}},
      {"unknown-key", kWads, Entity, "func_detail", {{"_glitter", "1"}}, grey},
      {"missing-materials", kAll, FirstSide, "func_wall", {}, {"absent"}},
      {"bad-texture", kWads, FirstSide, "func_wall", {}, {"odd"}},
      {"bad-texture", kWads, FirstSide, "func_wall", {}, {"+sign"}},
      {"bad-texture", kGoldSrc, FirstSide, "func_wall", {}, {"-sign"}},
      {"long-value", kAll, Entity, "info_target", {{std::string(1100, 'x'), "1"}}},
      {"misread-value", kAll, Entity, "info_target", {{"netname", "}:-)"}}},
      {"long-name", kWads, FirstSide, "func_wall", {}, {"a_name_too_long_to_store"}},
      {"missing-frame", kWads, FirstSide, "func_wall", {}, {"+0gap"}},
      {"mixed-contents", kGoldSrc, Brush, "func_group", {}, {"!water", "grey"}},
      {"mixed-contents", kQuake, Brush, "func_group", {}, {"*water", "grey"}},
      {"bad-prefab", kWads, Entity, "misc_external_map", {{"_external_map", "absent.map"}}},
      {"bad-hull-shape", kGoldSrc, Entity, "func_wall", {{"zhlt_hull1", "nothing"}}, grey},
      {"no-model", kGoldSrc, Entity, "func_wall", {{"zhlt_usemodel", "nobody"}}, grey},
      {"no-pivot", kQuake, Entity, "rotate_object", {}, grey},
      {"bad-light", kQuake, Entity, "light", {{"delay", "9"}}},
      {"cordon", kQuake, Brush, "func_group", {}, {"antiregion"}},
      {"bad-prop", kSource, Entity, "prop_static", {{"model", "chair.txt"}}, {}, {}, true},
      {"bad-overlay",
       kSource,
       Entity,
       "info_overlay",
       {{"material", "grey"}, {"BasisOrigin", "-160 -160 96"}, {"BasisNormal", "0 0 1"}, {"BasisU", "1 0 0"}},
       {},
       {},
       true},
      {"bad-occluder", kSource, Entity, "func_occluder", {}, {"tools/toolsnodraw"}, {}, true},
      {"embed-lightmap",
       kGoldSrc,
       Entity,
       "func_wall",
       {{"zhlt_embedlightmap", "1"}, {"zhlt_embedlightmapresolution", "3"}},
       grey,
       {},
       true},
  };
}

/// Builds one lit room with all of these, each in a place of its own, and looks for the message about each.
void checkReported(const std::vector<Fault>& planted, int family) {
  const bool isVmf = family == kSource;
  const auto spotOf = [](int number) {
    const int row = number / 6;
    return Vec3(-160 + 64 * (number % 6), -160 + 64 * row, 96);
  };
  const auto markOf = [](int number) { return fmt::format("fault {}.", number); };
  MapText map = plainRoom();
  map.addEntity("light", {0, 0, 200}, {{"_light", "255 255 255 200"}});
  std::vector<int> ids;
  for (const Fault& fault : planted) {
    const int number = countOf(ids);
    Keys keys{{"message", markOf(number)}};
    keys.insert(keys.end(), fault.keys.begin(), fault.keys.end());
    if (fault.materials.empty()) {
      ids.push_back(map.addEntity(fault.className, spotOf(number), keys));
      continue;
    }
    Solid cube = Solid::box(spotOf(number).array() - 16, spotOf(number).array() + 16, fault.materials.back());
    if (isVmf && cube.material == "origin") cube.material = "tools/toolsorigin";
    cube.sideMaterials.assign(fault.materials.begin(), fault.materials.end() - 1);
    if (fault.spoil) fault.spoil(cube);
    ids.push_back(map.addBrushEntity(fault.className, {cube}, keys));
  }

  Workshop shop = shopFor(family);
  stock(shop, family);
  const std::string text = isVmf ? map.str() : map.mapStr();
  const BuildReport report = shop.attempt(text);
  std::string said;
  for (const Diagnostic& message : report.diagnostics.all()) said += describe(message) + '\n';
  for (int number = 0; number < countOf(planted); ++number) {
    const Fault& fault = planted[number];
    const int mark = lineOf(text, markOf(number));
    const int brush = mark + countOf(fault.keys) + 1;
    const int line = std::array{mark - (isVmf ? 4 : 2), mark + 1, brush, brush + (isVmf ? 3 : 1)}.at(
        static_cast<size_t>(fault.culprit));
    const bool isOfBrush = fault.culprit == Culprit::Brush || fault.culprit == Culprit::FirstSide;
    // In a .map, the world, the player and the light come first.
    const int id = isOfBrush ? (isVmf ? ids[number] + 1 : 0) : (isVmf ? ids[number] : 3 + number);
    CAPTURE(family, fault.code, line, said);
    const auto found = std::ranges::find_if(report.diagnostics.all(), [&](const Diagnostic& message) {
      return message.code == fault.code && message.source.line == line;
    });
    CHECK(found != report.diagnostics.all().end());
    if (found == report.diagnostics.all().end()) continue;
    CHECK(found->source.file == shop.options.source.string());
    CHECK(found->source.editorId == id);
    CHECK(found->place == placeOf(spotOf(number)));
  }
}

std::vector<Diagnostic> messagesOf(const BuildReport& report, const std::string& code) {
  std::vector<Diagnostic> found;
  for (const Diagnostic& message : report.diagnostics.all()) {
    if (message.code == code) found.push_back(message);
  }
  return found;
}

}  // namespace

TEST_CASE("messages: the sources, the manual and the hints have the same codes") {
  const SourceWords words;
  const std::map<std::string, std::string> kinds = documentedKinds();
  REQUIRE((words.notes.contains("hidden") && words.problems.contains("syntax") && words.others.contains("no-fgd")));
  for (const auto* raised : {&words.notes, &words.problems, &words.others}) {
    for (const std::string& code : *raised) {
      CAPTURE(code);
      CHECK(kinds.contains(code));
    }
  }
  for (const auto& [code, kind] : kinds) {
    INFO(code);
    CHECK(words.all.contains(code));
    CHECK(hintFor(code).empty() == (kind == "note"));
    CHECK(!(kind == "note" && words.problems.contains(code)));
  }
  for (const std::string& code : firstGroupsOf(readFile(inProject("src/support/hints.cpp")), R"re(\{"([^"]+)",)re")) {
    CAPTURE(code);
    CHECK(kinds.contains(code));
  }
  CHECK(hintFor("check-tree") == hintFor("check-*"));
  CHECK(hintFor("no-such-code").empty());
}

TEST_CASE("messages: each names the file, line, id and place of its fault") {
  for (const int family : {kSource, kGoldSrc, kQuake}) {
    for (const Fault& fault : faults()) {
      if ((fault.families & family) != 0) checkReported({fault}, family);
    }
  }
}

TEST_CASE("messages: one run shows every fault that parsing can find") {
  for (const int family : {kSource, kGoldSrc, kQuake}) {
    std::vector<Fault> all = faults();
    std::erase_if(all, [&](const Fault& fault) { return (fault.families & family) == 0 || fault.isFoundAfterParsing; });
    checkReported(all, family);
  }
}

TEST_CASE("messages: one run shows every broken line of a .map, and nothing that follows from them") {
  const Workshop shop("quake");
  MapText map = plainRoom();
  map.add(Solid::box({0, 0, 0}, {64, 64, 64}, "first"));
  map.addEntity("light", {8, 16, 32}, {{"style", "open"}, {"wait", "2"}});
  map.addEntity("info_null", {1, 2, 3}, {{"lonely", "gone"}});
  std::string text = replaced(replaced(map.mapStr(), "\"open\"", "\"open"), " \"gone\"", "");
  text.replace(text.find(") first"), 1, "]");
  const BuildReport report = shop.attempt(text);
  const std::vector<Diagnostic>& said = report.diagnostics.all();
  REQUIRE(said.size() == 3);
  const auto check = [&](const Diagnostic& message, const std::string& part, int id, const Vec3& near) {
    INFO(describe(message));
    CHECK(message.code == "syntax");
    CHECK(message.source.line == lineOf(text, part));
    CHECK(message.source.editorId == id);
    CHECK(message.place == placeOf(near));
  };
  check(said[0], "] first", 6, {32, 32, 32});
  check(said[1], "\"open", 2, {8, 16, 32});
  check(said[2], "lonely", 3, {1, 2, 3});

  CHECK(shop.attempt(replaced(map.mapStr(), ".wad\"\n{\n", ".wad\"\n")).diagnostics.all().size() == 1);
}

TEST_CASE("messages: a broken prefab does not hide the faults after it") {
  const Workshop shop("quake");
  MapText map = plainRoom();
  for (const char* file : {"one.map", "two.map"}) {
    shop.write(file, "{\n\"classname\"\n}\n");
    map.addEntity("misc_external_map", {0, 0, 64}, {{"_external_map", file}, {"_external_map_classname", "func_wall"}});
  }
  map.add(Solid::box({0, 0, 0}, {64, 64, 64}, "absent"));
  const BuildReport report = shop.attempt(map);
  const std::vector<Diagnostic> errors = messagesOf(report, "syntax");
  REQUIRE(errors.size() == 2);
  CHECK(errors[0].source.file == shop.path("one.map").string());
  CHECK(errors[1].source.file == shop.path("two.map").string());
  CHECK(hasDiagnostic(report, "missing-materials"));
}

TEST_CASE("messages: a place is where the brush is in the map, wherever its points or its instance are") {
  SECTION("points far along the planes") {
    const Workshop shop("quake");
    const std::string cube =
        "{\n( 0 900 0 ) ( 0 901 0 ) ( 0 900 1 ) absent 0 0 0 1 1\n( 64 900 0 ) ( 64 900 1 ) ( 64 901 0 ) grey 0 0 0 1 "
        "1\n"
        "( 900 0 0 ) ( 900 0 1 ) ( 901 0 0 ) grey 0 0 0 1 1\n( 900 64 0 ) ( 901 64 0 ) ( 900 64 1 ) grey 0 0 0 1 1\n"
        "( 900 0 0 ) ( 901 0 0 ) ( 900 1 0 ) grey 0 0 0 1 1\n( 900 0 64 ) ( 900 1 64 ) ( 901 0 64 ) grey 0 0 0 1 "
        "1\n}\n";
    const BuildReport report = shop.attempt(replaced(plainRoom().mapStr(), ".wad\"\n", ".wad\"\n" + cube));
    CHECK(diagnosticOf(report, "missing-materials").place == placeOf(Vec3(32, 32, 32)));
  }
  SECTION("a brush entity with an origin") {
    const Workshop shop;
    MapText map = plainRoom();
    const int id = map.addBrushEntity("func_brush", {Solid::box({0, 0, 32}, {64, 64, 96})}, {{"origin", "32 32 64"}});
    std::string text = map.str();
    text.replace(text.rfind("\"16\""), 4, "\"0.0001\"");
    const Diagnostic error = diagnosticOf(shop.attempt(text), "too-large");
    CHECK(error.source.editorId == id + 1);
    CHECK(error.place == placeOf(Vec3(32, 32, 96)));
  }
  SECTION("a material whose copy would have too long a name") {
    const Workshop shop;
    const std::string name(120, 'x');
    shop.addMaterial(name, 0.5, "$envmap env_cubemap");
    MapText map = plainRoom();
    const int id = map.add(Solid::box({0, 0, 32}, {64, 64, 96}, name));
    map.addEntity("env_cubemap", {0, 0, 128});
    const Diagnostic warning = diagnosticOf(shop.attempt(map), "long-name");
    CHECK(warning.source.editorId == id);
    CHECK(warning.place == placeOf(Vec3(0, 32, 64)));
  }
  SECTION("an instance") {
    const Workshop shop;
    MapText part;
    part.add(Solid::box({0, 0, 0}, {64, 64, 64}, "absent"));
    shop.write("part.vmf", part.str());
    MapText map = plainRoom();
    map.addEntity("func_instance", {100, 0, 0}, {{"file", "part.vmf"}});
    const Diagnostic warning = diagnosticOf(shop.attempt(map), "missing-materials");
    CHECK(warning.source.file == shop.path("part.vmf").string());
    CHECK(warning.place == placeOf(Vec3(132, 32, 32)));
  }
}

}  // namespace mapc::test
