#include "farm/mpi/ranks.h"

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <thread>

namespace mapc {
namespace {

/// MPI_Wait spins, which through all of the first rank's geometry would take a core of every machine.
void restUntil(MPI_Request& request) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  for (int isDone = 0; MPI_Test(&request, &isDone, MPI_STATUS_IGNORE), isDone == 0;) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    waited < 100us ? std::this_thread::yield()
                   : std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 64, 5ms));
  }
}

}  // namespace

void startMpi() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) abandonJob("this MPI cannot be used with threads");
}

void endMpi() { MPI_Finalize(); }

void abandonJob(std::string_view why) {
  std::ignore = std::fflush(stdout);
  fmt::print(stderr, "mapc: error: rank {}: {}\n", ownRank(), why);
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::_Exit(1);
}

int ownRank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rankCount() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

void broadcast(std::string& bytes) {
  auto size = static_cast<int64_t>(bytes.size());
  MPI_Request request{};
  MPI_Ibcast(&size, 1, MPI_INT64_T, 0, MPI_COMM_WORLD, &request);
  restUntil(request);
  bytes.resize(size);
  constexpr int64_t kMostAtOnce = 1 << 30;
  for (int64_t first = 0; first < size; first += kMostAtOnce)
    MPI_Bcast(&bytes[first], static_cast<int>(std::min(kMostAtOnce, size - first)), MPI_BYTE, 0, MPI_COMM_WORLD);
}

std::vector<int64_t> gatherNumbers(std::span<const int64_t> own) {
  std::vector<int64_t> all(own.size() * rankCount());
  const auto count = static_cast<int>(own.size());
  MPI_Request request{};
  MPI_Iallgather(own.data(), count, MPI_INT64_T, all.data(), count, MPI_INT64_T, MPI_COMM_WORLD, &request);
  restUntil(request);
  return all;
}

std::string gatherBytes(std::string_view own, std::span<const int64_t> sizes) {
  std::vector<int> counts;
  std::vector<int> starts;
  int64_t total = 0;
  for (const int64_t size : sizes) {
    counts.push_back(static_cast<int>(size));
    starts.push_back(static_cast<int>(total));
    total += size;
  }
  if (total > INT_MAX) abandonJob("the results of one round are too large for MPI");
  std::string all(total, '\0');
  MPI_Allgatherv(own.data(), static_cast<int>(own.size()), MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  return all;
}

}  // namespace mapc
