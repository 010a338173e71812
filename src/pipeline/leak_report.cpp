#include "pipeline/leak_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bsptree/bsptree.h"
#include "csg/csg.h"
#include "lumps/editor_files.h"
#include "pipeline/hole_surroundings.h"
#include "pipeline/short_list.h"
#include "portals/holes.h"
#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// More would only litter the folder.
constexpr int kMostTrails = 20;
constexpr size_t kMostListed = 6;
/// A broader hole does not fit in an editor's view.
constexpr double kLargeHole = 512;

/// Editors join all the points of a file, so each trail has its own: level.lin, level.2.lin and so on.
fs::path trailFile(int number, std::string_view extension, const Job& job) {
  return job.options.besideOutput(number == 1 ? std::string(extension) : fmt::format(".{}{}", number, extension));
}

void writeTrail(const std::vector<Vec3>& trail, int number, Job& job) {
  if (number == 1) removeLeakFiles(job);
  const Family family = job.target().family;
  if (family != Family::Source) writeFileAtomically(trailFile(number, ".pts", job), writePointFile(trail));
  if (family != Family::Quake)
    writeFileAtomically(trailFile(number, ".lin", job),
                        family == Family::Source ? writeLeakFile(trail) : writeSegmentFile(trail));
  job.report.leaks = true;
  job.report.leakTrails.push_back(trail);
}

Severity leakSeverity(const Job& job) { return job.options.allowLeaks ? Severity::Warning : Severity::Error; }

LeakCauses causesOfLeak(const Interior& interior, const Tree& draft, const Level& level, Job& job) {
  std::vector<Polygon> walls = std::move(exposePolygons(level, job.target().geometry, job.runner).front().structural);
  std::erase_if(walls,
                [&](const Polygon& wall) { return !hasAny(level.brushes[wall.brush].contents, Contents::Solid); });
  Tree tree;
  job.runner.execute([&] {
    tree = refineOpenLeaves(draft, {.surfaces = withOverhangs(walls),
                                    .brushes = level.models.front().brushes.of(level.brushes),
                                    .goal = TreeGoal::Draft});
  });
  std::vector<const Occupant*> placed;
  for (const Occupant& occupant : level.occupants) {
    if (std::ranges::count(interior.unplaced, &occupant) == 0) placed.push_back(&occupant);
  }
  return findLeakCauses(tree, walls, placed);
}

/// What selects a brush in the editor. A .map has no ids, and numbers the brushes of each entity from 0.
std::string labelOf(const SourceRef& brush, const Level& level) {
  const bool hasIds = !hasExtension(brush.file, {".map"});
  const std::string label =
      hasIds ? std::to_string(brush.editorId) : fmt::format("{} (line {})", brush.editorId, brush.line);
  return brush.file == level.file ? label : fmt::format("{} of {}", label, fs::path(brush.file).filename().string());
}

/// To a tenth of a unit, which is as narrow as a leak gets.
double tidied(double length) { return std::round(length * 10) / 10; }

/// Where a hole is too large to be found from a point in it: which parts of the map's shell are missing.
std::string extentOf(const Opening& opening) {
  constexpr std::array kWays{"west (-x)", "east (+x)", "south (-y)", "north (+y)", "bottom", "top"};
  std::array<double, kWays.size()> areas{};
  std::array<Bounds, kWays.size()> boxes;
  for (const Portal& pane : opening.panes) {
    const int way = 2 * pane.plane.dominantAxis() + (pane.plane.isCanonical() ? 1 : 0);
    areas[way] += area(pane.winding);
    boxes[way].extend(boundsOf(pane.winding));
  }
  std::vector<std::string> parts;
  for (size_t way = kWays.size(); way-- > 0;) {
    if (areas[way] < opening.area / 50) continue;
    parts.push_back(fmt::format("at the {} from {:g} to {:g}", kWays[way],
                                fmt::join(placeOf(boxes[way].min().array().round()), " "),
                                fmt::join(placeOf(boxes[way].max().array().round()), " ")));
  }
  return fmt::format("; the map is open {}", fmt::join(parts, ", "));
}

void reportHole(const Hole& hole, int number, const Level& level, Job& job) {
  const std::vector<SourceRef> rim = brushesRound(hole.opening, level);
  const std::vector<FalseSeal> seals = falseSealsOver(hole.opening, level);
  const auto [length, breadth] = hole.opening.size();
  std::string message = fmt::format("hole {} is {:g} by {:g} units", number, tidied(length), tidied(breadth));
  if (breadth > kLargeHole) message += extentOf(hole.opening);
  std::vector<std::string> labels;
  for (const SourceRef& brush : rim) labels.push_back(labelOf(brush, level));
  if (!labels.empty()) message += fmt::format("; the brushes round it: {}", shortListOf(labels, kMostListed));
  labels.clear();
  for (const FalseSeal& seal : seals) labels.push_back(fmt::format("{} {}", seal.kind, labelOf(seal.source, level)));
  if (!labels.empty()) message += fmt::format("; what covers it does not seal: {}", shortListOf(labels, kMostListed));
  if (hole.hidesOnlyThat)
    message += fmt::format("; only one {} is behind it, which may just be misplaced", hole.leak.occupant->className);
  if (number <= kMostTrails) {
    writeTrail(hole.leak.trail, number, job);
    message += fmt::format("; its trail is {}",
                           trailFile(number, job.leakFile().extension().string(), job).filename().string());
  }
  for (const Portal& pane : hole.opening.panes) job.report.holePanes.push_back(pane.winding);
  const SourceRef source = !seals.empty() ? seals.front().source : !rim.empty() ? rim.front() : SourceRef{level.file};
  job.diagnostics().add(
      {leakSeverity(job), "leak-hole", message, source, placeOf(hole.opening.place.unaryExpr(&tidied))});
}

