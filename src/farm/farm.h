#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "support/runner.h"

// One build on many machines, where mapc has been built with MPI and started by mpirun.
namespace mapc {

using OrderTaker = std::function<void(std::string_view order, Runner& runner)>;

/// The first process runs `lead`, and returns its exit status. Any others join in the long stages of its builds.
int leadOrServe(const std::function<int()>& lead, const OrderTaker& carryOut);

/// How each process uses its machine.
struct Workload {
  int threads;  ///< 0 means one per core.
  bool yields;  ///< It runs at low priority.
};

/// For a build within `lead`.
std::unique_ptr<Runner> makeRunner(Workload workload, Runner::Listener listener);

/// What a farm has done, as its first rank saw it.
struct FarmTally {
  int ranks = 0;
  int64_t threads = 0;
  int64_t rounds = 0;
  int64_t items = 0;
  int64_t ownItems = 0;
  int64_t bytes = 0;   ///< Of orders and results. Every rank gets them all.
  double seconds = 0;  ///< While items were being worked out.
};

/// Nothing where the runner has shared no work.
std::optional<FarmTally> tallyOf(const Runner& runner);

}  // namespace mapc
