#include "cli/classic/classic_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/build_command.h"
#include "cli/classic/translation.h"
#include "support/drafts.h"
#include "support/files.h"
#include "support/platform.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;
using Step = ClassicTool::Step;

/// The file that says that the first step did not replace a BSP. It names that BSP by its time, so it lapses once
/// anything else has.
class FailureMark {
 public:
  explicit FailureMark(const fs::path& bsp) : bsp_(bsp), file_(fs::path(bsp).replace_extension(".failed")) {}

  void set() const {
    prepareToWrite(bsp_);
    writeFileAtomically(file_, text());
  }
  void clear() const { fs::remove(file_); }
  void refuseIfSet() const {
    if (fs::exists(file_) && readFile(file_) == text()) {
      throw MapError("earlier-step-failed",
                     "the first compile step failed or leaked, so there is no new BSP to go on with", {bsp_.string()});
    }
  }

 private:
  [[nodiscard]] std::string text() const {
    return fmt::format("mapc could not replace the BSP with the time stamp {}\n",
                       writeTimeOf(bsp_).time_since_epoch().count());
  }

  fs::path bsp_;
  fs::path file_;
};

void showLeakLines(const BuildReport& report) {
  if (report.leaks) fmt::print("**** leaked ****\n");
  for (const Diagnostic& leak : report.diagnostics.all()) {
    if (leak.code != "leak" || !leak.place) continue;
    // The message starts "the map leaks: CLASS". describe() makes the map's text safe to print.
    const std::string line = describe({leak.severity, leak.code, leak.message.substr(leak.message.find(": ") + 2)});
    const size_t start = line.find(' ') + 1;
    fmt::print("Entity {} ({:.2f}) leaked!\n", line.substr(start, line.find(' ', start) - start),
               fmt::join(*leak.place, " "));
  }
}

/// CompilePal goes on after any exit status, and even after a leak. It stops only at a line that it knows for fatal,
/// all of which name one particular fault; and it ends lines only at CR LF.
void stopCompilePal() {
  fmt::print(
      "\r\nmapc failed; the reason is above. To stop CompilePal it quotes an unrelated error: "
      "Face List Count >= OVERLAY_BSP_FACE_COUNT\r\n");
}

int build(const char* program, const std::vector<std::string>& words) {
  std::vector<const char*> arguments;
  for (const std::string& word : words) arguments.push_back(word.c_str());
  std::optional<BuildRequest> request = parseBuild(program, arguments);
  if (!request) return 0;
  if (request->watches) throw UsageError("an editor would wait for --watch for ever");
  request->options.allowStaleLight = true;
  // Editors take a missing portal file for a failure. Removed beforehand, it also covers a build that is killed.
  std::error_code ignored;
  if (!request->options.redo.any()) fs::remove(request->options.besideOutput(".prt"), ignored);
  Terminal terminal(stdout);
  const BuildReport report = runRequest(*request, terminal);
  showLeakLines(report);
  if (report.outcome != Outcome::Built && !request->options.redo.any())
    fs::remove(request->options.besideOutput(".prt"), ignored);
  return static_cast<int>(report.outcome);
}

bool isBuilt(const Translation& job) { return fs::exists(job.bsp) && writeTimeOf(job.bsp) >= writeTimeOf(job.source); }

int actAs(const ClassicTool& tool, const char* program, Arguments arguments) {
  const auto asksForHelp = [](std::string_view word) { return word == "--help" || word == "-help" || word == "-h"; };
  if (std::ranges::any_of(arguments, asksForHelp)) {
    fmt::print(
        "mapc {0} [flags] level\n\nActs as {0}. Its flags are in docs/classic-tools.md; --NAME=VALUE goes to mapc "
        "build.\n",
        tool.name);
    return 0;
  }
  Diagnostics warnings;
  const Translation job = translate(tool, fs::path(program).parent_path(), arguments, warnings);
  Terminal terminal(stdout);
  for (const Diagnostic& warning : warnings.all()) terminal.showMessage(warning);

  const FailureMark mark(job.bsp);
  if (tool.step != Step::Geometry) mark.refuseIfSet();
  // To build again for hlbsp would undo the flags that hlcsg was given.
  if (job.arguments.empty() || (tool.step == Step::Tree && isBuilt(job))) {
    fmt::print("{} has nothing to do: the first step did its work\n", tool.name);
    return 0;
  }
  if (!tool.readsSource()) return build(program, job.arguments);

  // Set beforehand, it also covers a step that is killed.
  if (fs::exists(job.source) || fs::exists(job.bsp)) mark.set();
  const int status = build(program, job.arguments);
  if (status == 0) mark.clear();
  return status;
}

}  // namespace

int runClassicTool(const ClassicTool& tool, const char* program, Arguments arguments) {
  const int status = runGuarded(stdout, [&] { return actAs(tool, program, arguments); });
  if (status != 0 && tool.family == Family::Source) stopCompilePal();
  return status;
}

int runClassicBuild(const char* program, Arguments arguments) {
  std::vector<std::string> words;
  std::ranges::transform(arguments, std::back_inserter(words), nativePath);
  const int status = runGuarded(stdout, [&] {
    if (words.empty() || words.front() != "build") throw UsageError("--classic goes before build");
    return build(program, words);
  });
  const auto isMap = [](const std::string& word) { return lowerCase(word).ends_with(".map"); };
  if (status != 0 && std::ranges::none_of(words, isMap)) stopCompilePal();
  return status;
}

}  // namespace mapc
