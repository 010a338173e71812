// The man page, made from the commands' own tables.

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "cli/classic/tools.h"
#include "cli/command_line.h"

namespace mapc {
namespace {

/// Text that roff prints as it is, with hyphens and quotes that can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped(text);
  for (const auto& [plain, escape] : {std::pair("\\", "\\e"), std::pair("-", "\\-"), std::pair("'", "\\(aq")})
    boost::replace_all(escaped, plain, escape);
  return fmt::format("\\&{}", escaped);
}

void printOption(const Option& option) {
  fmt::print(".TP\n");
  if (!option.shortName().empty()) fmt::print("\\fB\\-{}\\fR, ", option.shortName());
  fmt::print("\\fB{}\\fR", roff(fmt::format("--{}", option.longName())));
  if (option.value != nullptr) fmt::print(" \\fI{}\\fR", roff(option.value));
  fmt::print("\n{}\n", roff(option.help));
}

constexpr std::string_view kEnding = R"(.SH EXIT STATUS
.TP
0
Done.
.TP
1
The map has an error, or a file could not be read or written.
.TP
2
Wrong usage.
.TP
3
The map leaks.
.SH EXAMPLES
.EX
mapc build level.vmf \-\-game path/to/game
mapc build level.map \-\-wad\-path wads \-\-quality final
mapc build level.vmf \-\-watch \-\-view
.EE
.SH SEE ALSO
The full manual and an example map are in
.I share/doc/mapc
under the folder that mapc is installed in.
)";

}  // namespace

Syntax manualSyntax() { return {"", {}, 0}; }

int runManual(Arguments arguments) {
  if (!CommandLine::parse(arguments, manualSyntax())) return 0;
  fmt::print(".TH MAPC 1 \"\" \"mapc {}\"\n.nh\n.ad l\n.SH NAME\nmapc \\- {}\n", MAPC_VERSION, kPurpose);
  fmt::print(".SH SYNOPSIS\n\\fBmapc\\fR \\fIcommand\\fR [\\fIfiles\\fR] [\\fIoptions\\fR]\n.SH COMMANDS\n");
  for (const Command& command : allCommands()) {
    const Syntax syntax = command.syntax();
    fmt::print(".SS mapc {} {}\n{}\n", command.name, roff(syntax.operands), roff(command.summary));
    for (const Option& option : syntax.options) printOption(option);
  }
  fmt::print(".SH CLASSIC TOOLS\nWith one of these as its command or its file's name, mapc takes that tool's flags:\n");
  for (const ClassicTool& tool : kClassicTools)
    fmt::print(".BR {} {}\n", tool.name, &tool == &kClassicTools.back() ? '.' : ',');
  fmt::print("{}", kEnding);
  return 0;
}

}  // namespace mapc
