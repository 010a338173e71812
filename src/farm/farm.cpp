#include "farm/farm.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#ifdef MAPC_MPI
#include "farm/mpi/mpi_runner.h"
#endif

namespace mapc {
namespace {

/// To start MPI takes longer than to build a small map, so only a process with a rank does.
bool hasRank() {
  return std::ranges::any_of(std::array{"PMI_RANK", "PMIX_RANK"}, [](const char* name) {
    return std::getenv(name) != nullptr;  // NOLINT(concurrency-mt-unsafe)
  });
}

}  // namespace

int leadOrServe(const std::function<int()>& lead, [[maybe_unused]] const OrderTaker& carryOut) {
#ifdef MAPC_MPI
  if (hasRank()) return MpiRunner::leadOrServe(lead, carryOut);
#else
  if (hasRank())
    fmt::print(stderr, "mapc: warning: this mapc was built without MPI, so each rank does all the work by itself\n");
#endif
  return lead();
}

std::unique_ptr<Runner> makeRunner(int threads, Runner::Listener listener) {
#ifdef MAPC_MPI
  if (hasRank() && rankCount() > 1) return std::make_unique<MpiRunner>(threads, std::move(listener));
#endif
  return std::make_unique<Runner>(threads, std::move(listener));
}

std::optional<FarmTally> tallyOf([[maybe_unused]] const Runner& runner) {
#ifdef MAPC_MPI
  if (const auto* farm = dynamic_cast<const MpiRunner*>(&runner); farm != nullptr && farm->tally().rounds > 0)
    return farm->tally();
#endif
  return std::nullopt;
}

}  // namespace mapc
