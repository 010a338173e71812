#include <fmt/format.h>

#include <future>

#include "cli/build_command.h"
#include "cli/command_line.h"
#include "cli/light_options.h"
#include "cli/map_options.h"
#include "cli/opener.h"
#include "cli/terminal.h"
#include "cli/view_command.h"
#include "farm/farm.h"
#include "pipeline/build.h"
#include "support/files.h"
#include "support/instruction_set.h"
#include "support/platform.h"
#include "support/text.h"
#include "support/watch.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kEmbeddings{"custom", "all", "none"};
constexpr std::array<std::string_view, 4> kQualities{"fast", "normal", "final", "reference"};
constexpr std::array<std::string_view, 2> kCollisions{"hulls", "triangles"};
constexpr std::array<std::string_view, 3> kEditors{"hammer", "jack", "trenchbroom"};
constexpr std::array<std::string_view, 3> kSets{"sse4", "avx2", "avx512"};
constexpr std::array<std::string_view, 2> kPriorities{"low", "normal"};
constexpr auto kStops = std::span(kStageNames).first(kStageNames.size() - 1);

constexpr std::array kBuildOptions{
    Option{"o,output", "FILE", "write the BSP here (default: beside the map)"},
    Option{"game", "DIR", "the game's folder (default for Source: $VPROJECT, or one with gameinfo.txt above the map)"},
    Option{"target", "NAME",
           "hl2, tf2, gmod, portal2, l4d2, swarm, csgo, quake, quake-bsp2, quake-stock, goldsrc, goldsrc-legacy or "
           "svencoop (default: worked out from the game or the map)"},
    Option{"instance-path", "DIR", "look for the files of func_instance here too; may be repeated"},
    Option{"fgd", "FILE", "the FGD that says which keys an instance moves and renames (default: the game's)"},
    Option{"wad-path", "DIR", "look for WADs here too; may be repeated"},
    Option{"embed", "WHICH",
           "the textures that the BSP carries: all, none, or custom, those from no stock WAD (default)", kEmbeddings},
    Option{"quality", "LEVEL",
           "fast, normal, final, or reference, which is path traced and very slow (default: normal)", kQualities},
    Option{"ldr", nullptr, "bake LDR light"},
    Option{"hdr", nullptr, "bake HDR light"},
    Option{"both", nullptr, "bake LDR and HDR light"},
    Option{"stop-after", "STAGE",
           "parse, csg, tree (these write a mesh, level.obj), portals (a BSP without vis or light), pvs (without "
           "light) or "
           "radiosity",
           kStops},
    Option{"only-ents", nullptr, "update the entities of the existing BSP"},
    Option{"only-props", nullptr, "update its static and detail props"},
    Option{"only-vis", nullptr, "redo its visibility"},
    Option{"only-light", nullptr, "update its entities and redo its light"},
    Option{"combine-props", nullptr, "merge nearby static props with the same materials into packed models"},
    Option{"terrain-collision", "FORM",
           "what props collide with on displacements: hulls or triangles (default: as the game needs)", kCollisions},
    Option{"allow-leaks", nullptr, "build a map that leaks, lit but without visibility"},
    Option{"pack", nullptr, "put the custom content that a Source map uses into it"},
    Option{"compress", nullptr, "compress the map with LZMA (tf2 and gmod)"},
    Option{"region", "\"X Y Z X Y Z\"", "build only this box of the map, sealed"},
    Option{"watch", nullptr, "build again whenever the map is saved"},
    Option{"view", nullptr, "show the result in the browser, even of a map that leaks"},
    kNoOpenOption,
    Option{"install", "DIR", "on success, copy the map there, or into its maps folder"},
    Option{"editor", "NAME", "hammer, jack or trenchbroom: write the portals as it reads them", kEditors},
    Option{"priority", "LEVEL", "low (default) or normal", kPriorities},
    Option{"clean", nullptr, "reuse nothing from earlier builds, not even the files that were packed into the BSP"},
    Option{"checkpoint", "SECONDS", "save the progress of vis or light once it has run this long (default: 15)"},
    kThreadsOption,
    Option{"simd", "SET", "on x86, use nothing newer than sse4, avx2 or avx512 (default: the best there is)", kSets},
    Option{"report", "FILE", "write times, counts, limits and messages as JSON"},
};

bool hasMapExtension(const fs::path& file) { return hasExtension(file, {".vmf", ".vmm", ".map", ".bsp"}); }

/// Editors name a map without its extension, and a map's name may hold dots.
fs::path sourceOf(const CommandLine& line) {
  if (hasMapExtension(line.file())) return line.file();
  for (const char* completion : {".vmm", ".vmf", ".map", ""}) {
    if (fs::path completed = fs::path(line.file()) += completion; fs::is_regular_file(completed)) return completed;
  }
  return fs::path(line.file()) += ".vmf";
}

std::optional<Bounds> regionOf(const CommandLine& line) {
  if (!line.has("region")) return std::nullopt;
  std::array<double, 6> numbers{};
  const bool isRead = parseNumbers(line.text("region").value(), numbers) == numbers.size();
  Bounds box = Bounds(Vec3(numbers.data())).extend(Vec3(&numbers[3]));
  if (!isRead || box.sizes().minCoeff() < 16)
    throw UsageError("--region takes two corners, \"X Y Z X Y Z\", at least 16 units apart each way");
  return box;
}

