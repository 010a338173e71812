// Files as editors, locales and people really leave them.

#include <fmt/format.h>

#include <locale>

#include "assets/key_values.h"
#include "catch.h"
#include "front_end.h"

namespace mapc::test {
namespace {

using Files = std::map<std::string, std::string>;

/// A small game in which each kind of text file leaves a mark on the BSP.
Files cleanFiles() {
  MapText map;
  map.add(roomAround({-64, -64, 0}, {64, 64, 128}, "walls/tile"));
  map.addEntity("light", {0, 0, 100.5}, {{"_light", "255 255 255 20.5"}});
  map.addEntity("func_instance", {0, 0, 8}, {{"file", "parts/thing.vmf"}});
  return {
      {"level.vmf", "// A map\n" + map.str()},
      {"parts/thing.vmf", "// A part\nworld\n{\n}\nentity\n{\n\"classname\" \"thing\"\n\"spot\" \"1 0 0\"\n}\n"},
      {"gameinfo.txt",
       "// A game\n\"GameInfo\"\n{\nGameData \"tools/game.fgd\"\nFileSystem\n{\nSteamAppId 440\nSearchPaths\n{\n"
       "game+mod \"|gameinfo_path|my caf\xC3\xA9/content\"\n}\n}\n}\n"},
      {"tools/game.fgd",
       "// Classes\n@include \"bases/base.fgd\"\n@PointClass base(Spotted) = thing : \"A thing\" []\n"},
      {"tools/bases/base.fgd", "// Bases\n@BaseClass = Spotted\n[\nspot(vecline) : \"Spot\"\n]\n"},
      {"my caf\xC3\xA9/content/materials/walls/tile.vmt",
       "// A patch\npatch\n{\ninclude \"materials/walls/base.vmt\"\nreplace\n{\n$reflectivity \"[0.25 0.5 "
       "0.25]\"\n}\n}\n"},
      {"my caf\xC3\xA9/content/materials/walls/base.vmt", "// A wall\nLightmappedGeneric\n{\n%noportal 1\n}\n"},
      {"level.rad", "// Glows\nwalls/tile 255 200 100 0.25\n"},
  };
}

struct Form {
  std::string name;
  std::function<std::string(const std::string&)> make;
};

Form swap(const std::string& old, const std::string& replacement) {
  return {old + " to " + replacement, [=](const std::string& text) {
            return text.find(old) == std::string::npos ? text : replaced(text, old, replacement);
          }};
}

/// Those that any of the formats may have.
std::vector<Form> commonForms() {
  return {
      swap("\n", "\r\n"),
      swap("\n", "\r"),
      swap("\n", "\r\r\n"),
      swap("\n", " \t\n\n  "),
      swap("\n", " // \"caf\xE9 { [ \n"),
      swap("0.25", "+2.5E-001"),
      swap("0.25", ".25000000000000000"),
      {"mixed line ends",
       [](const std::string& text) {
         std::string mixed;
         int line = 0;
         for (const char c : text)
           mixed += c == '\n' ? std::array{"\r", "\r\n", "\n"}.at(line++ % 3) : std::string(1, c);
         return mixed;
       }},
      {"a byte order mark", [](const std::string& text) { return "\xEF\xBB\xBF" + text.substr(text.find('\n') + 1); }},
      {"no last line end", [](const std::string& text) { return text.substr(0, text.size() - 1); }},
      {"DOS's end of file", [](const std::string& text) { return text + "\x1A"; }},
  };
}

/// The BSP, which must have come without a warning.
std::string quietBuild(const Workshop& shop, const std::string& map) {
  const BuildReport report = shop.attempt(map);
  for (const Diagnostic& message : report.diagnostics.all()) {
    if (message.severity != Severity::Note) FAIL_CHECK(describe(message));
  }
  return report.wroteMap ? shop.read("level.bsp") : "";
}

struct GameShop : Workshop {
  GameShop() {
    options.quality = Quality::Fast;
    for (const auto& [name, text] : files) write(name, text);
    expected = quietBuild(*this, files.at("level.vmf"));
  }

  /// Builds with one file changed, and puts it back.
  [[nodiscard]] BuildReport attemptWith(const std::string& name, const std::string& text) const {
    write(name, text);
    BuildReport report = attempt(name == "level.vmf" ? text : files.at("level.vmf"));
    write(name, files.at(name));
    return report;
  }

