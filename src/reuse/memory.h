#pragma once

#include <functional>
#include <list>
#include <map>

#include "assets/search_paths.h"
#include "support/diagnostics.h"
#include "support/digest.h"

namespace mapc {

/// Two programs whose signatures are alike give the same results, to the last bit.
std::string programSignature();

/// All that a stage is given, but for the game's files.
struct StageKey {
  Digest digest{};
  std::vector<SourceRef> sources;  ///< Where those things are written now, always in the same order.
};

/// What each stage last gave for one map, in a file beside it. A file that is missing, damaged or another mapc's is
/// an empty memory.
class Memory {
 public:
  /// One that neither recalls nor keeps anything.
  Memory() = default;
  Memory(std::filesystem::path file, bool recalls);

  [[nodiscard]] bool isOn() const { return !file_.empty(); }

  /// The stage's result, if its key and the game's files that it read are as they were. It has `take` take that, and
  /// unless that refuses, says the stage's messages again and returns the result's digest.
  std::optional<Digest> recall(const std::string& stage, const StageKey& key, SearchPaths& content,
                               Diagnostics& diagnostics, const std::function<bool(std::string_view)>& take);

  /// Runs a stage, and keeps the result that it returns unless that is empty.
  Digest record(const std::string& stage, const StageKey& key, SearchPaths& content, Diagnostics& diagnostics,
                const std::function<std::string()>& run);

  /// Has the next save remove the checkpoint of a stage that has ended.
  void supersede(std::filesystem::path checkpoint) { superseded_.push_back(std::move(checkpoint)); }

  /// Returns whether there was news. Failing to write is only a warning.
  bool save(Diagnostics& diagnostics);

 private:
  struct Entry {
    Digest key;
    Digest ofNotes;
    Digest ofResult;
    std::string_view notes;  ///< What it read and said.
    std::string_view result;
  };

  void load();

  std::filesystem::path file_;
  std::map<std::string, Entry> entries_;
  std::list<std::string> buffers_;  ///< That the entries point into.
  std::vector<std::filesystem::path> superseded_;
  bool hasNews_ = false;
};

}  // namespace mapc
