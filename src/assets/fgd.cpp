#include "assets/fgd.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "assets/search_paths.h"
#include "assets/untidy_text.h"
#include "support/files.h"
#include "support/input_limits.h"
#include "support/text.h"

// Every editor has added helpers, tags and directives of its own. So this looks for the few shapes that all share,
//   @...Class base(A, B) = name [ key(type) ... ]
// and passes over the rest.
namespace mapc {
namespace {

namespace fs = std::filesystem;

/// Splits an FGD into words, marks and quoted texts, which keep their opening quote.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) { next(); }

  /// Empty at the end.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool endsDirective() const { return token_.empty() || token_ == "@"; }
  [[nodiscard]] int lineOf(std::string_view token) const {
    int line = 1;
    for (std::string_view rest = text_; rest.data() != token.data(); rest.remove_prefix(1))
      line += startsWithLineEnd(rest) ? 1 : 0;
    return line;
  }

  std::string_view next() {
    const std::string_view taken = token_;
    skipSpace();
    size_t end = std::min(at_ + 1, text_.size());
    const bool isQuoted = at_ < text_.size() && text_[at_] == '"';
    if (isQuoted) {
      end = closingQuote(end);
    } else if (at_ < text_.size() && isInWord(text_[at_])) {
      while (end < text_.size() && isInWord(text_[end])) ++end;
    }
    token_ = text_.substr(at_, end - at_);
    at_ = std::min(end + (isQuoted ? 1 : 0), text_.size());
    return taken;
  }

  bool take(std::string_view mark) { return token_ == mark && !next().empty(); }

  /// The words up to the mark that closes the one just taken.
  std::vector<std::string_view> listUpTo(std::string_view open, std::string_view close) {
    std::vector<std::string_view> words;
    for (int depth = 1; !endsDirective();) {
      const std::string_view token = next();
      depth += (token == open ? 1 : 0) - (token == close ? 1 : 0);
      if (depth == 0) break;
      if (isInWord(token.front())) words.push_back(token);
    }
    return words;
  }

 private:
  static bool isInWord(char c) {
    return static_cast<unsigned char>(c) > ' ' && c != '"' && c != '@' && c != '=' && c != ':' && c != ',' &&
           c != '+' && c != '/' && c != '(' && c != ')' && c != '[' && c != ']';
  }

  void skipSpace() {
    while (at_ < text_.size()) {
      if (text_.substr(at_).starts_with("//")) {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (static_cast<unsigned char>(text_[at_]) <= ' ') {
        ++at_;
      } else {
        return;
      }
    }
  }

  /// Some editors read \" as a quote within a text, and others as the end of a path. The rest of the line tells which.
  [[nodiscard]] size_t closingQuote(size_t from) const {
    for (size_t quote = text_.find('"', from); quote != std::string_view::npos; quote = text_.find('"', quote + 1)) {
      if (text_[quote - 1] != '\\') return quote;
      bool closesLater = false;
      for (size_t i = quote + 1; i < text_.size() && !startsWithLineEnd(text_.substr(i)); ++i)
        closesLater = closesLater != (text_[i] == '"' && text_[i - 1] != '\\');
      if (!closesLater) return quote;
    }
    return text_.size();
  }

  std::string_view text_;
  std::string_view token_;
  size_t at_ = 0;
};

}  // namespace

class Fgd::Reader {
 public:
  Reader(Fgd& fgd, const std::vector<fs::path>& folders, Diagnostics& diagnostics)
      : fgd_(fgd),
        diagnostics_(diagnostics),
        folders_(folders.rbegin(), folders.rend()),
        givenFolders_(folders.size()) {}

  void readFrom(const fs::path& file) {
    if (!seen_.insert(fs::weakly_canonical(file)).second) return;
    requireAtMost(folders_.size() - givenFolders_, kDeepestNesting, "includes within each other", {file.string()});
    const std::string text = readFile(file);
    folders_.push_back(fs::absolute(file).parent_path());
    Tokens in(plainText(text, file.string()));
    while (!in.peek().empty()) {
      if (in.next() != "@") continue;
      const std::string_view word = in.next();
      const std::string directive = lowerCase(word);
      if (directive == "include" && in.peek().starts_with('"')) {
        include(in.next().substr(1), {file.string(), in.lineOf(word)});
      } else if (directive.ends_with("class") && !readClass(in, directive)) {
        diagnostics_.warn("bad-asset", "this class has no name or is not closed", {file.string(), in.lineOf(word)});
      }
    }
    folders_.pop_back();
  }

