#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace mapc {

class Checkpoint;

/// Runs batches of numbered items on the build's threads and reports how far they are.
/// An item reads shared data and writes only its own result, so the order of items never shows in the output.
class Runner {
 public:
  /// Told the share of a step that is done, from any thread but never from two at once.
  using Listener = std::function<void(std::string_view step, double share)>;

  /// `threads` 0 means one per core.
  explicit Runner(int threads = 0, Listener listener = {});
  virtual ~Runner();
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

  /// Items whose results can be carried as bytes, from another machine or from a build that was stopped.
  struct Batch {
    std::string_view step;
    int count;
    /// Works an item out. Unless `packed` is null, it also puts the result there.
    std::function<void(int item, std::string* packed)> run;
    std::function<void(int item, std::string_view packed)> unpack;
    Share share;
  };

  /// Each item is either run or unpacked. Batches are told apart by their order, so they go one at a time.
  virtual void runBatch(const Batch& batch);

  /// Work that gives the same batches wherever and whenever it is run.
  struct LongStage {
    std::function<void()> work;
    std::function<std::string()> order;  ///< All that another process needs to do the same work.
    Checkpoint* checkpoint = nullptr;
  };

  /// Outside such a stage, every item of a batch is run here and now.
  virtual void runStage(const LongStage& stage);

 protected:
  [[nodiscard]] int threads() const;
  /// Null outside a stage.
  [[nodiscard]] const LongStage* stage() const { return stage_; }
  void report(std::string_view step, Share share, double done);

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
  Listener listener_;
  std::mutex listenerMutex_;
  const LongStage* stage_ = nullptr;
};

}  // namespace mapc
