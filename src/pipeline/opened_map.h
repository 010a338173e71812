#pragma once

#include "pipeline/job.h"
#include "world/world.h"

namespace mapc {

/// A BSP by any compiler, opened to be looked at: with its game, its target, the pictures that its WADs have, and the
/// colours of its .lit file. `job` has the game's content, the target, the runner and the diagnostics.
class OpenedMap {
 public:
  /// Those of WADs, which take time to find and are warned of when missing.
  enum class Pictures { Wanted, Unwanted };

  /// `given.source` is the BSP. Throws MapError.
  OpenedMap(BuildOptions given, int threads, Pictures pictures = Pictures::Wanted, Runner::Listener listener = {});

  BuildOptions options;
  Runner runner;
  Job job;
  World world;

  /// The high range where it is preferred or the only one, and the map has it.
  [[nodiscard]] DynamicRange rangeToShow(bool prefersHigh) const;
};

}  // namespace mapc
