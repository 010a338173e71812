#pragma once

#include <chrono>

#include "assets/game.h"
#include "pipeline/build.h"
#include "reuse/memory.h"
#include "support/platform.h"

namespace mapc {

/// Thrown when the errors that end a build are already among its diagnostics.
struct BuildStopped {
  Outcome outcome;
};

/// What the steps of one build share.
class Job {
 public:
  Job(const BuildOptions& buildOptions, Runner& buildRunner, ReportListener listener)
      : options(buildOptions), runner(buildRunner), listener_(std::move(listener)) {}

  const BuildOptions& options;
  Runner& runner;
  BuildReport report;
  Game game;
  Memory memory;

  /// Announces it, with the reason.
  void setTarget(const Target& target, std::string_view reason, Severity severity = Severity::Note);
  /// Goes on with the roomier target, where a world has needed it.
  void followVersion(int bspVersion);
  [[nodiscard]] const Target& target() const { return *target_; }
  [[nodiscard]] Diagnostics& diagnostics() { return report.diagnostics; }

  /// Where the trail of a leak goes.
  [[nodiscard]] std::filesystem::path leakFile() const {
    return options.besideOutput(target().family == Family::Source ? ".lin" : ".pts");
  }

  /// Charges the time since the last call to a stage, and saves the memory if a stopped build would lose much.
  /// Throws BuildStopped if there has been an error.
  void finish(Stage stage);
  [[nodiscard]] bool stopsAfter(Stage stage) const { return options.stopAfter <= stage; }
  void tellListener() const;

 private:
  ReportListener listener_;
  const Target* target_ = nullptr;
  double cpuMark_ = cpuSeconds();
  std::chrono::steady_clock::time_point wallMark_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point savedAt_ = wallMark_;
};

}  // namespace mapc
