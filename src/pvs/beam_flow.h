#pragma once

#include <vector>

#include "pvs/flow_task.h"

namespace mapc {

/// How finely sightlines are told apart.
struct BeamPrecision {
  int beamsPerPassage;
  float mergeGrowth;  ///< Two beams become one if that is at most this many times the size of the larger.
};

/// The sightlines from the source portal that pass through one part of another portal, which is in FlowScratch::parts.
struct Beam {
  Passage passage;
  int next;  ///< The next beam of the same passage, or -1.
  float size;
  bool isQueued;
};

/// Memory that one flow after another may reuse.
struct FlowScratch {
  std::vector<Beam> beams;
  std::vector<Extent> parts;
  std::vector<BitMatrix::Word> mights;  ///< A row per beam: the clusters that it might still see.
  std::vector<int> firstBeams;          ///< Per passage, or -1.
  std::vector<uint64_t> queue;
  std::vector<Passage> exits;  ///< Those of the cluster in hand that are worth a look.
};

/// Adds to `visible` each cluster in question that a line through the source passage may reach.
void flowBeams(const FlowTask& task, BeamPrecision precision, BitMatrix::Row visible, FlowScratch& scratch);

}  // namespace mapc
