#pragma once

#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "support/digest.h"

namespace mapc {

/// A file that a long stage adds its finished items to, so that the next build need not work them out again. Whatever
/// in it is cut off, damaged or from other work is passed over.
class Checkpoint {
 public:
  using Clock = std::chrono::steady_clock;

  /// `key` tells this work from all other, and is asked only if the file is read or written. Nothing is saved until
  /// the stage has run for `delay`, so a short one pays nothing.
  Checkpoint(std::filesystem::path file, std::function<Digest()> key, Clock::duration delay, bool resumes);

  /// Goes on to the stage's next batch, and returns a parcel with each of its saved items once.
  std::string beginBatch();

  /// These two may be called from any thread.
  [[nodiscard]] bool isWanted() const { return Clock::now() >= wantedFrom_; }
  void add(std::string_view parcel);

  [[nodiscard]] bool hasResumed() const { return soundBytes_ > 0; }
  /// Else the file, if there is one, is that of other work.
  [[nodiscard]] bool ownsFile() const { return hasResumed() || out_.is_open(); }
  /// Why it gave up saving, if it did.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

 private:
  /// Stands before each parcel.
  struct Head {
    uint64_t seal;
    int64_t batch;
    uint64_t size;
  };

  [[nodiscard]] uint64_t sealOf(int64_t batch, std::string_view parcel);
  void load();
  void open();

  std::filesystem::path file_;
  std::function<Digest()> makeKey_;
  std::optional<Digest> key_;
  Clock::time_point wantedFrom_;
  int64_t batch_ = -1;
  std::map<int64_t, std::string> saved_;  ///< By batch.
  uint64_t soundBytes_ = 0;               ///< Of the file as it was found.

  std::mutex mutex_;
  std::ofstream out_;
  Clock::time_point flushed_;
  std::optional<std::string> failure_;
};

}  // namespace mapc
