#pragma once

#include <optional>

#include "farm/farm.h"
#include "farm/mpi/ranks.h"

namespace mapc {

/// Shares the batches of a long stage among the ranks, each with its own threads.
class MpiRunner : public Runner {
 public:
  static int leadOrServe(const std::function<int()>& lead, const OrderTaker& carryOut);

  MpiRunner(int threads, Listener listener);

  /// On the first rank. It has the others run the stage too.
  void runStage(const LongStage& stage) override;
  void runBatch(const Batch& batch) override;

  [[nodiscard]] const FarmTally& tally() const { return tally_; }

 private:
  struct Terms;

  static void serve(const OrderTaker& carryOut);
  void runTogether(const LongStage& stage, const Terms& terms);
  /// Unpacks what a checkpoint has of the batch, and returns the other items.
  std::vector<int> resume(const Batch& batch);
  /// Returns how many of the items, from the first on, all ranks then have.
  size_t runRound(const Batch& batch, std::span<const int> items);
  /// This rank's part of a round: its parcel, and how many tickets it drew.
  std::pair<std::string, int64_t> work(const Batch& batch, std::span<const int> items, int64_t run);
  void unpack(const Batch& batch, std::string_view parcel);

  int askedThreads_;
  FarmTally tally_;
  // For the stage that is running:
  std::optional<TicketCounter> tickets_;
  int64_t ticketsDrawn_ = 0;  ///< By all ranks, in earlier rounds.
  bool resumes_ = false;
};

}  // namespace mapc
