#include <fmt/format.h>

#include <set>

#include "assets/game.h"
#include "assets/materials.h"
#include "assets/particle_file.h"
#include "assets/tool_materials.h"
#include "assets/vmt.h"
#include "assets/vtf.h"
#include "catch.h"
#include "command.h"
#include "lumps/bsp.h"
#include "lumps/pakfile.h"
#include "lumps/prop_lumps.h"
#include "packing/packing.h"
#include "support/bytes.h"
#include "support/files.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc::test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

std::string terminated(const std::string& text) { return text + '\0'; }

/// A package whose files are all in its directory.
std::string vpkOf(const Files& files) {
  std::string tree;
  for (const auto& [name, bytes] : files) {
    const fs::path path(name);
    tree += fmt::format("{1}{0}{2}{0}{3}{0}", '\0', path.extension().string().substr(1), path.parent_path().string(),
                        path.stem().string());
    append<std::array<uint16_t, 9>>(tree, {0, 0, static_cast<uint16_t>(bytes.size()), 0x7FFF, 0, 0, 0, 0, 0xFFFF});
    tree.append(bytes).append(2, '\0');
  }
  std::string file;
  append<std::array<int32_t, 3>>(file, {0x55AA1234, 1, countOf(tree) + 1});
  return file + terminated(tree);
}

/// A model whose one mesh has the texture "skin", to be looked for in two folders.
std::string mdlOf(const std::string& included) {
  constexpr int kTexture = 400;
  constexpr int kLists = 464;
  constexpr int kPart = 496;
  std::string mdl = "IDST";
  mdl.resize(kPart + 16 + 148 + 116);
  const auto put = [&](size_t at, std::initializer_list<int32_t> numbers) {
    for (const int32_t number : numbers) overwrite<int32_t>(mdl, std::exchange(at, at + 4), number);
  };
  const auto text = [&](const std::string& words) { return countOf(mdl += terminated(words)) - countOf(words) - 1; };
  put(4, {48});
  put(204, {1, kTexture, 2, kLists, 1, 1, kLists + 8, 1, kPart});
  put(336, {included.empty() ? 0 : 1, kLists + 16});
  put(kTexture, {text("Skin") - kTexture});
  put(kLists, {text("models\\elsewhere\\"), text("models\\Mine\\"), 0, 0, 0, text(included) - kLists - 16});
  put(kPart, {0, 1, 0, 16});
  put(kPart + 16 + 72, {1, 148});
  return mdl;
}

std::string pcfOf(const std::string& effect, const std::string& material, int version = 2) {
  const std::vector<std::string> texts{"DmeParticleSystemDefinition", effect, "material", material, "tints"};
  std::string pcf = terminated(fmt::format("<!-- dmx encoding binary {} format pcf 1 -->\n", version));
  const auto number = [&](int value, bool isWide) {
    pcf.append(1, static_cast<char>(value)).append(isWide ? 3 : 1, 0);
  };
  const auto text = [&](int index, int firstVersionInTable) {
    version >= firstVersionInTable ? number(index, version >= 5) : void(pcf += terminated(texts[index]));
  };
  if (version >= 2) number(countOf(texts), version >= 4);
  for (const std::string& entry : texts) pcf += version >= 2 ? terminated(entry) : "";
  number(1, true);
  text(0, 2);
  text(1, 4);
  pcf.append(16, 'g');
  number(2, true);
  text(4, 2);
  pcf += '\x16';  // an array of colours
  number(2, true);
  pcf.append(8, 'c');
  text(2, 2);
  pcf += '\5';
  text(3, 4);
  return pcf;
}

void writeAll(const Workshop& shop, const Files& files) {
  for (const auto& [name, bytes] : files) shop.write(name, bytes);
}

Files packedIn(const Workshop& shop) { return readPakfile(readBsp(shop.read("level.bsp"), {}).pakfile); }

bool said(const Workshop& shop, const std::string& text) {
  return shop.read("output.txt").find(text) != std::string::npos;
}

struct Packed {
  std::set<std::string> names;
  std::string messages;
  Files files;
};

Packed pack(const fs::path& game, World world) {
  Diagnostics diagnostics;
  SearchPaths content = loadGame(game, diagnostics).content;
  const std::vector<std::string> names = packContent(world, content, {"level"}, diagnostics);
  Packed packed{{names.begin(), names.end()}, {}, readPakfile(world.pakfile)};
  for (const Diagnostic& diagnostic : diagnostics.all()) packed.messages += describe(diagnostic) + '\n';
  CHECK(packContent(world, content, {"level"}, diagnostics).empty());
  return packed;
}

