#include "pipeline/job.h"

#include <fmt/format.h>

#include <utility>

#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// Where Valve's tools look: the variable that Hammer sets, then the folders above the map.
std::optional<fs::path> gameFolderFor(const BuildOptions& options) {
  if (options.game) return options.game;
  for (const char* variable : {"VPROJECT", "VProject"}) {
    const char* folder = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets variables
    if (folder != nullptr && fs::is_directory(folder)) return folder;
  }
  return findGameFolder(fs::absolute(options.source).parent_path());
}

}  // namespace

fs::path BuildOptions::besideOutput(std::string_view extension) const {
  fs::path path = output;
  if (equalIgnoringCase(path.extension().string(), ".bsp")) path.replace_extension();
  return path += extension;
}

void Job::setUp() {
  const std::optional<fs::path> folder = gameFolderFor(options);
  if (folder) game = loadGame(*folder, diagnostics());
  target_ = options.target != nullptr ? options.target : findTargetOfApp(game.appId);
  std::string reason = options.target != nullptr ? "as asked" : fmt::format("for Steam app {}", game.appId);
  if (target_ == nullptr) {
    target_ = &allTargets().front();
    reason = "by default (--target sets another)";
  }
  report.target = target_->name;
  diagnostics().note("target", fmt::format("building for {} {}, with {}", target_->name, reason,
                                           folder ? "the content of " + folder->string() : "no game content"));
  tellListener();
}

void Job::finish(Stage stage) {
  const std::clock_t cpu = std::clock();
  const auto wall = std::chrono::steady_clock::now();
  report.stages.push_back({stage, static_cast<double>(cpu - std::exchange(cpuMark_, cpu)) / CLOCKS_PER_SEC,
                           std::chrono::duration<double>(wall - std::exchange(wallMark_, wall)).count()});
  if (diagnostics().hasErrors()) throw BuildStopped{Outcome::Failed};
  tellListener();
}

void Job::tellListener() const {
  if (listener_) listener_(report);
}

}  // namespace mapc
