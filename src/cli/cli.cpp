#include "cli/cli.h"

#include <fmt/format.h>

#include <array>

#include "cli/classic/classic_command.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "support/diagnostics.h"

namespace mapc {
namespace {

constexpr int kWrongUsage = 2;

template <int (*Run)(Arguments)>
int withoutProgram(const char* /*program*/, Arguments arguments) {
  return Run(arguments);
}

constexpr auto kCommands = std::to_array<Command>({
    {"build", "level.vmf", "compile a map, or redo parts of it; also level.map", buildSyntax, runBuild},
    {"pack", "level.bsp", "put a Source map's custom content into it, or list or extract that", packSyntax,
     withoutProgram<runPack>},
    {"view", "level.bsp", "fly through a compiled map in the browser", viewSyntax, withoutProgram<runView>},
    {"export", "level.bsp", "write a compiled map as glTF, with its lightmaps", exportSyntax,
     withoutProgram<runExport>},
    {"render", "level.bsp", "draw a compiled map as a PNG", renderSyntax, withoutProgram<runRender>},
    {"check", "level.bsp", "check a compiled map against the rules of its format", checkSyntax,
     withoutProgram<runCheck>},
    {"dungeon", "-o level.vmf", "generate a level from a seed; also level.map", dungeonSyntax,
     withoutProgram<runDungeon>},
    {"info", "level.bsp", "list a compiled map's lumps, limits, packed files and entities", infoSyntax,
     withoutProgram<runInfo>},
    {"explain", "level.bsp", "say why a spot has its colour, or why two points see each other", explainSyntax,
     withoutProgram<runExplain>},
    {"diff", "a.bsp b.bsp", "say what changed in geometry, entities, visibility and light", diffSyntax,
     withoutProgram<runDiff>},
    {"setup", "EDITOR", "add presets to hammer, hammer++, jack, trenchbroom or compilepal", setupSyntax, runSetup},
    {"completions", "SHELL", "print the script that completes these commands in bash, zsh or fish", completionsSyntax,
     withoutProgram<runCompletions>},
    {"manual", "", "print the man page", manualSyntax, withoutProgram<runManual>},
});

void printOverview(std::FILE* stream) {
  fmt::print(stream, "mapc {}.\n\n", kPurpose);
  for (const Command& command : kCommands)
    fmt::print(stream, "  mapc {:20} {}\n", fmt::format("{} {}", command.name, command.sample), command.summary);
  fmt::print(stream,
             R"(  mapc vbsp level           act as vbsp, vvis, vrad, hlcsg, hlbsp, hlvis, hlrad, qbsp, vis or light
  mapc --classic build ...  build, with all output where and as those tools have it
  mapc COMMAND --help       list a command's options
  mapc --version
)");
}

int runCommand(const char* program, std::string_view command, Arguments arguments) {
  for (const Command& known : kCommands) {
    if (known.name == command) return known.run(program, arguments);
  }
  if (command == "--classic") return runClassicBuild(program, arguments.subspan(1));
  if (const ClassicTool* tool = findClassicTool(command)) return runClassicTool(*tool, program, arguments);
  if (command == "--version") {
    fmt::print("mapc {}\n", MAPC_VERSION);
  } else if (command == "--help" || command == "-h" || command == "help") {
    printOverview(stdout);
  } else {
    throw UsageError(fmt::format("there is no command '{}'", command));
  }
  return 0;
}

}  // namespace

std::span<const Command> allCommands() { return kCommands; }

int runGuarded(std::FILE* errors, const std::function<int()>& command) {
  try {
    return command();
  } catch (const UsageError& error) {
    fmt::print(errors, "mapc: {}; see mapc --help\n", error.what());
    return kWrongUsage;
  } catch (const MapError& error) {
    Terminal(errors).showMessage(error.diagnostic());
  } catch (const std::exception& error) {
    fmt::print(errors, "mapc: error: {}\n", error.what());
  }
  return 1;
}

int runCommandLine(int argc, const char* const* argv) {
  if (const ClassicTool* tool = argc > 0 ? findClassicTool(argv[0]) : nullptr)
    return runClassicTool(*tool, argv[0], {argv, argv + argc});
  if (argc < 2) {
    printOverview(stderr);
    return kWrongUsage;
  }
  return runGuarded(stderr, [&] { return runCommand(argv[0], argv[1], {argv + 1, argv + argc}); });
}

}  // namespace mapc
