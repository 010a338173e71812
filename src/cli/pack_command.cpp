#include <fmt/format.h>

#include <algorithm>

#include "cli/command_line.h"
#include "lumps/bsp.h"
#include "lumps/prop_lumps.h"
#include "packing/disk_files.h"
#include "packing/packing.h"
#include "pipeline/game_content.h"
#include "pipeline/pack_stage.h"
#include "support/files.h"
#include "support/printable.h"
#include "support/text.h"
#include "world/format.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

constexpr std::array kPackOptions{
    Option{"o,output", "FILE", "write the BSP here (default: in its place)"},
    Option{"game", "DIR", "the game's folder (default: $VPROJECT, or one with gameinfo.txt above the map)"},
    Option{"add", "PATH", "pack this file or folder too; NAME=PATH gives its name in the game; may be repeated"},
    Option{"exclude", "START", "leave out the files whose names start so, such as sound/music/; may be repeated"},
    Option{"no-search", nullptr, "pack only what --add names"},
    Option{"overwrite", nullptr, "replace files that differ: packed ones, or with --extract those on disk"},
    Option{"strict", nullptr, "fail if anything is missing or unreadable"},
    Option{"dry-run", nullptr, "say what would be packed, and write nothing"},
    Option{"compress", nullptr, "compress the map with LZMA"},
    Option{"decompress", nullptr, "store a compressed map plainly again"},
    Option{"target", "NAME", "the game that --compress is for (default: worked out from the game or the BSP)"},
    Option{"list", nullptr, "list the packed files with their sizes, and change nothing"},
    Option{"extract", "DIR", "write the packed files into this folder, and change nothing"},
    kThreadsOption,
};

void checkUsage(const CommandLine& line) {
  const auto refuse = [&](const char* option, std::initializer_list<const char*> others) {
    for (const char* other : others) {
      if (line.has(option) && line.has(other))
        throw UsageError(fmt::format("--{} does not go with --{}", option, other));
    }
  };
  for (const char* reading : {"list", "extract"})
    refuse(reading, {"output", "add", "exclude", "strict", "dry-run", "compress", "decompress"});
  refuse("list", {"extract"});
  refuse("compress", {"decompress"});
  if (line.text("extract") == "") throw UsageError("--extract takes a folder");
}

void show(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.all())
    fmt::print(diagnostic.severity == Severity::Note ? stdout : stderr, "{}\n", describe(diagnostic));
}

const Target& targetOf(const CommandLine& line, const Game& game, const World& world) {
  const std::optional<std::string> name = line.text("target");
  const Target* named = name ? findTarget(*name) : findTargetOfApp(game.appId);
  if (name && named == nullptr) throw UsageError(fmt::format("there is no target '{}'", *name));
  if (named != nullptr && hasFormatOf(world, *named)) return *named;
  if (named != nullptr) {
    throw MapError("other-target", fmt::format("the BSP was built for another game than {}", named->name),
                   {line.file().string()});
  }
  // Each game's compiler writes its own version of the static props.
  const auto props = std::ranges::find(world.gameLumps, kStaticPropsId, &World::GameLump::id);
  const auto likeness = [&](const Target& target) {
    return std::pair(hasFormatOf(world, target),
                     props != world.gameLumps.end() && props->version == target.staticPropVersion);
  };
  return *std::ranges::max_element(allTargets(), {}, likeness);
}

void pack(const CommandLine& line, World& world, Diagnostics& diagnostics) {
  BuildOptions place;
  place.source = place.output = line.file();
  place.game = line.text("game");
  PackOptions options{.mapName = place.mapName(),
                      .searches = !line.has("no-search"),
                      .overwrites = line.has("overwrite"),
                      .isStrict = line.has("strict")};
  place.output = line.output("output", ".bsp", line.file()).value_or(line.file());
  if (place.mapName() != options.mapName) {
    diagnostics.note("renamed-map",
                     fmt::format("the game finds the map's own files only if it is named {}.bsp", options.mapName),
                     {place.output.string()});
  }
  Runner runner(line.threads());

  const std::optional<fs::path> folder = gameFolderFor(place);
  if (!folder && options.searches)
    throw MapError("no-game", "there is no game to look for content in; give --game", {line.file().string()});
  Game game = folder ? loadGame(*folder, diagnostics) : Game();
  if (line.has("compress")) checkReadsLzma(targetOf(line, game, world));
  for (const std::string& request : line.texts("add")) {
    for (auto& [path, bytes] : filesToAdd(request, game.content)) options.added[path] = std::move(bytes);
  }
  for (const std::string& start : line.texts("exclude")) options.excluded.push_back(contentPath(start));

  const std::vector<std::string> packed = packContent(world, game.content, options, diagnostics);
  if (diagnostics.hasErrors()) return;
  world.isCompressed = (world.isCompressed || line.has("compress")) && !line.has("decompress");
  if (line.has("decompress")) {
    std::vector<PakEntry> entries = readPakEntries(world.pakfile);
    for (PakEntry& entry : entries) entry = PakEntry::of(entry.name, entry.bytes());
    world.pakfile = writePakEntries(entries);
  }
  const bool isNeeded = !packed.empty() || line.has("output") || line.has("compress") || line.has("decompress");
  const bool writes = isNeeded && !line.has("dry-run");
  if (writes) writeFileAtomically(place.output, writeBsp(world, &runner));
  for (const std::string& path : packed) fmt::print("{}\n", printable(path));
  diagnostics.note("packed", fmt::format("files {}: {}; {} {}", line.has("dry-run") ? "to pack" : "packed",
                                         packed.size(), writes ? "wrote" : "did not change", place.output.string()));
}

}  // namespace

Syntax packSyntax() { return {"level.bsp", kPackOptions}; }

int runPack(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, packSyntax());
  if (!line) return 0;
  checkUsage(*line);
  const std::string file = line->file().string();
  World world = readBsp(readFile(file), file);
  if (world.family != Family::Source) throw MapError("no-pakfile", "only Source maps carry files", {file});

  Diagnostics diagnostics;
  try {
    if (line->has("list")) {
      for (const PakEntry& entry : readPakEntries(world.pakfile))
        fmt::print("{:>10} {}\n", entry.size, printable(entry.name));
    } else if (const std::optional<std::string> folder = line->text("extract")) {
      const int count = extractFiles(readPakEntries(world.pakfile), *folder, line->has("overwrite"), diagnostics);
      diagnostics.note("extracted", fmt::format("files extracted: {}", count), {*folder});
    } else {
      pack(*line, world, diagnostics);
    }
  } catch (const MapError& error) {
    Diagnostic problem = error.diagnostic();
    if (problem.source.file.empty()) problem.source.file = file;
    diagnostics.add(std::move(problem));
  }
  show(diagnostics);
  return diagnostics.hasErrors() ? 1 : 0;
}

}  // namespace mapc