  /// Returns how many files the form changed.
  [[nodiscard]] int checkSameWith(const Form& form) const {
    int changed = 0;
    for (const auto& [name, clean] : files) {
      const std::string text = form.make(clean);
      if (text == clean) continue;
      CAPTURE(name, form.name);
      write(name, text);
      CHECK((quietBuild(*this, name == "level.vmf" ? text : files.at("level.vmf")) == expected));
      write(name, clean);
      ++changed;
    }
    return changed;
  }

  const Files files = cleanFiles();
  std::string expected;
};

struct CommaLocale : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("untidy: each file of a Source game gives the same BSP however it was saved") {
  const GameShop shop;
  for (const auto& [name, clean] : shop.files) {
    CAPTURE(name);
    const BuildReport without = shop.attemptWith(name, "");
    REQUIRE((!without.wroteMap || shop.read("level.bsp") != shop.expected));
  }
  for (const Form& form : commonForms()) CHECK(shop.checkSameWith(form) > 0);
}

TEST_CASE("untidy: case, slashes and unknown blocks change nothing in a Source game's files") {
  const GameShop shop;
  for (const Form& form : {
           swap("walls/", "WALLS\\"),
           swap("walls/tile", "\\Walls\\/Tile.VMT"),
           swap("parts/thing.vmf", ".\\Parts\\THING.VMF"),
           swap("tools/game", "TOOLS\\Game"),
           swap("bases/base", "Bases\\BASE"),
           swap("|gameinfo_path|my", "|GameInfo_Path|.\\MY"),
           swap("/content", "\\Content\\"),
           swap("game+mod", "platform nowhere\nGame missing [$X360]\nMod+Game"),
           swap("SearchPaths", "Tools { a { b c } }\n\"searchpaths\""),
           swap("SteamAppId 440", "steamappid \"440\" [!$X360 && $WIN32]\nSteamAppId 620 [$OSX]"),
           swap("@PointClass base(Spotted) = thing",
                "@AutoVisGroup = \"a\" [ \"b\" [ \"c\" ] ]\n@pointclass BASE(spotted)=THING"),
           swap("spot(vecline)", "SPOT (VecLine) readonly"),
           swap("%noportal 1", "Proxies { Sine { %noportal 0 } }\n\"%NoPortal\" \"1.0\""),
           swap("%noportal 1", "%noportal 1//really"),
           swap("patch\n{\ninclude", "\"PATCH\"\n{\n\"Include\""),
           swap("walls/tile 255", "\xEF\xBB\xBF\"walls/tile\"\t255"),
           swap("\"plane\"", "point_data { numpts 1 point \"0 1 2 3\" }\n\"flags\" \"0\"\n\"Plane\""),
           swap("\tsolid\n\t{", "\tgroup { id 9 editor { color \"0 1 2\" } }\n\tSolid\n\t{ editor { a { b c } }"),
           swap("(-64 ", "(-64.000000000000000 "),
           swap(" 0] ", " -0] "),
       })
    CHECK(shop.checkSameWith(form) > 0);
}

TEST_CASE("untidy: a .map and its .rad give the same BSP however they were saved") {
  Workshop shop(GENERATE("quake", "goldsrc"));
  shop.options.quality = Quality::Fast;
  MapText map;
  map.add(roomAround({-64, -64, 0}, {64, 64, 128}));
  map.addEntity("info_player_start", {0.25, 0, 64});
  map.addEntity("light", {0, 0, 100}, {{"_light", "200"}});
  const std::string clean = "// A map\n" + replaced(replaced(map.mapStr(), "0.25", "1"), " 0 1 1\n", " 0 1 0.25\n");
  const std::string rad = "// Glows\ngrey 255 200 100 0.25\n";
  shop.write("level.rad", rad);
  const std::string expected = quietBuild(shop, clean);
  std::vector<Form> forms = commonForms();
  forms.insert(forms.end(), {swap("grey [", "Base\\GREY ["), swap("grey ", "\"Grey\"\t"), swap(" 0 ]", " -0 ]")});
  for (const Form& form : forms) {
    CAPTURE(form.name);
    shop.write("level.rad", form.make(rad));
    CHECK((quietBuild(shop, form.make(clean)) == expected));
  }
}

TEST_CASE("untidy: a message names the same line whatever the line ends") {
  const GameShop shop;
  for (const char* end : {"\n", "\r\n", "\r"}) {
    for (const auto& [name, sound, broken, code] : std::vector<std::array<std::string, 4>>{
             {"level.vmf", "\"lightmapscale\" \"16\"", "\"lightmapscale\" \"yes\"", "bad-side"},
             {"tools/game.fgd", "@include \"bases", "@include \"lost", "no-fgd"},
             {"level.rad", "255 200 100", "bright", "bad-texture-light"}}) {
      const std::string text = replaced(shop.files.at(name), sound, broken);
      CHECK(diagnosticOf(shop.attemptWith(name, replaced(text, "\n", end)), code).source.line == lineOf(text, broken));
    }
  }
}

TEST_CASE("untidy: a file in UTF-16 is named as such") {
  const GameShop shop;
  for (const auto& [name, clean] : shop.files) {
    std::string wide = "\xFF\xFE";
    for (const char c : clean) wide += {c, '\0'};
    CAPTURE(name);
    const BuildReport report = shop.attemptWith(name, wide);
    CHECK(std::ranges::any_of(
        report.diagnostics.all(), [&, file = name.substr(name.rfind('/') + 1)](const Diagnostic& said) {
          return said.message.find("UTF-16") != std::string::npos && said.source.file.ends_with(file);
        }));
  }
}

TEST_CASE("untidy: the locale changes nothing") {
  const GameShop shop;
  const std::locale usual = std::locale::global(std::locale(std::locale::classic(), new CommaLocale));
  const std::string portals = shop.read("level.prt");
  const std::string bytes = quietBuild(shop, shop.files.at("level.vmf"));
  std::locale::global(usual);
  CHECK((bytes == shop.expected));
  CHECK(shop.read("level.prt") == portals);
}

TEST_CASE("untidy: a game in a folder with capitals, spaces and accents is found by a relative path") {
  const GameShop shop;
  for (const auto& [name, text] : shop.files) shop.write("Jeux Vid\xC3\xA9o/Mod/" + name, text);
  shop.write("gameinfo.txt", "");
  CHECK(run(shop, "build 'Jeux Vid\xC3\xA9o/Mod/level.vmf' --quality fast --game './Jeux Vid\xC3\xA9o/Mod/'") == 0);
  CHECK((shop.read("Jeux Vid\xC3\xA9o/Mod/level.bsp") == shop.expected));
}

TEST_CASE("untidy: a cordon that the editor has applied is warned of, and not applied again") {
  const GameShop shop;
  for (const char* cordon :
       {R"vmf(cordon { mins "(0 0 0)" maxs "(8 8 8)" active 1 })vmf",
        R"vmf(cordons { active 1 cordon { active 1 box { mins "(0 0 0)" maxs "(8 8 8)" } } })vmf"}) {
    for (const char* file : {"level.vmf", "parts/thing.vmf"}) {
      CHECK(diagnosticOf(shop.attemptWith(file, shop.files.at(file) + cordon), "cordon").source.file.ends_with(file));
      CHECK((shop.read("level.bsp") == shop.expected));
    }
  }
}

TEST_CASE("untidy: a platform's condition is worked out term by term") {
  for (const auto& [condition, holds] : {std::pair("[$WIN32]", true),
                                         {"[!$WINDOWS]", false},
                                         {"[$X360||$win32]", true},
                                         {"[$X360 || !$PS3]", true},
                                         {"[!$X360 && $WIN32]", true},
                                         {"[$WIN32 && $X360]", false}}) {
    CAPTURE(condition);
    CHECK(parseKeyValues(fmt::format("a b {}", condition), "", KeyValueSyntax::Loose).children.empty() != holds);
  }
}

TEST_CASE("untidy: a comma in a number that mapc acts on is one error, in the same words for every game") {
  struct Case {
    const char* target;
    const char* className;
    const char* key;
    const char* value;
  };
  for (const auto& [target, className, key, value] :
       {Case{"hl2", "light", "_light", "255 255 255 2,5"}, Case{"hl2", "light", "_light", "255,255,255"},
        Case{"hl2", "env_fog_controller", "farz", "1,500"}, Case{"hl2", "sky_camera", "scale", "16,5"},
        Case{"hl2", "info_target", "angles", "0 22,5 0"}, Case{"hl2", "prop_static", "fademindist", "0,5"},
        Case{"quake", "light", "wait", "2,5"}, Case{"quake", "light", "_color", "1 0,5 0"},
        Case{"goldsrc", "light", "_fade", "4,5"}, Case{"goldsrc", "light", "_light", "200, 50, 0"}}) {
    CAPTURE(target, key);
    const Workshop shop = target == std::string("hl2") ? Workshop() : Workshop(target);
    MapText map = plainRoom();
    map.addEntity(className, {0, 0, 64}, {{key, value}});
    const BuildReport report = shop.attempt(map);
    CHECK(report.outcome == Outcome::Failed);
    CHECK(std::ranges::count(report.diagnostics.all(), "bad-number", &Diagnostic::code) == 1);
    const Diagnostic error = diagnosticOf(report, "bad-number");
    CHECK(error.message == fmt::format("{} has {} \"{}\"; write decimals with a point, and only spaces between numbers",
                                       className, key, value));
    CHECK(error.place == std::array{0.0, 0.0, 64.0});
  }
}

TEST_CASE("untidy: a decimal comma is named in an instance, a .rad file and a material") {
  const GameShop shop;
  for (const auto& [file, sound, broken, isError] :
       {std::tuple("parts/thing.vmf", "\"spot\" \"1 0 0\"", "\"angles\" \"0 22,5 0\"", true),
        {"level.rad", "0.25", "0,25", true},
        {"my caf\xC3\xA9/content/materials/walls/tile.vmt", "0.5", "0,5", false},
        {"my caf\xC3\xA9/content/materials/walls/base.vmt", "%noportal 1", "$alpha 0,5", false}}) {
    CAPTURE(file);
    const BuildReport report = shop.attemptWith(file, replaced(shop.files.at(file), sound, broken));
    CHECK(report.wroteMap != isError);
    CHECK(diagnosticOf(report, "bad-number").source.file.ends_with(isError ? file : "walls/tile.vmt"));
  }
}

TEST_CASE(
    "untidy: a decimal comma that only the game reads is passed on with a warning, and lists and text with none") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  MapText map = plainRoom();
  map.addRaw(
      R"(entity { classname game_text message "1,5" axis "1 2 3, 4 5 6" list "1,2,3" connections { OnX "1,2" } })");
  CHECK(!hasDiagnostic(shop.attempt(map), "bad-number"));
  const int id = map.addEntity("path_track", {0, 0, 8}, {{"speed", "1,5"}});
  CHECK(diagnosticOf(shop.attempt(map), "bad-number").source.editorId == id);
  CHECK(findEntity(shop.build(map), "path_track")->value("speed") == "1,5");
}

TEST_CASE("untidy: a BSP with a decimal comma and no source is relit as its own compiler lit it") {
  Workshop shop("quake");
  MapText map = plainRoom();
  map.addEntity("light", {0, 0, 128}, {{"wait", "2.0"}});
  shop.build(map);
  const std::string finished = replaced(shop.read("level.bsp"), "\"2.0\"", "\"2,5\"");
  shop.write("finished.bsp", finished);
  const Seen seen = runMapc(shop, "build finished.bsp --only-light");
  CHECK(seen.status == 0);
  CHECK((seen.output + seen.errors).find("it is read as \"2\"") != std::string::npos);
  CHECK((shop.read("finished.bsp") == finished));
}

TEST_CASE("untidy: a value of nothing but high bytes is kept, and so is a backslash outside a text") {
  for (const std::string target : {"hl2", "quake", "goldsrc"}) {
    Workshop shop = target == "hl2" ? Workshop() : Workshop(target);
    shop.options.stopAfter = Stage::Portals;
    const Keys keys{{"message", "\xCF\xF0\xE8\xA0\x85\xFF"}, {"netname", "\xE6\x97\xA5"}, {"noise", "a\\nb\\"}};
    MapText map = plainRoom();
    map.addEntity("info_target", {0, 0, 64}, keys);
    map.addEntity("game_text", {0, 0, 64}, {{"message", "one\\ntwo"}});
    const World world = shop.build(map);
    for (const auto& [key, value] : keys) {
      const bool gainsSpace = target == "goldsrc" && value.ends_with('\\');
      CHECK(findEntity(world, "info_target")->value(key) == value + (gainsSpace ? " " : ""));
    }
    // The older engines do this themselves.
    CHECK(findEntity(world, "game_text")->value("message") == (target == "hl2" ? "one\ntwo" : "one\\ntwo"));
  }
}

}  // namespace mapc::test
