#pragma once

#include <cstdio>
#include <functional>
#include <span>
#include <stdexcept>

namespace mapc {

/// A command's name, and then its arguments.
using Arguments = std::span<const char* const>;

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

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

/// Turns what a command throws into a message and an exit status.
int runGuarded(std::FILE* errors, const std::function<int()>& command);

}  // namespace mapc
