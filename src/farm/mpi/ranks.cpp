#include "farm/mpi/ranks.h"

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <mutex>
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

struct TicketCounter::Window {
  MPI_Win handle{};
  std::mutex mutex;
};

TicketCounter::TicketCounter() : window_(std::make_unique<Window>()) {
  int64_t* next = nullptr;
  MPI_Win_allocate(sizeof(*next), sizeof(*next), MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&next),
                   &window_->handle);
  *next = 0;
  MPI_Win_lock_all(0, window_->handle);
  MPI_Win_sync(window_->handle);
  MPI_Barrier(MPI_COMM_WORLD);
}

TicketCounter::~TicketCounter() {
  gatherNumbers(std::array<int64_t, 1>{});  // a barrier that does not spin
  MPI_Win_unlock_all(window_->handle);
  MPI_Win_free(&window_->handle);
}

int64_t TicketCounter::draw() {
  const std::lock_guard lock(window_->mutex);
  const int64_t one = 1;
  int64_t ticket = 0;
  MPI_Fetch_and_op(&one, &ticket, MPI_INT64_T, 0, 0, MPI_SUM, window_->handle);
  MPI_Win_flush(0, window_->handle);
  return ticket;
}

void TicketCounter::answerDraws() {
  const std::lock_guard lock(window_->mutex);
  int isAny = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &isAny, MPI_STATUS_IGNORE);
}

}  // namespace mapc