void addLeak(const Occupant& occupant, std::string message, Job& job) {
  job.diagnostics().add({leakSeverity(job), "leak", std::move(message), occupant.source, placeOf(occupant.origin)});
}

void reportCauses(const LeakCauses& causes, const Level& level, Job& job) {
  const int count = countOf(causes.holes);
  if (count > 0) {
    const Occupant& occupant = *causes.holes.front().leak.occupant;
    addLeak(occupant,
            fmt::format("the map leaks: {} can see the void, and {}; load {} in the editor to follow the way out",
                        occupant.className, count == 1 ? "there is 1 hole" : fmt::format("there are {} holes", count),
                        job.leakFile().string()),
            job);
  }
  for (int hole = 0; hole < count; ++hole) reportHole(causes.holes[hole], hole + 1, level, job);
  if (count == 0) writeTrail(causes.strays.front().trail, 1, job);
  for (const Leak& stray : causes.strays) {
    addLeak(*stray.occupant,
            fmt::format("the map leaks: {} is out in the void; move it inside, or build walls round it",
                        stray.occupant->className),
            job);
  }
  if (!job.options.allowLeaks) throw BuildStopped{Outcome::Leaked};
}

}  // namespace

void removeLeakFiles(Job& job) {
  std::error_code ignored;
  for (int number = 1;; ++number) {
    // level.2.lin may be the first trail of a map called level.2.
    const auto isTaken = [&](const char* extension) { return fs::exists(trailFile(number, extension, job), ignored); };
    if (number > 1 && std::ranges::any_of(std::array{".vmf", ".vmm", ".map", ".bsp"}, isTaken)) continue;
    const bool hadLines = fs::remove(trailFile(number, ".lin", job), ignored);
    const bool hadPoints = fs::remove(trailFile(number, ".pts", job), ignored);
    if (number > 1 && !hadLines && !hadPoints) return;
  }
}

void reportLeak(const Leak& leak, std::string_view where, Job& job) {
  writeTrail(leak.trail, 1, job);
  addLeak(*leak.occupant,
          fmt::format("the map leaks{}: {} can see the void; load {} in the editor to follow the way out", where,
                      leak.occupant->className, job.leakFile().string()),
          job);
  if (!job.options.allowLeaks) throw BuildStopped{Outcome::Leaked};
}

void reportAreaPortals(const std::vector<FaultyAreaPortal>& faulty, const Level& level, Job& job) {
  using enum FaultyAreaPortal::Fault;
  for (const auto& [fault, brush, trail] : faulty) {
    Diagnostic report{Severity::Warning, "bad-areaportal",
                      fault == TouchesTooMany
                          ? "the areaportal touches more than two areas, and joins only the two that it has most of"
                          : "the areaportal does nothing: it has open space on one side at most",
                      level.sourceOf(*brush), placeOf(brush->bounds.center())};
    if (fault == Leaks) {
      report.severity = leakSeverity(job);
      report.code = "areaportal-leak";
      report.message = "the areaportal leaks: there is a way round it";
      if (!job.report.leaks) {
        report.message += fmt::format("; load {} in the editor to follow it", job.leakFile().string());
        writeTrail(trail, 1, job);
      }
    }
    job.diagnostics().add(std::move(report));
  }
  if (job.report.leaks && !job.options.allowLeaks) throw BuildStopped{Outcome::Leaked};
}

void warnOfUnplaced(std::span<const Occupant* const> unplaced, Job& job) {
  for (const Occupant* occupant : unplaced) {
    job.diagnostics().warn("unplaced-entity",
                           fmt::format("{} is outside the map, {}", occupant->className,
                                       occupant->origin == Vec3::Zero() ? "at the origin" : "on one of its walls"),
                           occupant->source, placeOf(occupant->origin));
  }
}

bool checkSealed(const Interior& interior, const Tree& draft, const Level& level, Job& job) {
  if (interior.leak) {
    const LeakCauses causes = causesOfLeak(interior, draft, level, job);
    // The finer tree may cut a crack into parts that are each too narrow to count.
    causes.holes.empty() && causes.strays.empty() ? reportLeak(*interior.leak, "", job)
                                                  : reportCauses(causes, level, job);
    return false;
  }
  if (std::ranges::count(interior.isInside, true) > 0) return true;
  job.diagnostics().add({leakSeverity(job),
                         "no-entities",
                         "no entity stands in open space, so the map has no inside; add a player start",
                         {level.file}});
  if (!job.options.allowLeaks) throw BuildStopped{Outcome::Failed};
  return false;
}

}  // namespace mapc
