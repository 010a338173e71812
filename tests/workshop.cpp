#include "workshop.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>

#include "assets/wad_writer.h"
#include "catch.h"
#include "inspect/check.h"
#include "lumps/bsp.h"
#include "support/bytes.h"
#include "support/files.h"
#include "world/miptex.h"

namespace mapc::test {

namespace fs = std::filesystem;

Workshop::Workshop() : folder_(fs::temp_directory_path() / fmt::format("mapc-test-{:08x}", std::random_device{}())) {
  write("gameinfo.txt", "GameInfo { FileSystem { SearchPaths { game |gameinfo_path|. } } }");
  addMaterial("grey", 0.5);
  addMaterial("black", 0);
  addMaterial("bumpy", 0, "$bumpmap bumps");
  addMaterial("glass", 0, "$translucent 1");
  addMaterial("water", 0, "%compilewater 1");
  options.source = path("level.vmf");
  options.output = path("level.bsp");
  options.game = folder_;
}

Workshop::Workshop(std::string_view target) : Workshop() {
  options.source = path("level.map");
  options.target = findTarget(target);
  REQUIRE(options.target != nullptr);
  addTextures({"grey"});
}

Texture flatTexture(const std::string& name, uint8_t index, int size) {
  return {name, {}, size, size, std::string(mipBytes(size, size), static_cast<char>(index)), {}, true};
}

std::string wadOf(const std::map<std::string, Texture>& textures, Family family) {
  std::string greys;
  for (int index = 0; index < 256; ++index) greys.append(3, static_cast<char>(index));
  std::vector<WadLump> lumps;
  for (auto [name, texture] : textures) {
    if (texture.palette.empty()) texture.palette = greys;
    lumps.push_back({name, writeMiptex(texture, family == Family::GoldSrc)});
  }
  if (family == Family::Quake) lumps.push_back({"PALETTE", greys});
  return writeWad(lumps, family);
}

void Workshop::addTexture(Texture texture) {
  const std::string name = texture.name;
  textures_[name] = std::move(texture);
  write("textures.wad", wadOf(textures_, options.target->family));
}

void Workshop::addTextures(const std::vector<std::string>& names) {
  for (const std::string& name : names) addTexture(flatTexture(name));
}

Workshop::~Workshop() {
  std::error_code ignored;
  // scripts/fuzz starts from the files that the tests make.
  if (const char* samples = std::getenv("MAPC_SAMPLES"))  // NOLINT(concurrency-mt-unsafe): nothing sets variables
    fs::copy(folder_, samples / folder_.filename(), fs::copy_options::recursive | fs::copy_options::skip_symlinks,
             ignored);
  fs::remove_all(folder_, ignored);
}

void Workshop::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories(path(name).parent_path());
  writeFileAtomically(path(name), bytes);
}

std::string Workshop::read(const std::string& name) const { return readFile(path(name)); }

void Workshop::addMaterial(const std::string& name, double reflectivity, const std::string& keys) const {
  write(fmt::format("materials/{}.vmt", name),
        fmt::format("LightmappedGeneric {{ $reflectivity \"[{0} {0} {0}]\" {1} }}", reflectivity, keys));
}

BuildReport Workshop::attempt(const std::string& map) const {
  write(options.source.filename().string(), map);
  Runner runner(2);
  BuildReport report = buildMap(options, runner);
  if (report.wroteMap) {
    std::vector<std::string> faults = faultsOf(readFile(options.output), findTarget(report.target));
    for (const std::string& words : excusedFaults)
      std::erase_if(faults, [&](const std::string& fault) { return fault.find(words) != std::string::npos; });
    CAPTURE(faults);
    CHECK(faults.empty());
  }
  return report;
}

World Workshop::build(const std::string& map) const {
  const BuildReport report = attempt(map);
  INFO(describe(report.diagnostics.all().back()));
  REQUIRE(report.outcome == Outcome::Built);
  World world = readBsp(read("level.bsp"), "level.bsp");
  if (fs::exists(path("level.lit"))) REQUIRE(readLit(read("level.lit"), world));
  return world;
}

void onEveryInstructionSet(const std::function<void()>& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

std::vector<std::string> faultsOf(const std::string& bsp, const Target* target) {
  std::vector<std::string> faults;
  for (const Diagnostic& fault : checkBsp(bsp, readBsp(bsp, "level.bsp"), target)) faults.push_back(describe(fault));
  return faults;
}

Diagnostic diagnosticOf(const BuildReport& report, const std::string& code) {
  const auto found = std::ranges::find(report.diagnostics.all(), code, &Diagnostic::code);
  INFO("no [" << code << "]; the last was "
              << (report.diagnostics.all().empty() ? "" : describe(report.diagnostics.all().back())));
  REQUIRE(found != report.diagnostics.all().end());
  return *found;
}

int lineOf(const std::string& text, const std::string& part) {
  REQUIRE(text.find(part) != std::string::npos);
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, text.find(part)), '\n'));
}

std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
  REQUIRE(text.find(old) != std::string::npos);
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
  return text;
}

std::vector<int> facesAt(const World& world, const Vec3& point, const Vec3& normal) {
  std::vector<int> found;
  for (int index = 0; index < world.models.front().faces.count; ++index) {
    const Plane plane = world.plane(world.faces[index].plane);
    // A face that crosses at a shallow angle is another surface, though it stays near for some way.
    if (plane.normal.dot(normal) < kParallelCosine || std::abs(plane.distanceTo(point)) > 0.1) continue;
    // T-junction vertices may dent an outline a little, so this counts turns about the point instead of sides.
    const Winding winding = world.windingOf(world.faces[index]);
    double turn = 0;
    for (size_t i = 0; i < winding.size(); ++i) {
      const Vec3 a = winding[i] - point;
      const Vec3 b = winding[(i + 1) % winding.size()] - point;
      turn += std::atan2(a.cross(b).dot(normal), a.dot(b));
    }
    if (turn > 3) found.push_back(index);
  }
  return found;
}

Contents leafContentsAt(const World& world, const Vec3& point, int model) {
  return world.leaves[world.treeOf(world.models.at(model)).leafAt(point)].contents;
}

bool isSolidInHull(const World& world, int hull, const Vec3& point, int model) {
  return world.isSolidInHull(world.models.at(model).hulls.at(hull - 1), point);
}

double drawnArea(const World& world, const std::string& texture) {
  double sum = 0;
  for (const World::Face& face : world.faces)
    sum += world.textures[world.texinfos[face.texinfo].texture].name == texture ? face.area : 0;
  return std::round(sum);
}

const Entity* findEntity(const World& world, const std::string& className) {
  const auto found = std::ranges::find(world.entities, className, &Entity::className);
  return found == world.entities.end() ? nullptr : &*found;
}

bool hasDiagnostic(const BuildReport& report, const std::string& code) {
  return std::ranges::count(report.diagnostics.all(), code, &Diagnostic::code) > 0;
}

Contents contentsAt(const World& world, const Tree& tree, const Vec3& point) {
  const World::Leaf& leaf = world.leaves[tree.leafAt(point)];
  Contents contents = leaf.contents;
  for (const int brush : leaf.brushes.of(world.leafBrushes)) {
    const auto isBehind = [&](const World::BrushSide& side) { return world.plane(side.plane).distanceTo(point) <= 0; };
    if (std::ranges::all_of(world.brushes[brush].sides.of(world.brushSides), isBehind))
      contents |= world.brushes[brush].contents;
  }
  return contents;
}

}  // namespace mapc::test
