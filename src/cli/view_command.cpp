#include "cli/view_command.h"

#include <fmt/format.h>

#include "cli/map_options.h"
#include "cli/opener.h"
#include "inspect/check.h"
#include "inspect/view/page.h"
#include "pipeline/face_origins.h"
#include "pipeline/opened_map.h"
#include "pipeline/parse_stage.h"
#include "pipeline/sketch.h"
#include "pipeline/usage.h"
#include "pipeline/vis_stage.h"
#include "support/files.h"
#include "world/texels.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

constexpr std::array kViewOptions{
    Option{"o,output", "FILE", "write the page here (default: beside the map)"},
    kNoOpenOption,
    Option{"texture-size", "N", "the longest side of a texture, up to 512 (default: less the more there are)"},
    kGameOption,
    kWadPathOption,
    kTargetOption,
    kThreadsOption,
};

std::vector<PageNotes::Limit> limitsOf(std::span<const Usage> usages) {
  std::vector<PageNotes::Limit> limits;
  for (const auto& [what, count, limit] : usages) limits.push_back({what, count, limit});
  return limits;
}

PageNotes notesOf(const BuildReport& report, const BuildOptions& options) {
  PageNotes notes{options.output.stem().string(),
                  report.diagnostics.all(),
                  limitsOf(report.usages),
                  {},
                  report.holePanes,
                  report.leakTrails};
  for (const auto& [share, portals, source, place] : report.visCosts) {
    notes.messages.push_back({Severity::Note, "",
                              fmt::format("{} portals here are {:.1f}% of the work of vis", portals, 100 * share),
                              source, place});
  }
  for (const auto& [share, portals, source, place] : report.detailCandidates) {
    notes.messages.push_back(
        {Severity::Note, "",
         fmt::format("this brush could be detail; its {} portals are {:.1f}% of the work of vis", portals, 100 * share),
         source, place});
  }
  return notes;
}

/// Of a world, in the job that has its target and its game.
std::string pageOf(const World& world, PageNotes notes, std::optional<int> pictureSide, Job& job,
                   Diagnostics& diagnostics) {
  if (world.isSealed()) {
    Portals portals = portalsOf(world, job);
    notes.portals = std::move(portals.graph);
    notes.cellOfCluster = std::move(portals.cellOfCluster);
  }
  return writePage(world, job.target(), notes, job.game.content, pictureSide, job.runner, diagnostics);
}

/// The level has found its WADs, wherever the BSP was written.
void takePictures(World& world, const Level& level) {
  for (Texture& texture : world.textures) {
    const auto same =
        std::ranges::find(level.materials, texture.name, [](const Material& each) { return each.texture.name; });
    if (same != level.materials.end() && hasPixels(same->texture) && !same->texture.isStandIn) texture = same->texture;
  }
}

/// The map is read again, so that a build need keep nothing for its page.
std::string pageOf(const BuildRequest& request, const BuildReport& report) {
  PageNotes notes = notesOf(report, request.options);
  Runner runner(request.threads);
  Job job(request.options, runner, {});
  // The build has said all that there is to say of its input.
  Diagnostics said;
  BuildOptions compiled = request.options;
  compiled.redo = {};
  if (report.wroteMap) compiled.source = compiled.output;
  if (request.options.hasNoSource()) {
    OpenedMap map(compiled, request.threads);
    return pageOf(map.world, std::move(notes), {}, map.job, said);
  }
  const Level level = parseLevel(job);
  compiled.target = &job.target();
  World world = report.wroteMap ? OpenedMap(compiled, 1, OpenedMap::Pictures::Unwanted).world
                                : sketchOf(level, job.target(), runner);
  takePictures(world, level);
  notes.origins = faceOriginsOf(world, level);
  return pageOf(world, std::move(notes), {}, job, said);
}

}  // namespace

std::optional<fs::path> writeBuildPage(const BuildRequest& request, const BuildReport& report) {
  fs::path file = request.options.besideOutput(".html");
  try {
    writeFileAtomically(file, pageOf(request, report));
  } catch (const MapError& error) {
    fmt::print(stderr, "{} was not written: {}\n", file.string(), error.what());
    return std::nullopt;
  }
  fmt::print("wrote {}\n", file.string());
  return file;
}

Syntax viewSyntax() { return {"level.bsp", kViewOptions}; }

int runView(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, viewSyntax());
  if (!line) return 0;
  const fs::path usual = fs::path(line->file()).replace_extension(".html");
  const fs::path output = line->output("output", ".html", usual).value_or(usual);
  const std::optional<int> pictureSide = line->integer("texture-size", 1, kLargestPagePicture);

  OpenedMap map(mapOptionsOf(*line), line->threads());
  const Target& target = map.job.target();
  PageNotes notes{line->file().stem().string(), checkBsp(readFile(line->file()), map.world, line->target()),
                  limitsOf(usagesOf(map.world, target))};
  std::ranges::move(passedLimits(map.world, target, line->file().string()), std::back_inserter(notes.messages));
  const std::string page = pageOf(map.world, std::move(notes), pictureSide, map.job, map.job.diagnostics());
  showProblems(map.job.diagnostics());
  writeFileAtomically(output, page);
  fmt::print("wrote {}\n", output.string());
  if (!line->has("no-open")) openOnDesktop(output);
  return 0;
}

}  // namespace mapc
