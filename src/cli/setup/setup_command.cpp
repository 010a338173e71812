#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "assets/search_paths.h"
#include "cli/classic/tools.h"
#include "cli/command_line.h"
#include "cli/setup/presets.h"
#include "support/diagnostics.h"
#include "support/files.h"
#include "support/platform.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSetupOptions{
    Option{"program", "FILE", "the path by which the editor is to run mapc (default: this program's)"},
};

/// A file of the editor's, and what mapc makes of its bytes.
struct Merge {
  fs::path file;
  std::function<std::string(std::string_view)> apply;
};

struct EditorKind {
  std::string_view name;
  std::string_view file;  ///< Empty where it has several.
  std::string (*merge)(std::string_view old, const std::string& program);
  std::vector<fs::path> (*usualFolders)();
  bool isForSource;  ///< All of these are Windows programs.
};

fs::path folderInVariable(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  return value == nullptr ? "" : value;
}

std::vector<fs::path> besideGame(std::initializer_list<const char*> names) {
  std::vector<fs::path> folders;
  for (const char* variable : {"VPROJECT", "VProject"}) {
    const fs::path game = folderInVariable(variable);
    if (game.empty() || !folders.empty()) continue;
    for (const char* name : names) folders.push_back((game / ".." / name).lexically_normal());
  }
  return folders;
}

std::vector<fs::path> hammerFolders() { return besideGame({"bin"}); }

std::vector<fs::path> hammerPlusPlusFolders() {
  return besideGame({"bin/hammerplusplus", "bin/x64/hammerplusplus", "bin/win64/hammerplusplus"});
}

std::vector<fs::path> trenchBroomFolders() {
  std::vector<fs::path> folders;
  for (const auto& [variable, data] : {std::pair("APPDATA", "TrenchBroom"), std::pair("HOME", ".TrenchBroom"),
                                       std::pair("HOME", "Library/Application Support/TrenchBroom")}) {
    if (const fs::path root = folderInVariable(variable); !root.empty())
      folders.insert(folders.end(), {root / data / "games/Quake", root / data / "games/Half-Life"});
  }
  return folders;
}

std::vector<fs::path> noFolders() { return {}; }

constexpr auto kEditors = std::to_array<EditorKind>({
    {"hammer", "CmdSeq.wc", mergeHammerSequences, hammerFolders, true},
    {"hammer++", "hammerplusplus_sequences.cfg", mergeHammerPlusPlusSequences, hammerPlusPlusFolders, true},
    {"jack", "VDKRunCfg.ini", mergeJackConfigs, noFolders, false},
    {"trenchbroom", "CompilationProfiles.cfg", mergeTrenchBroomProfiles, trenchBroomFolders, false},
    {"compilepal", "", nullptr, noFolders, true},
});

fs::path ownExecutable(const fs::path& program) {
  if (const std::optional<fs::path> file = runningExecutable()) return *file;
  if (!program.has_parent_path()) throw UsageError("setup cannot tell where mapc is; call it by its path");
  return fs::canonical(program);
}

void checkProgram(const std::string& program, const EditorKind& editor) {
  // Only the JSON files have a known encoding, and every editor expands a $.
  const bool takesUnicode = editor.name == "trenchbroom" || editor.name == "compilepal";
  const auto isUnsafe = [&](unsigned char c) { return c < ' ' || c == '"' || c == '$' || (c > '~' && !takesUnicode); };
  if (program.empty() || std::ranges::any_of(program, isUnsafe))
    throw UsageError(
        fmt::format("{} would misread a character in mapc's path; give another with --program", editor.name));
}

std::vector<fs::path> placesOf(const EditorKind& editor, const std::optional<fs::path>& named) {
  if (named) return {*named};
  std::vector<fs::path> folders = editor.usualFolders();
  std::erase_if(folders, [](const fs::path& folder) { return !fs::is_directory(folder); });
  if (folders.empty()) {
    throw UsageError(fmt::format("name the folder with {}: mapc setup {} FOLDER",
                                 editor.file.empty() ? "CompilePal.exe" : editor.file, editor.name));
  }
  return folders;
}

fs::path fileAt(const fs::path& place, const EditorKind& editor) {
  if (!fs::is_directory(place)) {
    // J.A.C.K.'s other settings are files of the same form.
    const auto kindOf = [&](const fs::path& file) {
      return (editor.name == "jack" ? file.filename() : file.extension()).string();
    };
    if (!equalIgnoringCase(kindOf(place), kindOf(editor.file)))
      throw UsageError(fmt::format("'{}' is neither a folder nor a file like {}", place.string(), editor.file));
    return place;
  }
  CaselessFinder finder;
  // Hammer++ keeps its files in a folder beside its program.
  const fs::path folder = editor.name == "hammer++" ? finder.find(place, "hammerplusplus").value_or(place) : place;
  return finder.find(folder, std::string(editor.file)).value_or(folder / editor.file);
}

