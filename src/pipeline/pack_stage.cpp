#include "pipeline/pack_stage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "packing/packing.h"

namespace mapc {

void checkReadsLzma(const Target& target) {
  if (target.readsLzma) return;
  std::vector<std::string_view> readers;
  for (const Target& other : allTargets()) {
    if (other.readsLzma) readers.push_back(other.name);
  }
  throw MapError("no-lzma", fmt::format("the games of target {} do not open a compressed map; --compress is for {}",
                                        target.name, fmt::join(readers, " and ")));
}

void checkPacking(Job& job) {
  if (job.options.compress) checkReadsLzma(job.target());
  if (!job.options.pack) return;
  if (job.target().family != Family::Source)
    throw MapError("no-pakfile", "only Source maps carry files; --embed puts textures into the others");
  if (job.game.content.sources().empty())
    throw MapError("no-game", "--pack needs the game's content; give --game", {job.options.source.string()});
}

void packWorld(World& world, Job& job) {
  world.isCompressed |= job.options.compress;
  if (!job.options.pack) return;
  const size_t count = packContent(world, job.game.content, {job.options.mapName()}, job.diagnostics()).size();
  job.diagnostics().note("packed", fmt::format("files packed: {}", count));
}

}  // namespace mapc
