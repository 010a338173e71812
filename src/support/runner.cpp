#include "support/runner.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace mapc {

struct Runner::Pool {
  explicit Pool(int threads)
      : limit(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads)), arena(threads) {}

  tbb::global_control limit;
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
    tbb::parallel_for(0, count, [&](int index) {
      item(index);
      if (!listener_ || step.empty() || ++done % stride != 0) return;
      if (const std::unique_lock lock(listenerMutex_, std::try_to_lock); lock) {
        listener_(step, share.from + (share.to - share.from) * done / count);
      }
    });
  });
}

void Runner::execute(const std::function<void()>& work) { pool_->arena.execute(work); }

}  // namespace mapc
