#include <fmt/format.h>

#include "cli/map_options.h"
#include "inspect/export/export.h"
#include "pipeline/bumped_light.h"
#include "support/files.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

constexpr std::array kExportOptions{
    Option{"o,output", "FILE", "write the .glb here, and the lightmaps beside it (default: beside the map)"},
    Option{"atlas-size", "N", "the longest side of an atlas of lightmaps, a multiple of 4 (default: 1024)"},
    Option{"padding", "N", "pixels round each lightmap (default: 2)"},
    Option{"texture-size", "N", "the longest side of a texture (default: 1024)"},
    Option{"scale", "METRES", "the length of a map unit (default: 0.0254)"},
    Option{"hdr", nullptr, "take the HDR light of a map that has both"},
    kGameOption,
    kWadPathOption,
    kTargetOption,
    kThreadsOption,
};

}  // namespace

Syntax exportSyntax() { return {"level.bsp", kExportOptions}; }

int runExport(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, exportSyntax());
  if (!line) return 0;
  const fs::path usual = fs::path(line->file()).replace_extension(".glb");
  const fs::path output = line->output("output", ".glb", usual).value_or(usual);
  ExportOptions options{output.stem().string()};
  options.atlasSide = line->integer("atlas-size", 64, 8192).value_or(options.atlasSide);
  if (options.atlasSide % 4 != 0) throw UsageError("--atlas-size takes a multiple of 4");
  options.padding = line->integer("padding", 0, 16).value_or(options.padding);
  options.pictureSide = line->integer("texture-size", 1, 8192).value_or(options.pictureSide);
  options.metresPerUnit = line->number("scale", 0.0001, 100).value_or(options.metresPerUnit);

  OpenedMap map(mapOptionsOf(*line), line->threads());
  options.range = map.rangeToShow(line->has("hdr"));
  const std::optional<World> bumped = withBumpedLight(map, options.range);
  const ExportedLevel level = exportLevel(map.world, bumped ? &*bumped : nullptr, options, map.job.game.content,
                                          map.runner, map.job.diagnostics());
  showProblems(map.job.diagnostics());

  std::vector<std::pair<fs::path, std::string_view>> files;
  for (const auto& [name, bytes] : level.files) files.emplace_back(output.parent_path() / name, bytes);
  files.emplace_back(output, level.glb);
  writeFilesAtomically(files);
  fmt::print("wrote {}, {}\n", output.string(),
             level.atlases == 0 ? "without lightmaps: the map has none"
                                : fmt::format("and {} atlas{} of lightmaps, {:.0f}% full", level.atlases,
                                              level.atlases == 1 ? "" : "es", 100 * level.fill));
  return 0;
}

}  // namespace mapc
