#include "support/runner.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "support/checkpoint.h"
#include "support/parallel.h"
#include "support/parcel.h"

namespace mapc {

struct Runner::Pool {
  explicit Pool(int threads)
      : limit(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads)), arena(threads) {}

  tbb::global_control limit;
  /// Twice oneTBB's own, and what the main thread has: any thread may get the deepest branch of a tree.
  tbb::global_control stack{tbb::global_control::thread_stack_size, size_t{8} << 20};
  tbb::task_arena arena;
};

Runner::Runner(int threads, Listener listener)
    : pool_(std::make_unique<Pool>(threads > 0 ? threads : tbb::info::default_concurrency())),
      listener_(std::move(listener)) {}

Runner::~Runner() = default;

void Runner::forEach(std::string_view step, int count, const std::function<void(int)>& item, Share share) {
  constexpr int kReportsPerBatch = 200;
  const int stride = std::max(1, count / kReportsPerBatch);
  std::atomic<int> done = 0;
  execute([&] {
    forEachInParallel(count, [&](int index) {
      item(index);
      if (listener_ && !step.empty() && ++done % stride == 0) report(step, share, 1.0 * done / count);
    });
  });
}

void Runner::execute(const std::function<void()>& work) { pool_->arena.execute(work); }

void Runner::runBatch(const Batch& batch) {
  Checkpoint* checkpoint = stage_ != nullptr ? stage_->checkpoint : nullptr;
  const std::string recalled = checkpoint != nullptr ? checkpoint->beginBatch() : std::string();
  std::vector<std::optional<std::string_view>> known(recalled.empty() ? 0 : batch.count);
  for (const auto& [item, packed] : itemsIn(recalled)) known.at(item) = packed;
  const auto runOrUnpack = [&](int item) {
    if (const auto packed = known.empty() ? std::nullopt : known[item]) return batch.unpack(item, *packed);
    if (checkpoint == nullptr || !checkpoint->isWanted()) return batch.run(item, nullptr);
    std::string parcel;
    runIntoParcel(batch, item, parcel);
    checkpoint->add(parcel);
  };
  forEach(batch.step, batch.count, runOrUnpack, batch.share);
}

void Runner::runStage(const LongStage& stage) {
  const auto leave = [](Runner* runner) { runner->stage_ = nullptr; };
  const std::unique_ptr<Runner, decltype(leave)> inStage(this);
  stage_ = &stage;
  execute(stage.work);
}

int Runner::threads() const { return pool_->arena.max_concurrency(); }

void Runner::report(std::string_view step, Share share, double done) {
  if (!listener_ || step.empty()) return;
  if (const std::unique_lock lock(listenerMutex_, std::try_to_lock); lock)
    listener_(step, share.from + (share.to - share.from) * done);
}

}  // namespace mapc
