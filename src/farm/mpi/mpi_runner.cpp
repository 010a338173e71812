// Every rank runs the whole of a long stage, from the inputs that the first rank sends. What is cheap, each works out
// for itself. The items of a batch are dealt round like cards, so that no rank has to ask for work. Then all ranks swap
// their results, and go on from the same state. No result depends on who worked it out.

#include "farm/mpi/mpi_runner.h"

#include <hwy/targets.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "reuse/memory.h"
#include "support/checkpoint.h"
#include "support/parcel.h"
#include "support/platform.h"
#include "world/archive.h"

namespace mapc {
namespace {

using Clock = std::chrono::steady_clock;

/// Results are swapped at least this often, which is what a lost rank can cost. What is left is then dealt again.
constexpr std::chrono::seconds kLongestRound{10};
/// For all ranks together.
constexpr int64_t kMostBytesInRound = 1 << 27;

/// Of every rank's parcel.
std::vector<int64_t> sizesOfAll(const Runner::Batch& batch, std::string_view own) {
  const std::vector<int64_t> numbers = gatherNumbers(std::array<int64_t, 2>{batch.count, std::ssize(own)});
  std::vector<int64_t> sizes;
  for (size_t i = 0; i < numbers.size(); i += 2) {
    if (numbers[i] != batch.count)
      abandonJob("the machines have come to different results; use ones with the same processor and libraries");
    sizes.push_back(numbers[i + 1]);
  }
  return sizes;
}

}  // namespace

/// What the first rank tells the others before a stage.
struct MpiRunner::Terms {
  std::string signature;
  int64_t instructionSets;
  Workload workload;
  bool resumes;
};

int MpiRunner::leadOrServe(const std::function<int()>& lead, const OrderTaker& carryOut) {
  if (ownRank() != 0) {
    serve(carryOut);
    return 0;
  }
  const int status = lead();
  std::string noMoreTerms;
  broadcast(noMoreTerms);
  return status;
}

void MpiRunner::serve(const OrderTaker& carryOut) {
  for (std::string bytes; broadcast(bytes), !bytes.empty();) {
    ByteReader in(bytes);
    Terms terms{};
    unarchive(in, terms);
    hwy::DisableTargets(~terms.instructionSets);
    if (terms.signature != programSignature()) {
      abandonJob(
          "it has another build of mapc, or another kind of processor, than rank 0; where only the instruction sets "
          "differ, name the oldest with --simd");
    }
    std::string order;
    broadcast(order);
    if (terms.workload.yields) lowerPriority();
    MpiRunner runner(terms.workload, {});
    runner.runTogether({[&] { carryOut(order, runner); }, {}}, terms);
  }
}

MpiRunner::MpiRunner(Workload workload, Listener listener)
    : Runner(workload.threads, std::move(listener)), workload_(workload) {}

void MpiRunner::runStage(const LongStage& stage) {
  const Terms terms{programSignature(), hwy::SupportedTargets(), workload_,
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
  firstThread_ = std::reduce(counts.begin(), counts.begin() + ownRank());
  try {
    Runner::runStage(stage);
  } catch (const std::exception& error) {
    abandonJob(error.what());  // The others would wait for this one for ever.
  }
}

void MpiRunner::runBatch(const Batch& batch) {
  if (stage() == nullptr) return Runner::runBatch(batch);
  Checkpoint* checkpoint = stage()->checkpoint;
  std::vector<int> left(batch.count);
  std::iota(left.begin(), left.end(), 0);
  std::vector<bool> isDone(batch.count);
  const auto strikeOff = [&](std::string_view parcel) {
    for (const PackedItem& known : itemsIn(parcel)) isDone.at(known.item) = true;
    return std::erase_if(left, [&](int item) { return isDone[item]; });
  };

  std::string saved = checkpoint != nullptr ? checkpoint->beginBatch() : std::string();
  if (resumes_) broadcast(saved);
  unpack(batch, saved);
  strikeOff(std::exchange(saved, {}));
  while (!left.empty()) {
    const Clock::time_point start = Clock::now();
    const std::string own = work(batch, left);
    const std::vector<int64_t> sizes = sizesOfAll(batch, own);
    tally_.seconds += std::chrono::duration<double>(Clock::now() - start).count();

    const std::string all = gatherBytes(own, sizes);
    if (checkpoint != nullptr && checkpoint->isWanted()) checkpoint->add(all);
    const int64_t ownStart = std::reduce(sizes.begin(), sizes.begin() + ownRank());
    unpack(batch, std::string_view(all).substr(0, ownStart));
    unpack(batch, std::string_view(all).substr(ownStart + own.size()));
    ++tally_.rounds;
    tally_.items += static_cast<int64_t>(strikeOff(all));
    tally_.ownItems += std::ssize(itemsIn(own));
    tally_.bytes += std::ssize(all);
  }
}

std::string MpiRunner::work(const Batch& batch, std::span<const int> items) {
  std::vector<int> hand;
  for (int64_t round = firstThread_; round < std::ssize(items); round += tally_.threads) {
    const std::span dealt = items.subspan(round, std::min<size_t>(threads(), items.size() - round));
    hand.insert(hand.end(), dealt.begin(), dealt.end());
  }
  const Clock::time_point end = Clock::now() + kLongestRound;
  std::atomic<int64_t> room = kMostBytesInRound / tally_.ranks;
  std::atomic<int> done = 0;
  tbb::enumerable_thread_specific<std::string> parcels;
  forEach("", countOf(hand), [&](int i) {
    if (room <= 0 || Clock::now() >= end) return;
    room -= runIntoParcel(batch, hand[i], parcels.local());
    const double left = static_cast<double>(items.size()) * (1 - ++done / static_cast<double>(hand.size()));
    report(batch.step, batch.share, 1 - left / batch.count);
  });
  std::string own;
  for (std::string& parcel : parcels) own.empty() ? own = std::move(parcel) : own += parcel;
  return own;
}

void MpiRunner::unpack(const Batch& batch, std::string_view parcel) {
  const std::vector<PackedItem> items = itemsIn(parcel);
  forEach("", countOf(items), [&](int i) { batch.unpack(items[i].item, items[i].packed); });
}

}  // namespace mapc
