#include "farm/farm.h"

#include <fmt/format.h>

#include <cstdlib>

#include "support/platform.h"

#ifdef MAPC_MPI
#include "farm/mpi/mpi_runner.h"
#endif

namespace mapc {
namespace {

/// As a launcher has told it. To start MPI takes longer than to build a small map, so only a process with one does.
std::optional<std::string_view> givenRank() {
  for (const char* name : {"PMI_RANK", "PMIX_RANK"}) {
    if (const char* rank = std::getenv(name)) return rank;  // NOLINT(concurrency-mt-unsafe)
  }
  return std::nullopt;
}

}  // namespace

int leadOrServe(const std::function<int()>& lead, [[maybe_unused]] const OrderTaker& carryOut) {
  const std::optional<std::string_view> rank = givenRank();
#ifdef MAPC_MPI
  if (rank) {
    startMpi();
    if (*rank != std::to_string(ownRank())) abandonJob("this mpirun is not that of the MPI which mapc was built with");
    const int status = MpiRunner::leadOrServe(lead, carryOut);
    endMpi();
    return status;
  }
#else
  if (rank)
    fmt::print(stderr, "mapc: warning: this mapc was built without MPI, so each rank does all the work by itself\n");
#endif
  return lead();
}

std::unique_ptr<Runner> makeRunner(Workload workload, Runner::Listener listener) {
  if (workload.yields) lowerPriority();
#ifdef MAPC_MPI
  if (givenRank() && rankCount() > 1) return std::make_unique<MpiRunner>(workload, std::move(listener));
#endif
  return std::make_unique<Runner>(workload.threads, std::move(listener));
}

std::optional<FarmTally> tallyOf([[maybe_unused]] const Runner& runner) {
#ifdef MAPC_MPI
  if (const auto* farm = dynamic_cast<const MpiRunner*>(&runner); farm != nullptr && farm->tally().rounds > 0)
    return farm->tally();
#endif
  return std::nullopt;
}

}  // namespace mapc
