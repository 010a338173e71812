#pragma once

#include <tbb/parallel_for.h>

#include <atomic>
#include <cstdint>
#include <exception>
#include <iterator>
#include <mutex>
#include <vector>

// Loops that are too short to report their progress. Their results do not depend on the threads.
namespace mapc {

/// Calls `item` for each number below `count`. Where some throw, so does this, with the error of the lowest number.
/// Any loop that has another inside must be this one. An exception that reaches oneTBB cancels the inner loops of the
/// other items, and those then return as if they were done.
template <class Item>
void forEachInParallel(int count, const Item& item) {
  std::atomic<int> firstFailed = count;
  std::exception_ptr failure;
  std::mutex mutex;
  const auto attempt = [&](int index) {
    try {
      if (index < firstFailed) item(index);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (index > firstFailed) return;
      firstFailed = index;
      failure = std::current_exception();
    }
  };
  // oneTBB can itself run out of memory in an outer loop.
  tbb::task_group_context uncancelled(tbb::task_group_context::isolated);
  tbb::parallel_for(0, count, attempt, uncancelled);
  if (failure) std::rethrow_exception(failure);
}

/// What `make` returns for each number below `count`.
template <class Make>
auto mapInParallel(size_t count, const Make& make) {
  using Result = decltype(make(0));
  static_assert(!std::is_same_v<Result, bool>, "threads cannot share a vector of bits");
  std::vector<Result> results(count);
  forEachInParallel(static_cast<int>(count), [&](int index) { results[index] = make(index); });
  return results;
}

/// All that `add` puts into a list for each number below `count`, in the order of the numbers.
template <class Item, class Add>
std::vector<Item> gatherInParallel(size_t count, const Add& add) {
  constexpr size_t kRun = 64;
  std::vector<std::vector<Item>> runs = mapInParallel((count + kRun - 1) / kRun, [&](size_t run) {
    std::vector<Item> items;
    items.reserve(kRun);
    for (size_t index = run * kRun; index < std::min(count, (run + 1) * kRun); ++index)
      add(static_cast<int>(index), items);
    return items;
  });
  if (runs.size() == 1) return std::move(runs.front());
  size_t total = 0;
  for (const std::vector<Item>& run : runs) total += run.size();
  std::vector<Item> all;
  all.reserve(total);
  for (std::vector<Item>& run : runs) {
    for (Item& item : run) all.push_back(std::move(item));
    run = std::vector<Item>();
  }
  return all;
}

template <class Item, class Goes>
void eraseInParallel(std::vector<Item>& items, const Goes& goes) {
  const std::vector<uint8_t> marks =
      mapInParallel(items.size(), [&](int index) -> uint8_t { return goes(items[index]); });
  std::erase_if(items, [&](const Item& item) { return marks[&item - items.data()] != 0; });
}

}  // namespace mapc
