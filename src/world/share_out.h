#pragma once

#include "support/runner.h"
#include "world/archive.h"

namespace mapc {

/// A batch of heavy items. `compute(item)` returns plain data and changes nothing else that lasts, as it may be called
/// on another machine, or have been called by an earlier build. `store(item, result)` is called here, for every item.
template <class Compute, class Store, class... Pointees>
void shareOut(Runner& runner, std::string_view step, int count, const Compute& compute, const Store& store,
              Runner::Share share = {0, 1}, const archive::Pools<Pointees...>& pools = {}) {
  using Result = decltype(compute(0));
  const auto run = [&](int item, std::string* packed) {
    Result result = compute(item);
    if (packed != nullptr) *packed = ArchiveWriter<Pointees...>(pools)(result).take();
    store(item, std::move(result));
  };
  const auto unpack = [&](int item, std::string_view packed) {
    ByteReader in(packed);
    Result result{};
    unarchive(in, result, pools);
    store(item, std::move(result));
  };
  runner.runBatch({step, count, run, unpack, share});
}

/// Stores each result in the list, under its item's number.
template <class Result>
auto into(std::vector<Result>& results) {
  return [&results](int item, Result result) { results[item] = std::move(result); };
}

}  // namespace mapc
