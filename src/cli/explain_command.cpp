#include <fmt/format.h>

#include <algorithm>

#include "cli/explain_text.h"
#include "cli/light_options.h"
#include "cli/map_options.h"
#include "cli/terminal.h"
#include "inspect/drawn_faces.h"
#include "inspect/face_polygons.h"
#include "lumps/bsp.h"
#include "pipeline/light_stage.h"
#include "pipeline/opened_map.h"
#include "support/hash.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr std::array<std::string_view, 3> kQualities{"fast", "normal", "final"};

constexpr std::array kExplainOptions{
    Option{"at", "X Y Z", "say why the nearest surface has its colour"},
    Option{"to", "X Y Z", "say instead why --at sees this point, or does not; a second --at does the same"},
    Option{"look", "PITCH YAW", "take the surface that is seen this way from --at"},
    Option{"all", nullptr, "list every light, however faint or far"},
    Option{"sample", "N", "say how well the shares match the map at so many random spots"},
    Option{"hdr", nullptr, "explain the HDR light of a map that has both"},
    kGameOption,
    kWadPathOption,
    kTargetOption,
    kThreadsOption,
    Option{"quality", "LEVEL", "fast, normal (default) or final: this and the rest as the map was built with",
           kQualities},
};

/// Makes one value of the numbers after an option that takes several, since "-64" would pass for an option.
std::vector<std::string> withNumbersJoined(Arguments arguments) {
  std::vector<std::string> words;
  int wanted = 0;
  for (const std::string_view word : arguments) {
    if (wanted > 0 && parseNumber(word)) {
      words.back() += fmt::format("{}{}", words.back().find('=') == std::string::npos ? '=' : ' ', word);
      --wanted;
      continue;
    }
    words.emplace_back(word);
    wanted = word == "--at" || word == "--to" ? 3 : word == "--look" ? 2 : 0;
  }
  return words;
}

std::vector<Vec3> pointsOf(const CommandLine& line) {
  std::vector<Vec3> points;
  for (const char* option : {"at", "to"}) {
    for (const std::string& text : line.texts(option)) {
      Vec3& point = points.emplace_back();
      if (parseNumbers(text, {point.data(), 3}) != 3 || point.norm() > 1e6)
        throw UsageError(fmt::format("--{} takes X Y Z", option));
    }
  }
  if (line.has("sample") ? !points.empty() : !line.has("at") || points.size() > 2)
    throw UsageError("explain takes --at X Y Z, with or without --to X Y Z, or else --sample N");
  if (line.has("look") && points.size() != 1) throw UsageError("--look goes with one --at");
  return points;
}

std::optional<Vec3> lookOf(const CommandLine& line) {
  if (!line.has("look")) return std::nullopt;
  Vec3 angles = Vec3::Zero();
  if (parseNumbers(line.text("look").value(), {angles.data(), 2}) != 2) throw UsageError("--look takes PITCH YAW");
  return rotationOf(angles).col(0);
}

/// Just in front of a surface.
constexpr double kLift = 0.05;

std::optional<Vec3> spotSeen(const World& world, const Vec3& eye, const Vec3& way) {
  RayPacket ray;
  ray.set(0, eye.cast<float>(), way.cast<float>(), 0);
  const std::optional<DrawnFaces::Hit> hit = DrawnFaces(world).trace(ray, 1).front();
  if (!hit || !world.texinfos[world.faces[hit->face].texinfo].isLit()) return std::nullopt;
  return hit->point.cast<double>() + kLift * hit->normal.cast<double>();
}

