// Completion scripts for bash, zsh and fish, made from the commands' own tables.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "cli/command_line.h"

namespace mapc {
namespace {

/// What to offer for an operand or an option's value. For a number that is nothing.
struct Offer {
  enum class Kind { Words, Extensions, Files, Folders };

  Kind kind = Kind::Words;
  std::vector<std::string_view> items = {};
};

Offer offerFor(const Option& option) {
  const std::string_view value = option.value;
  if (value == "DIR") return {Offer::Kind::Folders};
  if (value == "FILE" || value == "PATH") return {Offer::Kind::Files};
  return {Offer::Kind::Words, option.allChoices()};
}

Offer offerFor(const Syntax& syntax) {
  std::string_view rest = syntax.operands.substr(0, syntax.operands.find(' '));
  Offer offer{rest.find('.') == std::string_view::npos ? Offer::Kind::Words : Offer::Kind::Extensions};
  while (!rest.empty()) {
    const std::string_view sample = rest.substr(0, std::min(rest.find('|'), rest.size()));
    offer.items.push_back(sample.substr(sample.find('.') + 1));
    rest.remove_prefix(std::min(rest.size(), sample.size() + 1));
  }
  return offer;
}

/// Whether a path may follow the operands.
bool takesPlace(const Syntax& syntax) { return syntax.operands.ends_with(']'); }

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (c == '\\' || special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string bashCall(const Offer& offer) {
  if (offer.kind == Offer::Kind::Folders) return "_mapc_add -d";
  if (offer.kind == Offer::Kind::Files) return "_mapc_add -f";
  if (offer.kind == Offer::Kind::Extensions) return fmt::format("_mapc_files {}", fmt::join(offer.items, " "));
  return fmt::format("_mapc_add -W '{}'", fmt::join(offer.items, " "));
}

void printBash() {
  fmt::print("{}", R"(_mapc_add() {
  local match
  # Paths get quoted, and folders a slash. Bash 3 cannot ask for that.
  [[ $1 == -W ]] || compopt -o filenames 2>/dev/null || true
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "$@" -- "$word")
}

_mapc_files() {
  local extension
  for extension; do _mapc_add -f -X "!*.$extension"; done
  _mapc_add -d
}

_mapc() {
  local word=$2 before=$3
  # Bash makes three words of --option=value.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  COMPREPLY=()
  case "$COMP_CWORD,${COMP_WORDS[1]},$before,$word" in
)");
  std::vector<std::string_view> names;
  for (const Command& command : allCommands()) names.push_back(command.name);
  fmt::print("    1,*) _mapc_add -W '{} --help --version' ;;\n", fmt::join(names, " "));
  for (const Command& command : allCommands()) {
    const Syntax syntax = command.syntax();
    std::vector<std::string_view> options;
    for (const Option& option : syntax.options) {
      options.push_back(option.longName());
      if (option.value == nullptr) continue;
      std::string pattern = fmt::format("*,{},--{},*", command.name, option.longName());
      if (!option.shortName().empty()) pattern += fmt::format(" | *,{},-{},*", command.name, option.shortName());
      fmt::print("    {}) {} ;;\n", pattern, bashCall(offerFor(option)));
    }
    fmt::print("    *,{},*,{}*) _mapc_add -W '--{}' ;;\n", command.name, syntax.operandCount > 0 ? "-" : "",
               fmt::join(options, " --"));
    if (takesPlace(syntax)) fmt::print("    3,{},*) _mapc_add -f ;;\n", command.name);
    if (syntax.operandCount > 0) fmt::print("    *,{},*) {} ;;\n", command.name, bashCall(offerFor(syntax)));
  }
  fmt::print("    *) _mapc_add -f ;;\n  esac\n}}\n\ncomplete -F _mapc mapc\n");
}

std::string zshQuoted(const std::string& text) {
  return fmt::format("'{}'", boost::replace_all_copy(text, "'", "'\\''"));
}

std::string zshAction(const Offer& offer) {
  if (offer.kind == Offer::Kind::Folders) return "_files -/";
  if (offer.kind == Offer::Kind::Files) return "_files";
  if (offer.kind == Offer::Kind::Extensions)
    return fmt::format("_files -g \"*.({})(-.)\"", fmt::join(offer.items, "|"));
  return offer.items.empty() ? " " : fmt::format("({})", fmt::join(offer.items, " "));
}

void printZsh() {
  fmt::print("#compdef mapc\n\n_mapc() {{\n  local -a known=(\n");
  for (const Command& command : allCommands())
    fmt::print("    {}\n", zshQuoted(fmt::format("{}:{}", command.name, command.summary)));
  fmt::print("{}", R"(  )
  if ((CURRENT == 2)); then
    _describe command known
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
)");
  for (const Command& command : allCommands()) {
    const Syntax syntax = command.syntax();
    std::vector<std::string> specs;
    for (const Option& option : syntax.options) {
      std::string rest = fmt::format("[{}]", escaped(option.help, "[]"));
      if (option.value != nullptr) rest += fmt::format(":{}:{}", option.value, zshAction(offerFor(option)));
      specs.push_back(fmt::format("*--{}{}{}", option.longName(), option.value != nullptr ? "=" : "", rest));
      if (!option.shortName().empty()) specs.push_back(fmt::format("-{}{}", option.shortName(), rest));
    }
    specs.insert(specs.end(), syntax.operandCount, fmt::format(": :{}", zshAction(offerFor(syntax))));
    if (takesPlace(syntax)) specs.emplace_back(": :_files");
    fmt::print("    {}) _arguments", command.name);
    for (const std::string& spec : specs) fmt::print(" \\\n      {}", zshQuoted(spec));
    fmt::print(" ;;\n");
  }
  fmt::print("{}", R"(    *) _files ;;
  esac
}

# It is either loaded from $fpath at the first completion, or sourced.
if [[ $funcstack[1] == _mapc ]]; then _mapc "$@"; else compdef _mapc mapc; fi
)");
}

std::string fishArguments(const Offer& offer) {
  if (offer.kind == Offer::Kind::Folders) return "-f -a '(__fish_complete_directories)'";
  if (offer.kind == Offer::Kind::Files) return "-F";
  if (offer.kind == Offer::Kind::Extensions) {
    return fmt::format(
        "-f -a '(__fish_complete_path (commandline -ct) | string match -ei -r \"(?:/|[.](?:{}))(?:\\t|\\$)\")'",
        fmt::join(offer.items, "|"));
  }
  return fmt::format("-f -a '{}'", fmt::join(offer.items, " "));
}

void printFish() {
  fmt::print("function __mapc_in\n    contains -- $argv[1] (commandline -opc)[2]\nend\n");
  for (const Command& command : allCommands()) {
    const Syntax syntax = command.syntax();
    fmt::print("\ncomplete -c mapc -n __fish_use_subcommand -f -a {} -d '{}'\n", command.name,
               escaped(command.summary, "'"));
    const std::string start = fmt::format("complete -c mapc -n '__mapc_in {}'", command.name);
    if (takesPlace(syntax)) {
      fmt::print("complete -c mapc -n '__fish_prev_arg_in {}' {}\n", command.name, fishArguments(offerFor(syntax)));
    } else {
      fmt::print("{} {}\n", start, fishArguments(offerFor(syntax)));
    }
    for (const Option& option : syntax.options) {
      fmt::print("{} -l {}", start, option.longName());
      if (!option.shortName().empty()) fmt::print(" -s {}", option.shortName());
      if (option.value != nullptr) fmt::print(" -r {}", fishArguments(offerFor(option)));
      fmt::print(" -d '{}'\n", escaped(option.help, "'"));
    }
  }
}

}  // namespace

Syntax completionsSyntax() { return {"bash|zsh|fish", {}}; }

int runCompletions(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, completionsSyntax());
  if (!line) return 0;
  for (const auto& [shell, print] : {std::pair("bash", &printBash), {"zsh", &printZsh}, {"fish", &printFish}}) {
    if (line->file() != shell) continue;
    print();
    return 0;
  }
  throw UsageError("completions takes bash, zsh or fish");
}

}  // namespace mapc
