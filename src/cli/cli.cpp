#include "cli/cli.h"

#include <fmt/format.h>

#include "cli/classic/classic_command.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "support/diagnostics.h"

namespace mapc {
namespace {

constexpr int kWrongUsage = 2;

constexpr std::string_view kOverview =
    R"(mapc compiles .vmf and .map files into playable BSPs for Source, GoldSrc and Quake.

  mapc build level.vmf      compile a map, or redo parts of it; also level.map
  mapc pack level.bsp       put a Source map's custom content into it, or list or extract that
  mapc view level.bsp       fly through a compiled map in the browser
  mapc export level.bsp     write it as glTF, with its lightmaps
  mapc render level.bsp     draw a compiled map as a PNG
  mapc check level.bsp      check a compiled map against the rules of its format
  mapc dungeon -o level.vmf generate a level from a seed; also level.map
  mapc info level.bsp       list a compiled map's lumps, limits, packed files and entities
  mapc explain level.bsp    say why a spot has its colour, or why two points see each other
  mapc diff a.bsp b.bsp     say what changed in geometry, entities, visibility and light
  mapc setup EDITOR         add presets to hammer, hammer++, jack, trenchbroom or compilepal
  mapc vbsp level           act as vbsp, vvis, vrad, hlcsg, hlbsp, hlvis, hlrad, qbsp, vis or light
  mapc --classic build ...  build, with all output where and as those tools have it
  mapc COMMAND --help       list a command's options
  mapc --version
)";

int runCommand(const char* program, std::string_view command, Arguments arguments) {
  if (command == "build") return runBuild(program, arguments);
  if (command == "pack") return runPack(arguments);
  if (command == "view") return runView(arguments);
  if (command == "export") return runExport(arguments);
  if (command == "render") return runRender(arguments);
  if (command == "check") return runCheck(arguments);
  if (command == "dungeon") return runDungeon(arguments);
  if (command == "info") return runInfo(arguments);
  if (command == "explain") return runExplain(arguments);
  if (command == "diff") return runDiff(arguments);
  if (command == "setup") return runSetup(program, arguments);
  if (command == "--classic") return runClassicBuild(program, arguments.subspan(1));
  if (const ClassicTool* tool = findClassicTool(command)) return runClassicTool(*tool, program, arguments);
  if (command == "--version") {
    fmt::print("mapc {}\n", MAPC_VERSION);
  } else if (command == "--help" || command == "-h" || command == "help") {
    fmt::print("{}", kOverview);
  } else {
    throw UsageError(fmt::format("there is no command '{}'", command));
  }
  return 0;
}

}  // namespace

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
    fmt::print(stderr, "{}", kOverview);
    return kWrongUsage;
  }
  return runGuarded(stderr, [&] { return runCommand(argv[0], argv[1], {argv + 1, argv + argc}); });
}

}  // namespace mapc
