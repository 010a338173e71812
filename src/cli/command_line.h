#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"

namespace mapc {

struct Target;

struct Option {
  const char* names;  ///< "long" or "s,long".
  const char* value;  ///< What the value is called in the help; null for a flag.
  const char* help;
  std::span<const std::string_view> choices = {};  ///< All that the value may be, where that is a short list.

  [[nodiscard]] std::string_view longName() const;
  /// Empty where it has none.
  [[nodiscard]] std::string_view shortName() const;
  /// The choices; for --target, the targets' names.
  [[nodiscard]] std::vector<std::string_view> allChoices() const;
};

/// What may follow a command's name. The parser, the help, the man page and the completions all read this.
struct Syntax {
  /// `operandNames` is as the help shows them. The first is sample file names or plain words, with | between them.
  Syntax(std::string_view operandNames, std::span<const Option> ownOptions, size_t count = 1);

  std::string_view operands;
  std::vector<Option> options;  ///< With --help.
  size_t operandCount;
};

/// A command's files and its options. Every method throws UsageError where a value is wrong.
class CommandLine {
 public:
  /// Prints the help and returns nothing where that was asked for.
  static std::optional<CommandLine> parse(Arguments arguments, const Syntax& syntax);

  [[nodiscard]] const std::filesystem::path& file() const { return files_.front(); }
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  [[nodiscard]] bool has(const std::string& option) const { return values_.contains(option); }
  [[nodiscard]] std::optional<std::string> text(const std::string& option) const;
  /// Of an option that may be repeated. For any other, the last counts.
  [[nodiscard]] std::vector<std::string> texts(const std::string& option) const;
  [[nodiscard]] std::optional<double> number(const std::string& option, double least, double greatest) const;
  [[nodiscard]] std::optional<int> integer(const std::string& option, int least, int greatest) const;
  /// The position of the value among the option's choices.
  [[nodiscard]] std::optional<size_t> choice(const std::string& option) const;
  /// A file to write, with this extension. Where a folder is given, it is `usual` in that folder.
  [[nodiscard]] std::optional<std::filesystem::path> output(const std::string& option, std::string_view extension,
                                                            const std::filesystem::path& usual) const;
  /// The one that --target names, or null.
  [[nodiscard]] const Target* target() const;
  /// The value of --threads, or 0.
  [[nodiscard]] int threads() const;

 private:
  std::vector<Option> options_;
  std::vector<std::filesystem::path> files_;
  std::map<std::string, std::vector<std::string>> values_;
};

inline constexpr Option kThreadsOption{"threads", "N", "use this many threads (default: one per core)"};

}  // namespace mapc
