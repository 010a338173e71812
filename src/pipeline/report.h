#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/winding.h"
#include "pipeline/options.h"
#include "support/diagnostics.h"

namespace mapc {

/// Numbered as the exit status is.
enum class Outcome { Built = 0, Failed = 1, Leaked = 3 };

struct StageTime {
  Stage stage;
  double cpuSeconds;
  double wallSeconds;
};

/// How much a map has of something that the engine limits.
struct Usage {
  std::string_view what;
  int count;
  int limit;
};

/// A place or a brush, and what its portals cost vis.
struct VisAdvice {
  double share = 0;  ///< Of all the work, from 0 to 1.
  int portals = 0;
  SourceRef source = {};
  std::array<double, 3> place = {};
};

struct BuildReport {
  Outcome outcome = Outcome::Failed;
  std::string_view target;
  bool wroteMap = false;
  bool leaks = false;
  int portals = 0;
  std::set<std::string> inputs;  ///< The files that the mapper edits.
  std::vector<StageTime> stages;
  std::vector<std::string_view> reused;  ///< The stages whose results came from an earlier build.
  std::vector<Usage> usages;
  std::vector<VisAdvice> visCosts;  ///< Each with the brush that is most to blame.
  std::vector<VisAdvice> detailCandidates;
  std::vector<Winding> holePanes;  ///< Together they would close the holes of a map that leaks.
  std::vector<std::vector<Vec3>> leakTrails;
  Diagnostics diagnostics;
};

std::string toJson(const BuildReport& report);

}  // namespace mapc
