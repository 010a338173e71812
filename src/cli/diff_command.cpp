#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/map_options.h"
#include "cli/map_words.h"
#include "inspect/diff.h"
#include "lumps/bsp.h"
#include "lumps/pakfile.h"
#include "pipeline/opened_map.h"
#include "pipeline/usage.h"
#include "support/files.h"
#include "support/printable.h"
#include "world/patched_names.h"

namespace mapc {
namespace {

constexpr std::array kDiffOptions{
    Option{"all", nullptr, "list every entity and packed file that changed, not only the first twenty"},
    kThreadsOption,
};

using Lines = std::vector<std::string>;

void addChange(const Change& change, const std::string& words, Lines& lines) {
  if (change.amount == 0) return;
  Lines places;
  for (const auto& [point, material] : change.places) {
    places.push_back(wordsForPlace(point.array().round()));
    if (!material.empty()) places.back() += fmt::format(" ({})", printable(originalMaterialName(material)));
  }
  lines.push_back(fmt::format("{}, most at {}", words, fmt::join(places, ", ")));
}

/// A change is never shown as none.
std::string percentOf(double part, double whole) {
  const double percent = 100 * part / std::max(whole, 1.0);
  return part > 0 && percent < 0.01 ? "under 0.01%" : fmt::format("{:.2f}%", percent);
}

Lines geometryLines(const SurfaceDiff& surfaces, const SolidDiff& solids) {
  Lines lines;
  for (const auto& [change, verb] : {std::pair(&surfaces.removed, "removed"),
                                     {&surfaces.added, "added"},
                                     {&surfaces.retextured, "given another material"},
                                     {&surfaces.realigned, "realigned"}}) {
    addChange(*change,
              fmt::format("{:.0f} square units {} ({})", std::ceil(change->amount), verb,
                          percentOf(change->amount, surfaces.areaBefore)),
              lines);
  }
  for (const auto& [change, when] : {std::pair(&solids.filled, "now"), {&solids.opened, "no longer"}})
    addChange(*change,
              fmt::format("the world {} stops a player at {:.0f} of {} points", when, change->amount, solids.points),
              lines);
  return lines;
}

Lines entityLines(const World& before, const World& after) {
  Lines lines;
  for (const EntityChange& change : diffEntities(before, after)) {
    const Entity& entity = change.after ? *change.after : change.before.value();
    std::string line = fmt::format("{} {}",
                                   !change.after   ? "removed"
                                   : change.before ? "changed"
                                                   : "added",
                                   wordsForEntity(entity));
    if (!entity.value("model").empty()) line += fmt::format(", {}", entity.value("model"));
    if (entity.vector("origin")) line += " at " + wordsForPlace(entity.origin());
    line = printable(line);
    const auto quoted = [](const std::optional<std::string>& value) { return value ? '"' + *value + '"' : "nothing"; };
    for (const auto& [name, old, now] : change.keys)
      line += "\n    " + printable(fmt::format("{}: {} to {}", name, quoted(old), quoted(now)));
    lines.push_back(std::move(line));
  }
  return lines;
}

Lines visLines(const World& before, const World& after) {
  Lines lines;
  if (before.visibility.empty() != after.visibility.empty())
    lines.push_back(fmt::format("only the {} map has any", after.visibility.empty() ? "first" : "second"));
  const VisDiff vis = diffVis(before, after);
  const auto share = [&](auto pairs) { return percentOf(static_cast<double>(pairs), static_cast<double>(vis.pairs)); };
  if (vis.gained.amount + vis.lost.amount > 0)
    lines.push_back(
        fmt::format("pairs of points that see each other: {} to {}", share(vis.visible[0]), share(vis.visible[1])));
  addChange(vis.gained, share(vis.gained.amount) + " are newly visible", lines);
  addChange(vis.lost, share(vis.lost.amount) + " are newly hidden", lines);
  return lines;
}

Lines lightLines(const World& before, const World& after, const FaceDiff& faces) {
  Lines lines;
  for (size_t range = 0; range < faces.light.size(); ++range) {
    const char* name = before.family != Family::Source ? "" : range == 0 ? "LDR " : "HDR ";
    if (before.lightings[range].luxels.empty() != after.lightings[range].luxels.empty())
      lines.push_back(
          fmt::format("only the {} map has {}light", after.lightings[range].luxels.empty() ? "first" : "second", name));
    const std::optional<LightDiff>& light = faces.light[range];
    // Less is the rounding of where the samples lie.
    if (!light || (light->meanDifference < 0.005 && light->brighter.amount + light->darker.amount == 0)) continue;
    lines.push_back(fmt::format("mean {}brightness, of 255: {:.1f} to {:.1f}; a spot differs by {:.2f} on average",
                                name, light->means[0], light->means[1], light->meanDifference));
    for (const auto& [change, way] : {std::pair(&light->brighter, "brighter"), {&light->darker, "darker"}})
      addChange(
          *change,
          fmt::format("{} of the surface is {} by over {}", percentOf(change->amount, light->area), way, kLightStep),
          lines);
  }
  return lines;
}

Lines packedLines(const World& before, const World& after) {
  std::map<std::string, std::array<std::optional<std::pair<uint32_t, uint32_t>>, 2>> files;
  for (const World* world : {&before, &after}) {
    for (const PakEntry& entry : readPakEntries(world->pakfile))
      files[entry.name][world == &before ? 0 : 1] = {entry.size, entry.checksum};
  }
  Lines lines;
  for (const auto& [name, both] : files) {
    if (both[0] != both[1])
      lines.push_back(fmt::format("{} {}", !both[1] ? "removed" : both[0] ? "changed" : "added", printable(name)));
  }
  return lines;
}

Lines countLines(const World& before, const World& after, const Target& target) {
  const std::vector<Usage> old = usagesOf(before, target);
  Lines lines;
  for (const Usage& now : usagesOf(after, target)) {
    const auto same = std::ranges::find(old, now.what, &Usage::what);
    if (same != old.end() && same->count != now.count)
      lines.push_back(fmt::format("{}: {} to {}", now.what, same->count, now.count));
  }
  return lines;
}

void printPart(std::string_view title, const Lines& lines, bool listsAll = true) {
  constexpr size_t kMostListed = 20;
  const size_t shown = listsAll ? lines.size() : std::min(lines.size(), kMostListed);
  fmt::print("{}:{}\n", title, lines.empty() ? " no change found" : "");
  for (const std::string& line : std::span(lines).first(shown)) fmt::print("  {}\n", line);
  if (shown < lines.size()) fmt::print("  and {} more (--all lists them)\n", lines.size() - shown);
}

}  // namespace

Syntax diffSyntax() { return {"old.bsp new.bsp", kDiffOptions, 2}; }

int runDiff(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, diffSyntax());
  if (!line) return 0;
  BuildOptions options = mapOptionsOf(*line);
  OpenedMap old(options, line->threads(), OpenedMap::Pictures::Unwanted);
  options.source = options.output = line->files().back();
  OpenedMap now(options, line->threads(), OpenedMap::Pictures::Unwanted);
  for (OpenedMap* map : {&old, &now}) showProblems(map->job.diagnostics());
  const World& before = old.world;
  const World& after = now.world;
  if (before.family != after.family)
    throw MapError("other-target", "the two maps are for different families of game", {options.source.string()});

  const FaceDiff faces = diffFaces(before, after, now.runner);
  printPart("geometry", geometryLines(faces.surfaces, diffSolids(before, after, now.runner)));
  printPart("entities", entityLines(before, after), line->has("all"));
  printPart("visibility", visLines(before, after));
  printPart("light", lightLines(before, after, faces));
  if (before.family == Family::Source) printPart("packed files", packedLines(before, after), line->has("all"));
  printPart("counts", countLines(before, after, old.job.target()));
  const bool isSame = readFile(old.options.source) == readFile(now.options.source);
  fmt::print("the two BSPs {}{}\n", isSame ? "are the same, byte for byte" : "differ in their bytes",
             isSame && before.family == Family::Quake && writeLit(before) != writeLit(after)
                 ? ", but their .lit files are not"
                 : "");
  return 0;
}

}  // namespace mapc
