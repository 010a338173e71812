#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "cli/setup/presets.h"
#include "support/text.h"

namespace mapc {
namespace {

struct Section {
  std::string name;
  std::string title;
  std::string text;  ///< From its heading on, as the file has it.
};

/// The first section is what comes before any heading.
std::vector<Section> sectionsOf(std::string_view file) {
  std::vector<Section> sections(1);
  std::istringstream in{std::string(plainText(file, {}))};
  int number = 1;
  for (std::string line; std::getline(in, line); ++number) {
    const std::string bare = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (bare.starts_with('[') && bare.ends_with(']')) {
      sections.push_back({bare.substr(1, bare.size() - 2), {}, {}});
    } else if (!bare.empty() && !bare.starts_with(';') &&
               (sections.size() == 1 || bare.find('=') == std::string::npos)) {
      throw std::runtime_error(fmt::format("line {} is neither a heading nor a setting under one", number));
    }
    if (bare.starts_with("Title=")) sections.back().title = bare.substr(bare.find('=') + 1);
    sections.back().text += line + '\n';
  }
  return sections;
}

/// As Qt's settings files have it.
std::string escaped(std::string_view value) {
  std::string text;
  for (const char c : value) text += c == '\\' || c == '"' ? std::string{'\\', c} : std::string{c};
  return value.find_first_of(",;=") == std::string_view::npos ? text : '"' + text + '"';
}

std::vector<std::string> settingsOf(std::string_view quality, const std::string& program) {
  const std::string arguments = fmt::format(
      R"(--classic build --quality {} --editor jack --game "$gamedir" --install "$bspdir" "$path/$file.$ext")",
      quality);
  // Type 0 runs a program and 2 changes folder. Flag 1 enables a step, and 2 checks for a file after it.
  return {"Title=" + presetName(quality),
          R"(Commands\1\Type=0)",
          R"(Commands\1\Flags=3)",
          R"(Commands\1\Prog=)" + escaped(program),
          R"(Commands\1\Args=)" + escaped(arguments),
          R"(Commands\1\FileCheck=$path/$file.prt)",
          R"(Commands\2\Type=2)",
          R"(Commands\2\Flags=1)",
          R"(Commands\2\Args=$exedir)",
          R"(Commands\3\Type=0)",
          R"(Commands\3\Flags=1)",
          R"(Commands\3\Prog=$game_exe)",
          R"(Commands\3\Args=-console -dev +map $file)",
          R"(Commands\size=3)"};
}

std::string firstFreeName(const std::vector<Section>& sections) {
  for (int number = 0;; ++number) {
    std::string name = fmt::format("Config{}", number);
    if (std::ranges::count(sections, name, &Section::name) == 0) return name;
  }
}

}  // namespace

std::string mergeJackConfigs(std::string_view old, const std::string& program) {
  std::vector<Section> sections = sectionsOf(old);
  const std::string_view lineEnd = old.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
  for (const std::string_view quality : kPresetQualities) {
    auto same = std::ranges::find(sections, presetName(quality), &Section::title);
    if (same == sections.end()) same = sections.insert(same, {firstFreeName(sections), presetName(quality), {}});
    same->text =
        fmt::format("[{0}]{1}{2}{1}{1}", same->name, lineEnd, fmt::join(settingsOf(quality, program), lineEnd));
  }
  std::string text;
  for (const Section& section : sections) text += section.text;
  return text;
}

}  // namespace mapc
