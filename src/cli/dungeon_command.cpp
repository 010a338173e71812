#include <fmt/format.h>

#include <algorithm>

#include "cli/command_line.h"
#include "dungeon/content.h"
#include "dungeon/level_text.h"
#include "dungeon/plan.h"
#include "support/files.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

using Files = std::vector<std::pair<fs::path, std::string_view>>;

constexpr int kMostRooms = 20000;

constexpr std::array kOptions{
    Option{"o,output", "FILE", "write the level here: a .vmf for Source, else a .map"},
    Option{"force", nullptr, "replace a level that is there"},
    Option{"target", "NAME", "the game (default: hl2 for a .vmf, quake for a .map)"},
    Option{"seed", "S", "the same seed gives the same level (default: 1)"},
    Option{"rooms", "N", "on all floors together (default: 24)"},
    Option{"floors", "N", "at least this many (default: up to 3, or more to stay within 4096 units)"},
    Option{"detail", nullptr, "add arches, beams and columns as detail brushes"},
    Option{"courtyards", nullptr, "open a quarter of the rooms to the sky and the sun"},
    Option{"terrain", nullptr, "give a third of the rooms uneven ground"},
    Option{"rotate", "DEGREES", "turn the level off the grid"},
    Option{"plan", "FILE", "also draw the floors as a PNG"},
};

dungeon::Options optionsOf(const CommandLine& line) {
  dungeon::Options options;
  options.seed = line.integer("seed", 0, std::numeric_limits<int>::max()).value_or(options.seed);
  options.rooms = line.integer("rooms", 1, kMostRooms).value_or(options.rooms);
  options.floors = line.integer("floors", 1, kMostRooms);
  if (options.floors > options.rooms)
    throw UsageError(fmt::format("{} floors take at least as many --rooms", *options.floors));
  options.detail = line.has("detail");
  options.courtyards = line.has("courtyards");
  options.terrain = line.has("terrain");
  options.degrees = line.number("rotate", -360, 360).value_or(0);
  return options;
}

const Target& targetOf(const CommandLine& line) {
  if (!line.has("output")) throw UsageError("dungeon takes -o level.vmf or -o level.map");
  if (const Target* asked = line.target()) return *asked;
  return *findTarget(hasExtension(*line.text("output"), {".map"}) ? "quake" : "hl2");
}

/// A file that is there already may have been repainted, so it stays.
void addMissing(const std::map<std::string, std::string>& content, const fs::path& folder, Files& files) {
  for (const auto& [name, bytes] : content) {
    const fs::path path = folder / name;
    if (!fs::exists(fs::symlink_status(path))) {
      std::error_code error;
      fs::create_directories(path.parent_path(), error);
      if (error)
        throw MapError("cannot-write", "cannot make the folder: " + error.message(), {path.parent_path().string()});
      files.emplace_back(path, bytes);
    } else if (readFile(path) != bytes) {
      fmt::print("kept {}, which is not as mapc would write it\n", path.string());
    }
  }
}

}  // namespace

Syntax dungeonSyntax() { return {"", kOptions, 0}; }

int runDungeon(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, dungeonSyntax());
  if (!line) return 0;
  const dungeon::Options options = optionsOf(*line);
  const Target& target = targetOf(*line);
  const bool isSource = target.family == Family::Source;
  const std::string extension = isSource ? ".vmf" : ".map";
  const fs::path output = line->output("output", extension, "dungeon" + extension).value();
  const std::optional<fs::path> planFile = line->output("plan", ".png", fs::path(output).replace_extension(".png"));

  const dungeon::Dungeon level = dungeon::generate(options, target);
  const std::string text = isSource ? vmfOf(level) : mapOf(level);
  if (!line->has("force") && fs::exists(output) && readFile(output) != text)
    throw MapError("dungeon-exists", "there is another level of this name, which may hold your work",
                   {output.string()});
  const std::string plan = planFile ? encodePng(planOf(level)) : "";
  const std::map<std::string, std::string> content = dungeon::contentOf(target.family);
  const fs::path contentFolder = output.parent_path() / dungeon::kContentFolder;
  Files files;
  addMissing(content, output.parent_path(), files);
  const bool addsContent = !files.empty();
  if (planFile) files.emplace_back(*planFile, plan);
  files.emplace_back(output, text);
  writeFilesAtomically(files);

  if (addsContent) fmt::print("wrote textures in {}\n", contentFolder.string());
  if (planFile) fmt::print("wrote {}\n", planFile->string());
  const auto counted = [](size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  const auto countOfRole = [&](dungeon::Thing::Role role) {
    return std::ranges::count(level.things, role, &dungeon::Thing::role);
  };
  fmt::print("wrote {}: {} on {}, {} brushes, {}, {}\n", output.string(), counted(options.rooms, "room"),
             counted(level.layout.floors, "floor"), level.allBrushes().size(),
             counted(countOfRole(dungeon::Thing::Role::Monster), "monster"),
             counted(countOfRole(dungeon::Thing::Role::Potion), "potion"));
  fmt::print("build it with --target {}{}\n", target.name,
             isSource ? fmt::format(" --game {} --pack", contentFolder.string()) : "");
  return 0;
}

}  // namespace mapc
