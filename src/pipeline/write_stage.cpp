#include "pipeline/write_stage.h"

#include <fmt/format.h>

#include "lumps/bsp.h"
#include "pipeline/added_files.h"
#include "pipeline/leak_report.h"
#include "pipeline/pack_stage.h"
#include "pipeline/usage.h"
#include "pvs/pvs.h"
#include "support/files.h"

namespace fs = std::filesystem;

namespace mapc {
namespace {

using Files = std::vector<std::pair<fs::path, std::string_view>>;

/// Nothing where there is to be none, or it would be the output itself.
std::optional<fs::path> installedCopyOf(const BuildOptions& options) {
  if (!options.install) return std::nullopt;
  const std::optional<fs::path> maps = CaselessFinder().find(*options.install, "maps");
  fs::path copy = (maps && fs::is_directory(*maps) ? *maps : *options.install) / options.output.filename();
  if (fs::weakly_canonical(copy) == fs::weakly_canonical(options.output)) return std::nullopt;
  return copy;
}

/// Those of the light that was just baked, or else those that go with the BSP that was read.
std::optional<std::string> coloursOf(const World& world, const BuildOptions& options) {
  if (!options.redo.any() || options.redo.light) return writeLit(world);
  const fs::path file =
      options.hasNoSource() ? fs::path(options.source).replace_extension(".lit") : options.besideOutput(".lit");
  return fs::exists(file) ? std::optional(readFile(file)) : std::nullopt;
}

void install(std::string_view bsp, const std::optional<std::string>& colours, const fs::path& copy, Job& job) {
  std::error_code absent;
  const fs::path copyOfColours = copy.parent_path() / job.options.besideOutput(".lit").filename();
  Files files;
  if (colours) files.emplace_back(copyOfColours, *colours);
  files.emplace_back(copy, bsp);
  writeFilesAtomically(files);
  if (job.target().family == Family::Quake && !colours) fs::remove(copyOfColours, absent);
  job.diagnostics().note("installed", fmt::format("copied to {}", copy.string()));
}

}  // namespace

void writeMap(World& world, const std::optional<Portals>& portals, Job& job) {
  const BuildOptions& options = job.options;
  const bool isWhole = !options.redo.any();
  const auto isSun = [](const Entity& entity) { return entity.is("light_environment"); };
  if (world.family == Family::Source) markSkyLeaves(world, std::ranges::any_of(world.entities, isSun));
  checkLimits(world, job);
  if (job.diagnostics().hasErrors()) throw BuildStopped{Outcome::Failed};
  if (world.visibility.empty())
    job.diagnostics().note("unfinished", "the BSP has no visibility data, so the game draws all of it at once");
  if (!world.isBaked()) job.diagnostics().note("unfinished", "the BSP has no light");

  packWorld(world, job);
  const std::optional<fs::path> copy = installedCopyOf(options);
  if (isWhole && world.family == Family::Source) keepAddedFiles(world, options.output, job);
  // The game bakes cubemaps into the copy that it runs.
  if (copy && world.family == Family::Source) keepAddedFiles(world, *copy, job);
  const std::string bytes = writeBsp(world, &job.runner);
  const bool ownsColours = world.family == Family::Quake && (isWhole || options.redo.light || options.hasNoSource());
  const std::optional<std::string> colours =
      ownsColours || (copy && world.family == Family::Quake) ? coloursOf(world, options) : std::nullopt;
  Files files;
  if (portals) files.emplace_back(options.besideOutput(".prt"), portals->file);
  if (ownsColours && colours) files.emplace_back(options.besideOutput(".lit"), *colours);
  files.emplace_back(options.output, bytes);
  writeFilesAtomically(files);
  job.report.wroteMap = true;

  // An editor or the game would show a stale one of these as if it were true.
  std::error_code ignored;
  if (isWhole && !portals) fs::remove(options.besideOutput(".prt"), ignored);
  if (isWhole && portals && !job.report.leaks) removeLeakFiles(job);
  if (ownsColours && !colours) fs::remove(options.besideOutput(".lit"), ignored);
  if (copy) install(bytes, colours, *copy, job);
  job.finish(Stage::Write);
}

}  // namespace mapc
