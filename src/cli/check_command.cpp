#include <fmt/format.h>

#include "cli/command_line.h"
#include "inspect/check.h"
#include "lumps/bsp.h"
#include "pipeline/usage.h"
#include "support/files.h"

namespace mapc {
namespace {

constexpr std::array kCheckOptions{
    Option{"target", "NAME", "also apply this game's own rules and limits"},
    Option{"strict", nullptr, "exit with 1 on a warning too"},
};

}  // namespace

Syntax checkSyntax() { return {"level.bsp", kCheckOptions}; }

int runCheck(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, checkSyntax());
  if (!line) return 0;
  const Target* target = line->target();
  const std::string file = line->file().string();
  const std::string bytes = readFile(file);
  const World world = readBsp(bytes, file);
  std::vector<Diagnostic> faults = checkBsp(bytes, world, target);
  if (target == nullptr || target->family != world.family) target = &usualTargetOf(world);
  std::ranges::move(passedLimits(world, *target, file), std::back_inserter(faults));
  for (Diagnostic& fault : faults) {
    fault.source = {file};
    fmt::print(stderr, "{}\n", describe(fault));
  }
  const auto errors = std::ranges::count(faults, Severity::Error, &Diagnostic::severity);
  const auto warnings = std::ssize(faults) - errors;
  fmt::print("{}: {} error{}, {} warning{}\n", file, errors, errors == 1 ? "" : "s", warnings,
             warnings == 1 ? "" : "s");
  return errors > 0 || (warnings > 0 && line->has("strict")) ? 1 : 0;
}

}  // namespace mapc
