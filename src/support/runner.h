#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

namespace mapc {

/// Runs batches of numbered items on the build's threads and reports how far they are.
/// An item reads shared data and writes only its own result, so the order of items never shows in the output.
class Runner {
 public:
  /// Told the share of a step that is done, from any thread but never from two at once.
  using Listener = std::function<void(std::string_view step, double share)>;

  /// `threads` 0 means one per core.
  explicit Runner(int threads = 0, Listener listener = {});
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// The part of a step that a batch stands for, where the step takes several.
  struct Share {
    double from;
    double to;
  };

  /// A step with no name is too short to report.
  void forEach(std::string_view step, int count, const std::function<void(int)>& item, Share share = {0, 1});

  /// Runs work that spawns tasks of its own on the same threads.
  void execute(const std::function<void()>& work);

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
  Listener listener_;
  std::mutex listenerMutex_;
};

}  // namespace mapc