World worldWith(const std::vector<std::vector<Entity::Pair>>& entities) {
  World world;
  world.version = 20;
  for (const std::vector<Entity::Pair>& pairs : entities) world.entities.push_back({pairs});
  return world;
}

}  // namespace

TEST_CASE("packing follows every kind of reference, and takes nothing else") {
  const Workshop shop;
  std::string phy;
  append<std::array<int32_t, 4>>(phy, {16, 0, 0, 0});
  Files wanted{
      {"materials/Mine/Wall.VMT",
       "\xEF\xBB\xBFpatch { include Materials\\mine\\base.vmt\r\n insert { $detail mine/d } }"},
      {"materials/mine/base.vmt", R"(water { $bottommaterial mine/under $envmap mine/cube $reflecttexture _rt_water
         %tooltexture mine/unused $surfaceprop unused "srgb?$new" mine/new water_dx8 { $bumpmap2 "Mine\Bump.vtf" }
         proxies { animatedtexture { animatedtexturevar $basetexture } } })"},
      {"models/mine/crate.mdl", mdlOf("models/mine/moves.mdl")},
      {"models/mine/crate.phy", phy + "break { model mine/gib }"},
      {"maps/level_level_sounds.txt", "#base more.txt Mine.Hum { wave \")Mine\\hum.wav\" }"},
      {"maps/more.txt", "Mine.Pop { rndwave { wave mine/pop.wav } }"},
      {"scripts/soundscapes_level.txt", "cave { playlooping { wave *#mine/cave.mp3 } }"},
      {"scripts/vscripts/a.nut", "// \"mine/unused.wav\"\n local q = '\"'; IncludeScript( \"lib/b\" )"},
      {"scripts/vscripts/lib/b.nut", "PrecacheSound(\"mine/code.wav\")"},
      {"particles/mine.pcf", pcfOf("Sparks", "mine\\spark.vmt")}};
  for (const std::string name : {"moves", "gib", "tree", "bush"})
    wanted[fmt::format("models/mine/{}.mdl", name)] = mdlOf("");
  for (const std::string name : {"crate", "moves", "gib", "tree", "bush"}) {
    for (const char* extension : {".vvd", ".dx90.vtx"}) wanted[fmt::format("models/mine/{}{}", name, extension)] = name;
  }
  for (const std::string name :
       {"mine/under", "mine/spark", "mine/glow", "mine/screen", "mine/grass", "mine/added", "models/mine/skin",
        "skybox/duskrt", "skybox/dusklf", "skybox/duskbk", "skybox/duskft", "skybox/duskup", "skybox/duskdn"})
    wanted[fmt::format("materials/{}.vmt", name)] = "unlitgeneric { }";
  for (const char* name :
       {"materials/mine/d.vtf", "materials/mine/cube.vtf", "materials/mine/cube.hdr.vtf", "materials/mine/new.vtf",
        "materials/mine/bump.vtf", "sound/mine/hum.wav", "sound/mine/pop.wav", "sound/mine/cave.mp3",
        "sound/mine/code.wav", "sound/mine/out.wav", "maps/level.nav", "maps/level_french.txt"})
    wanted[name] = name;
  writeAll(shop, wanted);
  writeAll(shop, {{"materials/mine/unused.vtf", "-"},
                  {"materials/unused.vtf", "-"},
                  {"sound/mine/unused.wav", "-"},
                  {"maps/level_b2.txt", "-"},
                  {"particles/other.pcf", pcfOf("smoke", "absent")}});

  World world = worldWith({{{"classname", "worldspawn"}, {"skyname", "Dusk"}, {"detailmaterial", "mine/grass"}},
                           {{"model", "Models\\mine/crate.mdl"}, {"vscripts", "a.nut  lib/b"}},
                           {{"model", "mine/glow.spr"}, {"effect_name", "SPARKS"}, {"soundscape", "cave"}},
                           {{"classname", "ambient_generic"}, {"message", "mine.pop"}},
                           {{"OnTrigger", "c,Command,r_screenoverlay mine/screen; play mine/out,0,-1"},
                            {"OnUser1", "d\033AddOutput\033texture mine/added\0330\033-1"}}});
  world.textures = {{"maps/level/mine/wall_0_0_0"}, {"TOOLS/TOOLSNODRAW"}};
  world.pakfile =
      writePakfile({{"materials/maps/level/mine/wall_0_0_0.vmt", "patch { include materials/MINE/WALL.vmt }"}});
  std::array<StaticProp, 1> props;
  props[0].model = "models/mine/tree.mdl";
  writeStaticProps(world, props, 6);
  std::array<DetailProp, 2> details;
  details[0].look.model = "models/mine/bush.mdl";
  details[1].look.shape = DetailLook::Shape::Sprite;
  writeDetailProps(world, details);

  Files expected = readPakfile(world.pakfile);
  for (const auto& [name, bytes] : wanted) expected[lowerCase(name)] = bytes;
  expected["maps/level_particles.txt"] = "particles_manifest\n{\n\t\"file\" \"!particles/mine.pcf\"\n}\n";
  const Packed packed = pack(shop.path(""), world);
  CAPTURE(packed.messages);
  CHECK(packed.messages.empty());
  CHECK(packed.files.size() == expected.size());
  for (const auto& [name, bytes] : expected) {
    CAPTURE(name);
    CHECK((packed.files.contains(name) && packed.files.at(name) == bytes));
  }
}

