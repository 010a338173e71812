// Every rank runs the whole of a long stage, from the inputs that the first rank sends. What is cheap, each works out
// for itself. In a batch, the threads of all ranks draw tickets for runs of items, so a fast machine does more than a
// slow one. Then all ranks swap their results, and go on from the same state. No result depends on who worked it out.

#include "farm/mpi/mpi_runner.h"

#include <hwy/targets.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include "reuse/memory.h"
#include "support/checkpoint.h"
#include "support/parcel.h"
#include "world/archive.h"

namespace mapc {
namespace {

using Clock = std::chrono::steady_clock;

/// Results are swapped at least this often, which is what a lost rank can cost.
constexpr std::chrono::seconds kLongestRound{10};
/// For all ranks together.
constexpr int64_t kMostBytesInRound = 1 << 27;
/// At the end of a round, a thread waits for about one run.
constexpr int64_t kRunsPerThread = 128;
constexpr int64_t kLongestRun = 64;
constexpr std::chrono::microseconds kBetweenAnswers{250};

/// AMD's and Intel's approximate reciprocals, which rays are traced with, differ.
std::string kindOfRank() {
#if HWY_ARCH_X86
  return programSignature() + (__builtin_cpu_is("amd") ? "AMD" : "Intel");
#else
  return programSignature();
#endif
}

}  // namespace

/// What the first rank tells the others before a stage.
struct MpiRunner::Terms {
  std::string kind;
  int64_t instructionSets;
  int threads;
  bool resumes;
};

int MpiRunner::leadOrServe(const std::function<int()>& lead, const OrderTaker& carryOut) {
  startMpi();
  int status = 0;
  if (ownRank() == 0) {
    status = lead();
    std::string noMoreTerms;
    broadcast(noMoreTerms);
  } else {
    serve(carryOut);
  }
  endMpi();
  return status;
}

void MpiRunner::serve(const OrderTaker& carryOut) {
  for (std::string bytes; broadcast(bytes), !bytes.empty();) {
    ByteReader in(bytes);
    Terms terms{};
    unarchive(in, terms);
    hwy::DisableTargets(~terms.instructionSets);
    if (terms.kind != kindOfRank()) {
      abandonJob(
          "it has another build of mapc, or another kind of processor, than rank 0; where only the instruction sets "
          "differ, name the oldest with --simd");
    }
    std::string order;
    broadcast(order);
    MpiRunner runner(terms.threads, {});
    runner.runTogether({[&] { carryOut(order, runner); }, {}}, terms);
  }
}

MpiRunner::MpiRunner(int threads, Listener listener) : Runner(threads, std::move(listener)), askedThreads_(threads) {}

void MpiRunner::runStage(const LongStage& stage) {
  const Terms terms{kindOfRank(), hwy::SupportedTargets(), askedThreads_,
                    stage.checkpoint != nullptr && stage.checkpoint->hasResumed()};
  std::string order = stage.order();
  std::string bytes = ArchiveWriter()(terms).take();
  broadcast(bytes);
  broadcast(order);
  tally_.bytes += std::ssize(std::exchange(order, {}));
  runTogether(stage, terms);
}

void MpiRunner::runTogether(const LongStage& stage, const Terms& terms) {
  const std::vector<int64_t> counts = gatherNumbers(std::array<int64_t, 1>{threads()});
  tally_.ranks = rankCount();
  tally_.threads = std::reduce(counts.begin(), counts.end());
  resumes_ = terms.resumes;
  ticketsDrawn_ = 0;
  tickets_.emplace();
  try {
    Runner::runStage(stage);
  } catch (const std::exception& error) {
    abandonJob(error.what());  // The others would wait for this one for ever.
  }
  tickets_.reset();
}

void MpiRunner::runBatch(const Batch& batch) {
  if (!tickets_) return Runner::runBatch(batch);
  const std::vector<int> items = resume(batch);
  for (size_t done = 0; done < items.size();) done += runRound(batch, std::span(items).subspan(done));
}

std::vector<int> MpiRunner::resume(const Batch& batch) {
  std::string saved = stage()->checkpoint != nullptr ? stage()->checkpoint->beginBatch() : std::string();
  if (resumes_) broadcast(saved);
  unpack(batch, saved);
  std::vector<int> items(batch.count);
  std::iota(items.begin(), items.end(), 0);
  for (const PackedItem& known : itemsIn(saved)) items.at(known.item) = -1;
  std::erase(items, -1);
  return items;
}

size_t MpiRunner::runRound(const Batch& batch, std::span<const int> items) {
  const int64_t count = std::ssize(items);
  const int64_t run = std::clamp<int64_t>(count / (tally_.threads * kRunsPerThread), 1, kLongestRun);
  const Clock::time_point start = Clock::now();
  const auto [own, drawn] = work(batch, items, run);
  const std::vector<int64_t> numbers = gatherNumbers(std::array{count, drawn, static_cast<int64_t>(own.size())});
  tally_.seconds += std::chrono::duration<double>(Clock::now() - start).count();

  std::vector<int64_t> sizes;
  int64_t allDrawn = 0;
  for (size_t i = 0; i < numbers.size(); i += 3) {
    if (numbers[i] != count)
      abandonJob("the machines have come to different results; use ones with the same processor and libraries");
    allDrawn += numbers[i + 1];
    sizes.push_back(numbers[i + 2]);
  }
  ticketsDrawn_ += allDrawn;
  const std::string all = gatherBytes(own, sizes);
  if (Checkpoint* checkpoint = stage()->checkpoint; checkpoint != nullptr && checkpoint->isWanted())
    checkpoint->add(all);
  const int64_t ownStart = std::reduce(sizes.begin(), sizes.begin() + ownRank());
  unpack(batch, std::string_view(all).substr(0, ownStart));
  unpack(batch, std::string_view(all).substr(ownStart + own.size()));

  const int64_t done = std::min(allDrawn * run, count);
  ++tally_.rounds;
  tally_.items += done;
  tally_.ownItems += std::ssize(itemsIn(own));
  tally_.bytes += std::ssize(all);
  return done;
}

std::pair<std::string, int64_t> MpiRunner::work(const Batch& batch, std::span<const int> items, int64_t run) {
  const auto answer = [&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(kBetweenAnswers)) tickets_->answerDraws();
  };
  const std::jthread answering = ownRank() == 0 ? std::jthread(answer) : std::jthread();
  const int64_t count = std::ssize(items);
  const Clock::time_point end = Clock::now() + kLongestRound;
  std::vector<std::string> parcels(threads());
  std::atomic<int64_t> drawn = 0;
  std::atomic<int64_t> room = kMostBytesInRound / tally_.ranks;
  forEach("", threads(), [&](int thread) {
    std::string& parcel = parcels[thread];
    for (bool goesOn = true; goesOn; goesOn = room > 0 && Clock::now() < end) {
      ++drawn;
      const int64_t first = (tickets_->draw() - ticketsDrawn_) * run;
      if (first >= count) return;
      const int64_t before = std::ssize(parcel);
      for (const int item : items.subspan(first, std::min(run, count - first))) runIntoParcel(batch, item, parcel);
      room -= std::ssize(parcel) - before;
      report(batch.step, batch.share, 1 - static_cast<double>(count - first) / batch.count);
    }
  });
  for (const std::string& parcel : std::span(parcels).subspan(1)) parcels.front() += parcel;
  return {std::move(parcels.front()), drawn};
}

void MpiRunner::unpack(const Batch& batch, std::string_view parcel) {
  const std::vector<PackedItem> items = itemsIn(parcel);
  forEach("", countOf(items), [&](int i) { batch.unpack(items[i].item, items[i].packed); });
}

}  // namespace mapc
