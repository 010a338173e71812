// libFuzzer's way into each parser, and into what first uses its result. MAPC_PARSER names the one to run. A MapError
// is the right answer to bad input; any other exception, and any word from a sanitizer, is a fault.

#include <cstdlib>
#include <fstream>

#include "assets/fgd.h"
#include "assets/key_values.h"
#include "assets/model_mesh.h"
#include "assets/model_physics.h"
#include "assets/particle_file.h"
#include "assets/rad_file.h"
#include "assets/studio_model.h"
#include "assets/vmt.h"
#include "assets/vtf.h"
#include "frontend/map_syntax.h"
#include "frontend/source_level.h"
#include "frontend/vmf.h"
#include "frontend/wad_level.h"
#include "inspect/check.h"
#include "lumps/bsp.h"
#include "lumps/pakfile.h"

namespace mapc::test {
namespace {

/// For the parsers that open their files themselves. Each fuzzer is run in a folder of its own.
std::filesystem::path saved(std::string_view bytes, const char* name) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

void fuzzVmf(std::string_view text) {
  Diagnostics diagnostics;
  SearchPaths content;
  const Target& target = *findTarget("hl2");
  readSourceLevel(parseVmf(text, "level.vmf", target, diagnostics), content, target, diagnostics);
}

void fuzzMap(std::string_view text) {
  Diagnostics diagnostics;
  const Target& target = *findTarget(text.size() % 2 == 0 ? "quake" : "goldsrc");
  const WadSet wads;
  TextureShelf shelf(wads, {}, target, diagnostics);
  readWadLevel(parseMap(text, "level.map", diagnostics), shelf, target, diagnostics);
}

void fuzzKeyValues(std::string_view text) {
  loadVmt("a", [&](std::string_view) { return std::optional<std::string>(text); });
  parseKeyValues(text, "gameinfo.txt", KeyValueSyntax::Strict);
}

void fuzzFgd(std::string_view text) {
  Diagnostics diagnostics;
  static_cast<void>(Fgd(saved(text, "game.fgd"), {}, diagnostics).keysOf("light"));
}

void fuzzRad(std::string_view text) {
  Diagnostics diagnostics;
  RadRules rules;
  for (const Family family : {Family::Source, Family::GoldSrc})
    addRadFile(text, "lights.rad", DynamicRange::Low, rules, diagnostics, family);
}

void fuzzWad(std::string_view bytes) {
  const Wad wad(saved(bytes, "textures.wad"));
  static_cast<void>(wad.palette());
  for (const char* name : {"grey", "red", "sky"}) static_cast<void>(wad.texture(name));
}

void fuzzVpk(std::string_view bytes) {
  const Vpk package(saved(bytes, "pak_dir.vpk"));
  for (const std::string& path : package.pathsUnder(""))
    static_cast<void>(package.read(path, std::numeric_limits<uint64_t>::max()));
}

void fuzzVtf(std::string_view bytes) {
  Texture texture;
  readVtfHeader(bytes, texture);
  readVtfPicture(bytes, 256);
}

/// A Source model's .mdl, .vvd, .vtx and .phy, each ended by a mark.
void fuzzModel(std::string_view bytes) {
  constexpr std::string_view kMark = "<end of file>";
  const auto next = [&] {
    const std::string_view file = bytes.substr(0, bytes.find(kMark));
    bytes.remove_prefix(std::min(bytes.size(), file.size() + kMark.size()));
    return std::string(file);  // so that the sanitizer knows where it ends
  };
  const auto [mdl, vvd, vtx, phy] = std::array{next(), next(), next(), next()};
  const ModelHeader header = parseModelHeader(mdl);
  for (const ModelMesh::StripGroup& group : parseModelMesh(header, vvd, vtx).groups)
    static_cast<void>(header.textureOf(group.material, 1));
  parseModelSolids(phy);
  gibModelsOf(phy);
}

void fuzzStudioModel(std::string_view bytes) {
  SearchPaths content;
  content.addFolder(".");
  loadStudioModel(content, saved(bytes, "model.mdl").string(), {});
}

void fuzzParticles(std::string_view bytes) { readParticleFile(bytes); }

void fuzzBsp(std::string_view bytes) {
  const World world = readBsp(bytes, "level.bsp");
  checkBsp(bytes, world);
  writeBsp(world);
  readPakfile(world.pakfile);
}

}  // namespace
}  // namespace mapc::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace mapc::test;  // NOLINT(google-build-using-namespace)
  static const std::map<std::string, void (*)(std::string_view)> kParsers{
      {"vmf", fuzzVmf},     {"map", fuzzMap},         {"vmt", fuzzKeyValues}, {"fgd", fuzzFgd},
      {"rad", fuzzRad},     {"wad", fuzzWad},         {"vpk", fuzzVpk},       {"vtf", fuzzVtf},
      {"model", fuzzModel}, {"mdl", fuzzStudioModel}, {"pcf", fuzzParticles}, {"bsp", fuzzBsp}};
  static const char* const kName = std::getenv("MAPC_PARSER");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  try {
    kParsers.at(kName != nullptr ? kName : "")({reinterpret_cast<const char*>(data), size});
  } catch (const mapc::MapError&) {
    return 0;
  }
  return 0;
}
