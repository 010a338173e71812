#include "cli/command_line.h"

// With regular expressions the library is slow to start and to compile.
#define CXXOPTS_NO_REGEX
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cxxopts.hpp>

#include "support/diagnostics.h"
#include "support/files.h"
#include "support/text.h"
#include "world/target.h"

namespace mapc {

namespace fs = std::filesystem;

std::string_view Option::longName() const { return names + (shortName().empty() ? 0 : 2); }

std::string_view Option::shortName() const { return {names, names[1] == ',' ? 1U : 0U}; }

std::vector<std::string_view> Option::allChoices() const {
  std::vector<std::string_view> all(choices.begin(), choices.end());
  if (longName() == "target") std::ranges::transform(allTargets(), std::back_inserter(all), &Target::name);
  return all;
}

Syntax::Syntax(std::string_view operandNames, std::span<const Option> ownOptions, size_t count)
    : operands(operandNames), options(ownOptions.begin(), ownOptions.end()), operandCount(count) {
  options.push_back({"h,help", nullptr, "show the command's options"});
}

std::optional<CommandLine> CommandLine::parse(Arguments arguments, const Syntax& syntax) {
  const std::vector<Option>& options = syntax.options;
  cxxopts::Options parser(fmt::format("mapc {}", arguments.front()));
  parser.set_width(110).custom_help(syntax.operandCount > 0 ? fmt::format("{} [options]", syntax.operands)
                                                            : "[options]");
  for (const Option& option : options) {
    if (option.value == nullptr) {
      parser.add_options()(option.names, option.help);
    } else {
      parser.add_options()(option.names, option.help, cxxopts::value<std::string>(), option.value);
    }
  }

  CommandLine line;
  line.options_ = options;
  try {
    const cxxopts::ParseResult result = parser.parse(static_cast<int>(arguments.size()), arguments.data());
    for (const cxxopts::KeyValue& given : result.arguments()) {
      const auto isThisFlag = [&](const Option& option) {
        return option.value == nullptr && given.key() == option.longName();
      };
      if (std::ranges::none_of(options, isThisFlag) || given.as<bool>())
        line.values_[given.key()].push_back(given.value());
    }
    if (line.has("help")) {
      fmt::print("{}", parser.help());
      return std::nullopt;
    }
    if (syntax.operandCount == 0) {
      if (result.unmatched().empty()) return line;
      throw UsageError(fmt::format("{} takes only options, not '{}'", arguments.front(), result.unmatched().front()));
    }
    if (result.unmatched().size() != syntax.operandCount) {
      throw UsageError(
          fmt::format("{} takes {}{}", arguments.front(), syntax.operandCount == 1 ? "one " : "", syntax.operands));
    }
    line.files_.assign(result.unmatched().begin(), result.unmatched().end());
  } catch (const cxxopts::exceptions::exception& error) {
    throw UsageError(error.what());
  }
  return line;
}

std::optional<std::string> CommandLine::text(const std::string& option) const {
  return has(option) ? std::optional(values_.at(option).back()) : std::nullopt;
}

std::vector<std::string> CommandLine::texts(const std::string& option) const {
  return has(option) ? values_.at(option) : std::vector<std::string>();
}

std::optional<double> CommandLine::number(const std::string& option, double least, double greatest) const {
  if (!has(option)) return std::nullopt;
  const std::optional<double> value = parseNumber(values_.at(option).back());
  if (!value || *value < least || *value > greatest)
    throw UsageError(fmt::format("--{} takes a number from {} to {}", option, least, greatest));
  return value;
}

std::optional<int> CommandLine::integer(const std::string& option, int least, int greatest) const {
  const std::optional<double> value = number(option, least, greatest);
  if (!value) return std::nullopt;
  if (*value != static_cast<int>(*value)) throw UsageError(fmt::format("--{} takes a whole number", option));
  return static_cast<int>(*value);
}

std::optional<size_t> CommandLine::choice(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  const std::vector<std::string_view> choices = std::ranges::find(options_, option, &Option::longName)->allChoices();
  const auto found = std::ranges::find(choices, lowerCase(values_.at(option).back()));
  if (found == choices.end()) throw UsageError(fmt::format("--{} takes one of: {}", option, fmt::join(choices, ", ")));
  return found - choices.begin();
}

std::optional<fs::path> CommandLine::output(const std::string& option, std::string_view extension,
                                            const fs::path& usual) const {
  if (!has(option)) return std::nullopt;
  fs::path path = values_.at(option).back();
  if (fs::is_directory(path)) return path / usual.filename();
  // This keeps a slip, such as the classic -onlyents, from writing over some other file.
  if (!hasExtension(path, {extension})) {
    throw UsageError(fmt::format("--{} takes a folder or a {} file, not '{}'", option, extension, path.string()));
  }
  // Better known now than when the work is done.
  const fs::path folder = fs::absolute(path).parent_path();
  if (!fs::is_directory(folder))
    throw MapError("cannot-write", "there is no such folder to write to", {folder.string()});
  return path;
}

const Target* CommandLine::target() const {
  const std::optional<size_t> chosen = choice("target");
  return chosen ? &allTargets()[*chosen] : nullptr;
}

int CommandLine::threads() const { return integer("threads", 1, 1024).value_or(0); }

}  // namespace mapc
