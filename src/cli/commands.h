#pragma once

#include <cstdio>
#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>

namespace mapc {

/// A command's name, and then its arguments.
using Arguments = std::span<const char* const>;

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Syntax;

struct Command {
  std::string_view name;
  std::string_view sample;  ///< What usually follows the name.
  std::string_view summary;
  Syntax (*syntax)();
  int (*run)(const char* program, Arguments arguments);
};

std::span<const Command> allCommands();

inline constexpr std::string_view kPurpose =
    "compiles .vmf and .map files into playable BSPs for Source, GoldSrc and Quake";

Syntax buildSyntax();
Syntax packSyntax();
Syntax renderSyntax();
Syntax checkSyntax();
Syntax dungeonSyntax();
Syntax infoSyntax();
Syntax explainSyntax();
Syntax diffSyntax();
Syntax viewSyntax();
Syntax exportSyntax();
Syntax setupSyntax();
Syntax manualSyntax();
Syntax completionsSyntax();

// Each returns the exit status.
int runBuild(const char* program, Arguments arguments);
int runPack(Arguments arguments);
int runRender(Arguments arguments);
int runCheck(Arguments arguments);
int runDungeon(Arguments arguments);
int runInfo(Arguments arguments);
int runExplain(Arguments arguments);
int runDiff(Arguments arguments);
int runView(Arguments arguments);
int runExport(Arguments arguments);
int runSetup(const char* program, Arguments arguments);
int runManual(Arguments arguments);
int runCompletions(Arguments arguments);

/// Turns what a command throws into a message and an exit status.
int runGuarded(std::FILE* errors, const std::function<int()>& command);

}  // namespace mapc
