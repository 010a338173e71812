#pragma once

#include "farm/farm.h"
#include "farm/mpi/ranks.h"

namespace mapc {

/// Shares the batches of a long stage among the ranks, each with its own threads.
class MpiRunner : public Runner {
 public:
  static int leadOrServe(const std::function<int()>& lead, const OrderTaker& carryOut);

  MpiRunner(Workload workload, Listener listener);

  /// On the first rank. It has the others run the stage too.
  void runStage(const LongStage& stage) override;
  void runBatch(const Batch& batch) override;

  [[nodiscard]] const FarmTally& tally() const { return tally_; }

 private:
  struct Terms;

  static void serve(const OrderTaker& carryOut);
  void runTogether(const LongStage& stage, const Terms& terms);
  /// Works out this rank's part of the items, or as much of it as there is time and room for.
  std::string work(const Batch& batch, std::span<const int> items);
  void unpack(const Batch& batch, std::string_view parcel);

  Workload workload_;
  FarmTally tally_;
  // For the stage that is running:
  int64_t firstThread_ = 0;  ///< Of this rank, among those of all.
  bool resumes_ = false;
};

}  // namespace mapc
