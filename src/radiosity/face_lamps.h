#pragma once

#include <span>
#include <vector>

#include "radiosity/final_gather.h"

namespace mapc {

/// Bounces light as FaceLampBounce says.
class FaceLamps {
 public:
  /// Each patch traces to about `lampsPerPatch` lamps.
  FaceLamps(const LitScene& scene, const Patches& patches, std::span<const LuxelSamples> samples, int lampsPerPatch);

  /// What reaches each patch in all, from the mean direct light on each receiver.
  [[nodiscard]] std::vector<PatchLight> bounce(std::vector<Rgb> means, int bounces, Runner& runner) const;

 private:
  /// The lamps that are lit, by cluster.
  struct Lit;

  [[nodiscard]] Lit lampsLitBy(std::span<const Rgb> means) const;
  [[nodiscard]] Rgb meanOn(int receiver, std::span<const Rgb> perPatch) const;
  /// Per member of the group.
  [[nodiscard]] std::array<Rgb, kPacketSize> gather(int group, const Lit& lit) const;

  struct Face {
    Vec3f middle;
    int cluster;
    float size;   ///< The area that counts.
    float clean;  ///< The share of bounced light that dirt leaves it.
  };

  const LitScene& scene_;
  const Patches& patches_;
  int lampsPerPatch_;
  std::vector<Face> faces_;
  std::vector<int> order_;
  std::vector<Range> groups_;  ///< In order_: a packet of patches each.
};

}  // namespace mapc