std::vector<Merge> compilePalMerges(const fs::path& folder, const std::string& program) {
  if (!fs::is_directory(folder)) throw UsageError(fmt::format("'{}' is not a folder", folder.string()));
  const fs::path plugin = folder / "Plugins" / kCompilePalPlugin;
  std::vector<Merge> merges{
      {plugin / "meta.json", [=](std::string_view old) { return mergeCompilePalPlugin(old, program); }},
      {plugin / "parameters.json", mergeCompilePalParameters}};
  for (const std::string_view quality : kPresetQualities) {
    merges.push_back({folder / "Presets" / presetName(quality) / "meta.json",
                      [=](std::string_view old) { return mergeCompilePalPreset(old, quality); }});
  }
  return merges;
}

std::string oldBytesOf(const Merge& merge) { return fs::exists(merge.file) ? readFile(merge.file) : ""; }

std::string newBytesOf(const Merge& merge) {
  const std::string old = oldBytesOf(merge);
  try {
    return merge.apply(old);
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    throw MapError("bad-preset-file", fmt::format("nothing was changed, as mapc cannot read this: {}", error.what()),
                   {merge.file.string()});
  }
}

/// No backup is ever replaced, so the first is always the user's own file.
void backUp(const fs::path& file) {
  fs::path backup = fs::path(file) += ".bak";
  for (int number = 2; fs::exists(fs::symlink_status(backup)); ++number)
    backup = fs::path(file) += fmt::format(".bak{}", number);
  fs::copy_file(file, backup);
  fmt::print("kept the old file as {}\n", backup.string());
}

void save(const Merge& merge, const std::string& bytes) {
  if (bytes == oldBytesOf(merge)) return fmt::print("{} is up to date\n", merge.file.string());
  if (fs::exists(merge.file)) backUp(merge.file);
  writeFileAtomically(merge.file, bytes);
  fmt::print("wrote {}\n", merge.file.string());
}

/// They get a folder of their own, since the game's compilers have the same names.
void makeClassicNames(const fs::path& folder, const EditorKind& editor, const fs::path& executable) {
  fs::create_directories(folder);
  const char* const extension = editor.isForSource || executable.extension() == ".exe" ? ".exe" : "";
  std::vector<std::string> names;
  for (const ClassicTool& tool : kClassicTools) {
    if ((tool.family == Family::Source) != editor.isForSource) continue;
    names.push_back(fmt::format("{}{}", tool.name, extension));
    const fs::path name = folder / names.back();
    std::error_code error;
    if (fs::equivalent(name, executable, error)) continue;
    fs::remove(name);
    fs::create_symlink(executable, name, error);
    if (error) fs::copy_file(executable, name);
  }
  fmt::print("{} has mapc as {}, for the editor's own compile settings\n", folder.string(), fmt::join(names, ", "));
}

}  // namespace

Syntax setupSyntax() { return {"hammer|hammer++|jack|trenchbroom|compilepal [FOLDER|FILE]", kSetupOptions}; }

int runSetup(const char* program, Arguments arguments) {
  // A command line has one file, which here is the editor.
  std::vector<const char*> rest(arguments.begin(), arguments.end());
  std::optional<fs::path> named;
  if (rest.size() > 2 && rest[1][0] != '-' && rest[2][0] != '-') {
    named = rest[2];
    rest.erase(rest.begin() + 2);
  }
  const std::optional<CommandLine> line = CommandLine::parse(rest, setupSyntax());
  if (!line) return 0;
  const auto* const editor = std::ranges::find(kEditors, lowerCase(line->file().string()), &EditorKind::name);
  if (editor == kEditors.end()) throw UsageError("setup takes hammer, hammer++, jack, trenchbroom or compilepal");
  const fs::path executable = ownExecutable(program);
  const std::string path = line->text("program").value_or(executable.string());
  checkProgram(path, *editor);

  std::vector<Merge> merges;
  std::vector<fs::path> folders;
  for (const fs::path& place : placesOf(*editor, named)) {
    if (editor->merge == nullptr) {
      merges = compilePalMerges(place, path);
      folders.push_back(place);
    } else {
      merges.push_back({fileAt(place, *editor), [&](std::string_view old) { return editor->merge(old, path); }});
      folders.push_back(merges.back().file.parent_path());
    }
  }
  // Every file is read before any is written.
  std::vector<std::string> contents;
  std::ranges::transform(merges, std::back_inserter(contents), newBytesOf);
  for (size_t i = 0; i < merges.size(); ++i) {
    if (editor->merge == nullptr) fs::create_directories(merges[i].file.parent_path());
    save(merges[i], contents[i]);
  }
  for (const fs::path& folder : folders) makeClassicNames(folder / "mapc-tools", *editor, executable);
  fmt::print("If the editor is open, close it and run this again: it saves its own list when it quits.\n");
  return 0;
}

}  // namespace mapc