/// Evenly over the faces that have lightmaps.
std::vector<Vec3> randomSpots(const World& world, const Lighting& lighting, int count) {
  std::vector<FacePolygon> polygons = polygonsOf(world);
  std::erase_if(polygons, [&](const FacePolygon& polygon) {
    return lighting.faces[polygon.face].firstLuxel < 0 || !world.texinfos[world.faces[polygon.face].texinfo].isLit();
  });
  std::vector<double> areas;
  for (const FacePolygon& polygon : polygons)
    areas.push_back((areas.empty() ? 0 : areas.back()) + area(polygon.winding));
  std::vector<Vec3> spots;
  for (uint64_t key = 0; countOf(spots) < count && !areas.empty(); key += 3) {
    const Winding& winding =
        polygons[std::ranges::lower_bound(areas, keyedRandom(key) * areas.back()) - areas.begin()].winding;
    spots.emplace_back(pointWithin(winding, keyedRandom(key + 1), keyedRandom(key + 2)) +
                       kLift * areaVector(winding).normalized());
  }
  return spots;
}

/// A Quake BSP without its .lit file holds only the brightest channel.
void keepBrightestChannel(StyleAccount& style) {
  int channel = 0;
  style.sum().maxCoeff(&channel);
  for (LightShare& share : style.shares) share.light = Rgb::Constant(share.light[channel]);
}

int runOnLight(const CommandLine& line, OpenedMap& map, std::vector<Vec3> points, const std::optional<Vec3>& look,
               Terminal& terminal) {
  World& world = map.world;
  const DynamicRange range = map.rangeToShow(line.has("hdr"));
  const auto refuse = [&](const char* why) { return MapError("no-luxel", why, {line.file().string()}); };
  if (world.lighting(range).luxels.empty() || world.lighting(range).faces.empty())
    throw refuse("the map has no lightmaps");
  if (look) {
    const std::optional<Vec3> spot = spotSeen(world, points.front(), *look);
    if (!spot) throw refuse("no surface with a lightmap is seen that way");
    points = {*spot};
  }
  const std::optional<int> samples = line.integer("sample", 1, 100000);
  if (samples) points = randomSpots(world, world.lighting(range), *samples);

  const std::vector<World::Face> asStored = world.faces;
  std::vector<LuxelAccount> accounts = explainLight(world, range, points, !samples, map.job);
  terminal.showNews({});
  showProblems(map.job.diagnostics());
  if (map.job.diagnostics().hasErrors() && accounts.empty()) return 1;
  if (accounts.empty() || accounts.front().face < 0) throw refuse("the map has no lit face");
  if (world.family == Family::Quake && !writeLit(world)) {
    for (LuxelAccount& account : accounts) std::ranges::for_each(account.styles, keepBrightestChannel);
  }
  if (samples) {
    printAgreement(accounts);
    return 0;
  }
  printLightAccount(world, accounts.front(), line.has("all"));
  if (const int face = accounts.front().face; world.faces[face].texinfo != asStored[face].texinfo)
    fmt::print("The light of this face is in its texture (zhlt_embedlightmap), so its lightmap may not hold it.\n");
  return 0;
}

}  // namespace

Syntax explainSyntax() { return {"level.bsp", withLightOptions(kExplainOptions)}; }

int runExplain(Arguments arguments) {
  const std::vector<std::string> words = withNumbersJoined(arguments);
  std::vector<const char*> joined;
  std::ranges::transform(words, std::back_inserter(joined), &std::string::c_str);
  const std::optional<CommandLine> line = CommandLine::parse(joined, explainSyntax());
  if (!line) return 0;
  const std::vector<Vec3> points = pointsOf(*line);
  const std::optional<Vec3> look = lookOf(*line);
  BuildOptions options = mapOptionsOf(*line);
  readLightOptions(*line, options);
  if (const auto quality = line->choice("quality")) options.quality = static_cast<Quality>(*quality);
  options.redo.light = points.size() < 2;

  Terminal terminal;
  // Lighting fetches the pictures itself.
  OpenedMap map(options, line->threads(), OpenedMap::Pictures::Unwanted,
                [&](std::string_view step, double share) { terminal.showProgress(step, share); });
  if (options.redo.light) return runOnLight(*line, map, points, look, terminal);
  const SightAccount account = explainSight(map.world, {points[0], points[1]}, map.job);
  showProblems(map.job.diagnostics());
  printSightAccount(map.world, {points[0], points[1]}, account);
  return 0;
}

}  // namespace mapc