 private:
  void include(std::string_view name, const SourceRef& source) {
    for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder) {
      const std::optional<fs::path> file = finder_.findFile(*folder, name);
      if (!file) continue;
      try {
        readFrom(*file);
      } catch (const MapError& error) {
        diagnostics_.warn("bad-asset", error.what(), error.diagnostic().source);
      }
      return;
    }
    diagnostics_.warn("no-fgd", fmt::format("'{}' was not found, so built-in rules stand in for its classes", name),
                      source);
  }

  void inherit(Class& heir, std::string_view base) const {
    if (const auto found = fgd_.numbers_.find(lowerCase(base)); found != fgd_.numbers_.end())
      heir.bases.push_back(found->second);
  }

  bool readClass(Tokens& in, std::string_view directive) {
    Class read;
    for (std::string_view helper; !in.take("=");) {
      if (in.endsDirective()) return false;
      if (in.take("(")) {
        for (const std::string_view argument : in.listUpTo("(", ")")) {
          if (equalIgnoringCase(helper, "base")) inherit(read, argument);
        }
      } else {
        helper = in.next();
      }
    }
    if (in.endsDirective()) return false;
    const std::string_view name = in.next();
    if (directive == "extendclass" || directive == "overrideclass") inherit(read, name);
    while (!in.endsDirective() && in.peek() != "[") in.next();
    const bool isWhole = !in.take("[") || readKeys(in, read.keys);
    fgd_.numbers_[lowerCase(name)] = fgd_.classes_.size();
    fgd_.classes_.push_back(std::move(read));
    return isWhole;
  }

  bool readKeys(Tokens& in, Keys& keys) {
    std::string_view before;
    std::string_view name;
    while (!in.take("]")) {
      if (in.endsDirective()) return false;
      if (in.take("[")) {
        in.listUpTo("[", "]");  // choices or tags
      } else if (in.take("(")) {
        const std::vector<std::string_view> type = in.listUpTo("(", ")");
        const std::string kind = lowerCase(type.empty() ? "" : type.front());
        if (equalIgnoringCase(before, "input")) {
          if (kind.starts_with("target_")) fgd_.inputsOfNames_.insert(lowerCase(name));
        } else if (!equalIgnoringCase(before, "output")) {
          keys[lowerCase(name)] = kind;
        }
        before = name = {};
      } else {
        before = name;
        name = in.next();
      }
    }
    return true;
  }

  Fgd& fgd_;
  Diagnostics& diagnostics_;
  CaselessFinder finder_;
  std::vector<fs::path> folders_;  ///< Searched from the last, which is that of the file being read.
  size_t givenFolders_;
  std::set<fs::path> seen_;
};

Fgd::Fgd(const fs::path& file, const std::vector<fs::path>& folders, Diagnostics& diagnostics) {
  Reader(*this, folders, diagnostics).readFrom(file);
}

bool Fgd::takesName(std::string_view input) const { return inputsOfNames_.contains(lowerCase(input)); }

std::optional<Fgd::Keys> Fgd::keysOf(std::string_view className) const {
  const auto found = numbers_.find(lowerCase(className));
  if (found == numbers_.end()) return std::nullopt;
  Keys keys;
  std::set<size_t> visited;
  // A class's own keys win, and then those of its last base.
  for (std::vector<size_t> pending{found->second}; !pending.empty();) {
    const size_t number = pending.back();
    pending.pop_back();
    if (!visited.insert(number).second) continue;
    const Class& each = classes_[number];
    keys.insert(each.keys.begin(), each.keys.end());
    pending.insert(pending.end(), each.bases.begin(), each.bases.end());
  }
  return keys;
}

}  // namespace mapc