TEST_CASE("packing leaves out what players have, and says who wants what is missing") {
  const Workshop shop;
  writeAll(shop,
           {{"mod/gameinfo.txt", R"(GameInfo { FileSystem { SearchPaths {
                     game mod/custom/*  game mod/stock.vpk  game mod  game base/base.vpk  game base } } })"},
            {"mod/stock_dir.vpk", vpkOf({{"sound/stock.wav", "a"},
                                         {"sound/copy.wav", "a"},
                                         {"sound/skin.wav", "a"},
                                         {"scripts/game_sounds_manifest.txt", "m { precache_file scripts/sounds.txt }"},
                                         {"particles/particles_manifest.txt", "m { file !particles/fire.pcf }"},
                                         {"particles/fire.pcf", pcfOf("fire", "x")}})},
            {"mod/scripts/sounds.txt", "Door.Open { wave door.wav }"},
            {"mod/sound/door.wav", "a"},
            {"base/base_dir.vpk", vpkOf({{"sound/unused.wav", "a"}})},
            {"base/sound/base.wav", "a"},
            {"mod/custom/x/sound/copy.wav", "a"},
            {"mod/custom/x/sound/skin.wav", "b"},
            {"mod/custom/x/particles/copy.pcf", pcfOf("fire", "x")},
            {"mod/custom/theme.vpk", vpkOf({{"sound/theme.wav", "a"}})},
            {"mod/sound/mine.wav", "a"},
            {"mod/materials/torn.vmt", "a { \"b"},
            {"mod/materials/nosy.vmt", "patch { include ../gameinfo.txt $basetexture ../../secret }"},
            {"secret.vtf", "a"},
            {"secret.wav", "a"}});
  World world = worldWith({{{"classname", "info_particle_system"}, {"effect_name", "fire"}},
                           {{"classname", "a"}, {"targetname", "b"}, {"hammerid", "7"}, {"effect_name", "frost"}}});
  for (const char* sound : {"stock.wav", "copy.wav", "skin.wav", "door.wav", "base.wav", "theme.wav", "mine.wav",
                            "door.open", "Door.Shut", "!SENTENCE", "../../secret.wav", "gone.wav", "gone.wav"})
    world.entities.push_back({{{"classname", "ambient_generic"}, {"message", sound}}});
  world.textures = {{"torn"}, {"nosy"}};

  const Packed packed = pack(shop.path("mod"), world);
  CHECK(packed.names ==
        std::set<std::string>{"materials/nosy.vmt", "materials/torn.vmt", "sound/mine.wav", "sound/theme.wav"});
  CAPTURE(packed.messages);
  const std::array messages{"'sound/skin.wav' overrides",
                            "'sound/door.wav' seems to come",
                            "'sound/base.wav' seems to come",
                            "cannot read 'materials/torn.vmt' at line 1",
                            "effect 'frost' is missing; wanted by a 'b' (id 7)",
                            "sound 'door.shut' is missing",
                            "'sound/gone.wav' is missing; wanted by ambient_generic and 1 more",
                            "secret.wav' is missing",
                            "secret.vtf' is missing; wanted by 'materials/nosy.vmt'",
                            "gameinfo.txt.vmt' is missing"};
  for (const char* message : messages) {
    CAPTURE(message);
    CHECK(packed.messages.find(message) != std::string::npos);
  }
  CHECK(std::ranges::count(packed.messages, '\n') == std::ssize(messages));
}

TEST_CASE("packing takes the materials that only a level of detail draws") {
  const Workshop shop;
  std::string vtx;
  append<std::array<int32_t, 9>>(vtx, {7, 0, 0, 0, 0, 2, 36});
  append<std::array<int32_t, 4>>(vtx, {0, 0, 1, 8});  // The second level replaces one.
  append<std::array<int16_t, 3>>(vtx, {0, 6, 0});
  writeAll(shop, {{"models/a.mdl", mdlOf("")},
                  {GENERATE("models/a.dx90.vtx", "models/a.vtx"), vtx + terminated("Far")},
                  {"materials/models/mine/far.vmt", "unlitgeneric {}"}});
  CHECK(pack(shop.path(""), worldWith({{{"model", "models/a.mdl"}}})).names.contains("materials/models/mine/far.vmt"));
}

TEST_CASE("particle files of every version are read, and damaged ones refused") {
  for (int version = 1; version <= 5; ++version) {
    const std::string pcf = pcfOf("Rain", "a\\B.vmt", version);
    const ParticleFile file = readParticleFile(pcf);
    CHECK(file.effects == std::set<std::string>{"rain"});
    CHECK(file.materials == std::set<std::string>{"a/b.vmt"});
    for (size_t size = 0; size < pcf.size(); ++size) CHECK_THROWS_AS(readParticleFile(pcf.substr(0, size)), MapError);
  }
  // A text in the table can be named again and again.
  CHECK(readParticleFile(pcfOf(std::string(5000, 'x'), "a", 5)).effects == std::set{std::string(kLongestName, 'x')});
}

TEST_CASE("a compressed map holds the same, is the same on any number of threads, and stays so when it is updated") {
  const Workshop shop;
  MapText map = plainRoom();
  shop.write("level.vmf", map.str());
  REQUIRE(run(shop, "build level.vmf --target tf2 --pack") == 0);
  const std::string plain = shop.read("level.bsp");
  CHECK(packedIn(shop).contains("materials/grey.vmt"));
  REQUIRE(run(shop, "build level.vmf --target tf2 --pack --compress --threads 1") == 0);
  const std::string compressed = shop.read("level.bsp");
  CHECK(compressed.size() < plain.size() / 4);
  REQUIRE(run(shop, "pack level.bsp --decompress") == 0);
  CHECK((shop.read("level.bsp") == plain));
  REQUIRE(run(shop, "pack level.bsp --compress --threads 4") == 0);
  CHECK((shop.read("level.bsp") == compressed));

  Files files = packedIn(shop);
  shop.write("sound/new.wav", files["sound/new.wav"] = std::string(999, 'a'));
  map.addEntity("ambient_generic", {0, 0, 64}, {{"message", "new.wav"}});
  shop.write("level.vmf", map.str());
  REQUIRE(run(shop, "build level.vmf --target tf2 --only-ents --pack") == 0);
  CHECK((packedIn(shop) == files));
  const World world = readBsp(shop.read("level.bsp"), {});
  CHECK(world.isCompressed);
  for (const PakEntry& entry : readPakEntries(world.pakfile))
    CHECK(entry.isCompressed == !entry.name.ends_with(".wav"));

  for (const char* refused : {"build level.vmf --compress --target hl2", "pack level.bsp --compress --target hl2"}) {
    CHECK(run(shop, refused) == 1);
    CHECK(said(shop, "[no-lzma]"));
  }
}

TEST_CASE("a damaged pakfile is refused or read, and never gives wrong bytes") {
  const std::string text = plainRoom().str();
  std::array entries{PakEntry::of("a", text), PakEntry::of("b", text)};
  entries[0].compress();
  const std::string zip = writePakEntries(entries);
  CHECK(readPakfile(zip) == Files{{"a", text}, {"b", text}});
  CHECK(readPakfile(writePakfile({})).empty());
  Random random(4);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = zip;
    char& byte = damaged[trial % 2 == 0 ? random.below(400) : countOf(zip) - 1 - random.below(150)];
    byte = static_cast<char>(byte ^ (1 << random.below(8)));
    try {
      for (const auto& [name, bytes] : readPakfile(damaged)) CHECK((bytes == text));
    } catch (const MapError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("mapc pack adds, lists and extracts, and replaces nothing unasked") {
  const Workshop shop;
  World world = shop.build(plainRoom());
  world.pakfile = writePakfile({{"Old\\File.txt", "old"}, {"../escape.txt", "-"}, {"link/escape.txt", "-"}});
  writeAll(shop, {{"level.bsp", writeBsp(world)}, {"sound/A.wav", "a"}, {"extra/b.txt", "b"}, {"extra/.git/c", "c"}});
  const std::string before = shop.read("level.bsp");
  for (const char* failing : {"--add absent", "--add ../a=sound/A.wav", "--add old/file.txt=sound/A.wav"})
    CHECK(run(shop, fmt::format("pack level.bsp {}", failing)) == 1);
  CHECK(run(shop, "pack level.bsp --list --compress") == 2);
  CHECK(run(shop, "pack level.bsp --dry-run") == 0);
  CHECK(said(shop, "materials/grey.vmt"));
  CHECK(run(shop, "pack level.bsp -o extra") == 0);
  CHECK((shop.read("level.bsp") == before));
  fs::remove(shop.path("extra/level.bsp"));

  REQUIRE(run(shop, "pack level.bsp --add sound/A.wav --add maps=extra --exclude Materials/") == 0);
  CHECK(packedIn(shop) == Files{{"../escape.txt", "-"},
                                {"link/escape.txt", "-"},
                                {"maps/b.txt", "b"},
                                {"old/file.txt", "old"},
                                {"sound/a.wav", "a"}});
  CHECK(run(shop, "pack level.bsp --list") == 0);
  CHECK(said(shop, " 3 old/file.txt\n"));

  shop.write("out/old/file.txt", "mine");
  fs::create_directory_symlink(shop.path("extra"), shop.path("out/link"));
  CHECK(run(shop, "pack level.bsp --extract out") == 1);
  CHECK(shop.read("out/old/file.txt") == "mine");
  CHECK_FALSE(fs::exists(shop.path("out/sound")));
  CHECK(run(shop, "pack level.bsp --extract out/ --overwrite") == 1);
  CHECK(shop.read("out/old/file.txt") == "old");
  CHECK(shop.read("out/sound/a.wav") == "a");
  CHECK_FALSE((fs::exists(shop.path("escape.txt")) || fs::exists(shop.path("extra/escape.txt"))));

  REQUIRE(run(shop, "pack level.bsp") == 0);
  const std::string first = shop.read("materials/grey.vmt");
  shop.addMaterial("grey", 0.25, "$detail absent");
  CHECK(run(shop, "pack level.bsp") == 0);
  CHECK(said(shop, "[packed-differs]"));
  CHECK(run(shop, "pack level.bsp --overwrite --strict") == 1);
  CHECK(packedIn(shop).at("materials/grey.vmt") == first);
  CHECK(run(shop, "pack level.bsp --overwrite") == 0);
  CHECK(packedIn(shop).at("materials/grey.vmt") == shop.read("materials/grey.vmt"));
}

TEST_CASE("an unreadable texture is named, and its material still counts") {
  const Workshop shop;
  writeAll(shop, {{"materials/grey.vmt", "a { $basetexture torn $translucent 1 }"}, {"materials/torn.vtf", "VTF"}});
  Diagnostics diagnostics;
  SearchPaths content = loadGame(shop.path(""), diagnostics).content;
  CHECK(loadMaterial("grey", content, diagnostics).value().contents == Contents::Window);
  CHECK(diagnostics.all().at(0).source.file == "materials/torn.vtf");
}

TEST_CASE("real materials and textures are read", "[.corpus]") {
  const char* corpus = std::getenv("MAPC_CORPUS");  // NOLINT(concurrency-mt-unsafe)
  REQUIRE(corpus != nullptr);
  // By a VTF's format; the compressed ones, at 4 or 8 bits, come in blocks of 4 by 4.
  constexpr std::array kBitsPerTexel{32, 32, 24, 24, 16, 8,  16, 8,  8,  24, 24, 32, 32, 4,
                                     8,  8,  32, 16, 16, 16, 4,  16, 16, 32, 64, 64, 32};
  const auto imageBytes = [&](int format, int width, int height) {
    const int block = (format >= 13 && format <= 15) || format == 20 ? 4 : 1;
    const auto whole = [&](int size) { return (std::max(size, 1) + block - 1) / block * block; };
    return format < 0 ? 0 : whole(width) * whole(height) * kBitsPerTexel.at(format) / 8;
  };
  std::map<std::string, int> counts;
  for (const auto& file : fs::recursive_directory_iterator(fs::path(corpus) / "source-assets")) {
    const std::string extension = file.path().extension().string();
    if (extension != ".vtf" && extension != ".vmt") continue;
    CAPTURE(file.path());
    const std::string bytes = readFile(file);
    const std::string lower = lowerCase(bytes);
    const std::string folder = file.path().parent_path().filename().string();
    const std::string name = fmt::format("{}/{}", folder, file.path().stem().string());
    const auto quotedAfter = [&](const std::string& key) {
      const size_t start = lower.find('"', lower.find(fmt::format("\"{}\"", key)) + key.size() + 2) + 1;
      return lower.substr(start, lower.find('"', start) - start);
    };
    const Workshop shop;
    shop.write(fmt::format("materials/{}.vmt", name), fmt::format("a {{ $basetexture {} }}", name));
    shop.write(fmt::format("materials/{}{}", name, extension), bytes);
    if (folder == "patch") shop.write(quotedAfter("include"), "base { $envmap env_cubemap $basetexture kept }");
    Diagnostics diagnostics;
    SearchPaths content = loadGame(shop.path(""), diagnostics).content;
    const Material material = loadMaterial(name, content, diagnostics).value();
    const Vmt vmt = loadVmt(name, content).value();
    CHECK(diagnostics.all().empty());
    ++counts[extension];

    if (extension == ".vtf") {
      // The size is right if the pictures that it implies end the file.
      const auto at = [&]<class T>(int offset, T) { return static_cast<int>(ByteReader(bytes, offset).read<T>()); };
      const int minor = at(8, int32_t{});
      int end = at(12, int32_t{}) + imageBytes(at(57, int32_t{}), at(61, uint8_t{}), at(62, uint8_t{}));
      for (int resource = 0; minor >= 3 && resource < at(68, int32_t{}); ++resource) {
        if (at(80 + 8 * resource, int32_t{}) == 0x30) end = at(84 + 8 * resource, int32_t{});
      }
      const Texture& texture = material.texture;
      for (int mip = 0; mip < at(56, uint8_t{}); ++mip)
        end += at(24, uint16_t{}) * imageBytes(at(52, int32_t{}), texture.width >> mip, texture.height >> mip);
      CHECK(end == countOf(bytes));
      const Picture picture = readVtfPicture(bytes, 64);
      // The samples are one picture in each format.
      if (const std::string stem = file.path().stem().string();
          stem.starts_with("sample_") &&
          (stem.find("gb") != std::string::npos || stem.find("bg") != std::string::npos)) {
        const Picture exact = readVtfPicture(readFile(file.path().parent_path() / "sample_rgba8888.vtf"), 64);
        double error = 0;
        for (size_t i = 0; i < exact.pixels.size(); ++i) {
          for (size_t channel = 0; channel < 3 && exact.pixels[i][3] == 255; ++channel)
            error += std::abs(picture.pixels.at(i)[channel] - exact.pixels[i][channel]);
        }
        CHECK(error / 3 / countOf(exact.pixels) < 8);
      }
      CHECK(bytes.substr(32, 12) == std::string_view(reinterpret_cast<const char*>(texture.reflectivity.data()), 12));
    } else if (folder == "patch") {
      CHECK(vmt.shader == "base");
      CHECK(vmt.text("$basetexture") == "kept");
      CHECK(vmt.text("$envmap") == quotedAfter("$envmap"));
    } else {
      CHECK(lowerCase(vmt.text("$basetexture")) == quotedAfter("$basetexture"));
      CHECK(hasAny(material.flags, SurfaceFlags::NoLight) ==
            (vmt.shader != "lightmappedgeneric" || lower.find("%compile") != std::string::npos));
    }
    // These are Team Fortress 2's, whose black is lit and whose bullet blocker is detail.
    if (const std::optional<Material> stock = stockToolMaterial(name); stock && name != "tools/toolsblack") {
      CHECK(material.flags == stock->flags);
      CHECK(material.contents ==
            (name == "tools/toolsblockbullets" ? stock->contents | Contents::Detail : stock->contents));
      CHECK(material.surfaceProperty == stock->surfaceProperty);
      ++counts["tools"];
    }
  }
  CHECK(counts.size() == 3);
}

}  // namespace mapc::test
