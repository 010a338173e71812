#include "cli/terminal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "support/hints.h"
#include "support/platform.h"

namespace mapc {
namespace {

constexpr int kBarWidth = 30;

/// More messages of one kind than this bury the others.
constexpr int kMostAlike = 20;

/// Short of the last column, at which some terminals wrap.
int lineWidth() {
  constexpr int kWidest = 78;
  const int columns = terminalColumns().value_or(0);
  return columns > 1 ? std::min(columns - 1, kWidest) : kWidest;
}

std::string roughly(double seconds) {
  return seconds < 90 ? fmt::format("{:.0f} s", std::ceil(seconds)) : fmt::format("{:.0f} min", seconds / 60);
}

}  // namespace

Terminal::Terminal(std::FILE* problems) : problems_(problems), isInteractive_(terminalColumns().has_value()) {}

void Terminal::showMessage(const Diagnostic& diagnostic) {
  eraseBar();
  if (++timesSeen_[diagnostic.code] > kMostAlike) return;
  fmt::print(diagnostic.severity == Severity::Note ? stdout : problems_, "{}\n", describe(diagnostic));
  const std::string_view hint = diagnostic.severity == Severity::Note ? "" : hintFor(diagnostic.code);
  if (!hint.empty() && hinted_.insert(diagnostic.code).second) fmt::print(problems_, "  hint: {}\n", hint);
}

void Terminal::showProgress(std::string_view step, double share) {
  const Clock::time_point now = Clock::now();
  if (step != step_) std::tie(step_, stepStart_) = std::pair(step, now);
  if (now - lastShown_ < std::chrono::milliseconds(isInteractive_ ? 100 : 5000) || share < 0.02) return;
  lastShown_ = now;

  const double left = std::chrono::duration<double>(now - stepStart_).count() * (1 - share) / share;
  const std::string status = fmt::format("{:3.0f}%, about {} left", 100 * share, roughly(left));
  if (isInteractive_) {
    const std::string bar(static_cast<size_t>(share * kBarWidth), '#');
    fmt::print("\r{0:<{1}.{1}}", fmt::format("{:<14} {:<24} [{:.<{}}]", step, status, bar, kBarWidth), lineWidth());
    isBarShown_ = true;
  } else {
    fmt::print("{}: {}\n", step, status);
  }
  std::ignore = std::fflush(stdout);
}

void Terminal::eraseBar() {
  if (std::exchange(isBarShown_, false)) fmt::print("\r{:{}}\r", "", lineWidth());
  std::ignore = std::fflush(stdout);
}

void Terminal::showNews(const BuildReport& report) {
  for (const Diagnostic& diagnostic : std::span(report.diagnostics.all()).subspan(diagnosticsShown_))
    showMessage(diagnostic);
  eraseBar();
  for (const StageTime& time : std::span(report.stages).subspan(stagesShown_))
    fmt::print("{:<10} {:7.2f} s\n", nameOf(time.stage), time.wallSeconds);
  std::ignore = std::fflush(stdout);
  diagnosticsShown_ = report.diagnostics.all().size();
  stagesShown_ = report.stages.size();
}

void Terminal::showSummary(const BuildReport& report, const BuildOptions& options) {
  for (const auto& [code, count] : timesSeen_) {
    if (count > kMostAlike)
      fmt::print(problems_, "{} more like [{}]; --report lists them all\n", count - kMostAlike, code);
  }
  if (!report.wroteMap) {
    if (report.outcome == Outcome::Built) {
      fmt::print("stopped after {}: wrote {} instead of the BSP\n", nameOf(options.stopAfter),
                 options.besideOutput(".obj").string());
    } else {
      fmt::print("failed: {} was not written\n", options.output.string());
    }
    return;
  }
  const auto share = [](const Usage& usage) { return 100.0 * usage.count / usage.limit; };
  std::vector<Usage> usages = report.usages;
  std::ranges::stable_sort(usages, std::greater{}, share);
  std::vector<std::string> fullest;
  for (const Usage& usage : std::span(usages).first(3))
    fullest.push_back(fmt::format("{} {} of {} ({:.0f}%)", usage.what, usage.count, usage.limit, share(usage)));
  double seconds = 0;
  for (const StageTime& time : report.stages) seconds += time.wallSeconds;
  fmt::print("nearest limits: {}\nwrote {} in {:.2f} s\n", fmt::join(fullest, ", "), options.output.string(), seconds);
}

}  // namespace mapc
