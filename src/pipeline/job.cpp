#include "pipeline/job.h"

#include <fmt/format.h>

#include <utility>

#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace fs = std::filesystem;

fs::path BuildOptions::besideOutput(std::string_view extension) const {
  fs::path path = output;
  if (hasExtension(path, {".bsp"})) path.replace_extension();
  return path += extension;
}

bool BuildOptions::hasNoSource() const { return hasExtension(source, {".bsp"}); }

std::string BuildOptions::mapName() const { return lowerCase(besideOutput("").filename().string()); }

void Job::setTarget(const Target& target, std::string_view reason, Severity severity) {
  target_ = &target;
  report.target = target.name;
  diagnostics().add({severity, "target", fmt::format("building for {} {}", target.name, reason)});
  tellListener();
}

void Job::followVersion(int bspVersion) {
  if (const Target* roomier = findTarget(target().roomier); roomier != nullptr && bspVersion == roomier->bspVersion)
    setTarget(*roomier, "instead, as the BSP was");
}

void Job::finish(Stage stage) {
  const double cpu = cpuSeconds();
  const auto wall = std::chrono::steady_clock::now();
  report.stages.push_back({stage, cpu - std::exchange(cpuMark_, cpu),
                           std::chrono::duration<double>(wall - std::exchange(wallMark_, wall)).count()});
  if (diagnostics().hasErrors()) throw BuildStopped{Outcome::Failed};
  if (wall - savedAt_ >= options.checkpointAfter / 3 && memory.save(diagnostics())) savedAt_ = wall;
  tellListener();
}

void Job::tellListener() const {
  if (listener_) listener_(report);
}

}  // namespace mapc