BuildOptions optionsOf(const CommandLine& line) {
  BuildOptions options;
  options.source = sourceOf(line);
  fs::path usual = options.source;
  if (hasMapExtension(usual)) usual.replace_extension();
  usual += ".bsp";
  options.output = line.output("output", ".bsp", usual).value_or(usual);
  options.game = line.text("game");
  options.wadFolders = foldersOf(line, "wad-path");
  options.instanceFolders = foldersOf(line, "instance-path");
  options.fgd = line.text("fgd");
  if (options.fgd && !fs::is_regular_file(*options.fgd))
    throw UsageError(fmt::format("--fgd takes a file, and '{}' is none", options.fgd->string()));
  if (const auto embedding = line.choice("embed")) options.embedding = static_cast<Embedding>(*embedding);

  options.target = line.target();
  if (const auto quality = line.choice("quality")) options.quality = static_cast<Quality>(*quality);
  if (const auto stage = line.choice("stop-after")) options.stopAfter = static_cast<Stage>(*stage);
  readLightOptions(line, options);
  if (line.has("ldr") || line.has("both")) options.ranges.push_back(DynamicRange::Low);
  if (line.has("hdr") || line.has("both")) options.ranges.push_back(DynamicRange::High);
  if (const auto form = line.choice("terrain-collision"))
    options.terrainCollision = static_cast<TerrainCollision>(*form);
  options.allowLeaks = line.has("allow-leaks");
  options.combineProps = line.has("combine-props");
  options.pack = line.has("pack");
  options.compress = line.has("compress");

  options.redo = {line.has("only-ents"), line.has("only-vis"), line.has("only-light"), line.has("only-props")};
  if (options.redo.any() && line.has("stop-after")) throw UsageError("the --only options do not go with --stop-after");
  options.region = regionOf(line);
  if (options.hasNoSource() && (!options.redo.any() || options.redo.entities || options.redo.props || options.region))
    throw UsageError("a .bsp has no source, so build takes it only with --only-vis or --only-light");
  options.advises = line.has("report") || line.has("view");
  options.remembers = true;
  options.reuses = !line.has("clean");
  if (const auto seconds = line.integer("checkpoint", 0, 1'000'000))
    options.checkpointAfter = std::chrono::seconds(*seconds);
  if (const auto editor = line.choice("editor")) options.isForJack = kEditors.at(*editor) == "jack";
  options.install = line.text("install");
  return options;
}

std::string summaryOf(const FarmTally& farm) {
  return fmt::format(
      "{} ranks with {} threads shared {} items in {} rounds and {:.2f} s; rank 0 did {} of them; each rank got {:.1f} "
      "MB",
      farm.ranks, farm.threads, farm.items, farm.rounds, farm.seconds, farm.ownItems,
      static_cast<double>(farm.bytes) / 1e6);
}

}  // namespace

Syntax buildSyntax() { return {"level.vmf|level.vmm|level.map|level.bsp", withLightOptions(kBuildOptions)}; }

std::optional<BuildRequest> parseBuild(const char* program, Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, buildSyntax());
  if (!line) return std::nullopt;
  BuildRequest request{optionsOf(*line), line->threads(), {}};
  request.options.programFolder = fs::path(program).parent_path();
  request.reportFile = line->output("report", ".json", request.options.besideOutput(".json"));
  if (const auto set = line->choice("simd")) limitInstructionSet(static_cast<InstructionSet>(*set));
  request.watches = line->has("watch");
  if (request.watches && request.options.hasNoSource()) throw UsageError("--watch needs a map's source");
  request.views = line->has("view");
  request.opens = request.views && !line->has("no-open");
  request.yields = line->choice("priority").value_or(0) == 0;
  return request;
}

BuildReport runRequest(const BuildRequest& request, Terminal& terminal) {
  const auto build = [&] {
    const std::unique_ptr<Runner> runner =
        makeRunner({request.threads, request.yields},
                   [&](std::string_view step, double share) { terminal.showProgress(step, share); });
    BuildReport built = buildMap(request.options, *runner, [&](const BuildReport& soFar) { terminal.showNews(soFar); });
    if (const std::optional<FarmTally> farm = tallyOf(*runner)) built.diagnostics.note("farm", summaryOf(*farm));
    terminal.showNews(built);
    return built;
  };
  // A priority belongs to a thread, and the browser would get that of this one.
  BuildReport report = request.opens ? std::async(std::launch::async, build).get() : build();
  terminal.showSummary(report, request.options);
  if (request.reportFile) writeFileAtomically(*request.reportFile, toJson(report));
  const std::optional<fs::path> page = request.views ? writeBuildPage(request, report) : std::nullopt;
  if (page && request.opens) openOnDesktop(*page);
  return report;
}

int runBuild(const char* program, Arguments arguments) {
  std::optional<BuildRequest> request = parseBuild(program, arguments);
  if (!request) return 0;
  const fs::path& source = request->options.source;
  // It only grows, since a build that fails has not read all its files.
  std::set<std::string> watched{source.string(), fs::path(source).replace_extension(".rad").string(),
                                fs::path(source).replace_filename("lights.rad").string()};
  for (;;) {
    Terminal terminal;
    const auto start = fs::file_time_type::clock::now();
    BuildReport report = runRequest(*request, terminal);
    if (!request->watches) return static_cast<int>(report.outcome);
    // The page that is open shows the new build when it is reloaded.
    if (writeTimeOf(request->options.besideOutput(".html")) >= start) request->opens = false;
    watched.merge(report.inputs);
    for (const Diagnostic& said : report.diagnostics.all()) {
      if (hasExtension(said.source.file, {".vmf", ".vmm", ".map"})) watched.insert(said.source.file);
    }
    fmt::print("waiting for the map to be saved; Ctrl-C ends\n");
    std::ignore = std::fflush(stdout);
    waitForSave(watched, start);
  }
}

}  // namespace mapc
