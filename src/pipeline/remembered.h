#pragma once

#include "pipeline/job.h"
#include "world/archive.h"

namespace mapc {

/// Of what a stage is given, and the target. `file` is that of the brushes that name none.
template <class... Inputs>
StageKey keyOf(const Job& job, const Inputs&... inputs) {
  StageKey key;
  if (!job.memory.isOn()) return key;
  const std::string file = job.options.source.string();
  key.sources.push_back({file});
  key.digest = ArchiveWriter(key.sources)(job.target().name, inputs...).digest();
  for (SourceRef& source : key.sources) {
    if (source.file.empty()) source.file = file;
  }
  return key;
}

/// Gives `results` what they were when the stage last had this key, if `holds` then agrees, or else has `run` work them
/// out. That returns whether they are worth keeping. Returns their digest.
template <class Results>
Digest remembered(const char* stage, const StageKey& key, Job& job, Results results, const std::function<bool()>& run,
                  const std::function<bool()>& holds = {}) {
  const auto take = [&](std::string_view bytes) {
    ByteReader in(bytes);
    unarchive(in, results);
    return !holds || holds();
  };
  if (const auto digest = job.memory.recall(stage, key, job.game.content, job.diagnostics(), take)) {
    job.report.reused.emplace_back(stage);
    return *digest;
  }
  return job.memory.record(stage, key, job.game.content, job.diagnostics(), [&] {
    return run() && job.memory.isOn() ? ArchiveWriter()(results).take() : std::string();
  });
}

}  // namespace mapc
