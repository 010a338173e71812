#pragma once

#include <span>
#include <vector>

#include "radiosity/patches.h"

namespace mapc {

/// Bounced light in red, green and blue, and then the share of the view that is sky.
using Indirect = Eigen::Array4f;

/// What each patch sees in each of a fixed number of directions: the transfer matrix, sampled.
class Transfers {
 public:
  /// Patches that lie near each other and face alike, a lane each. Lanes past `count` repeat the last.
  struct Group {
    std::array<int, kPacketSize> patches;
    int count;
  };
  /// What one ray of each lane found.
  using Hits = std::array<int32_t, kPacketSize>;
  /// One ray of each lane, in its patch's frame.
  using Directions = std::array<RayPacket::Lanes, 3>;

  /// A round is `raysPerPatch` rays from each patch of a group. The first is traced now, and kept.
  Transfers(const LitScene& scene, const Patches& patches, int raysPerPatch, int rounds, Runner& runner);

  [[nodiscard]] int rays() const { return rays_; }
  [[nodiscard]] int rounds() const { return countOf(directions_) / rays_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] std::span<const Hits> hitsOf(int group) const { return hits_[group]; }
  [[nodiscard]] std::span<const Directions> directionsOf(int round) const {
    return Range{round * rays_, rays_}.of(directions_);
  }
  /// The axes that a patch's rays are laid out in.
  [[nodiscard]] Eigen::Matrix3f frameOf(int group, int lane) const;

  /// Each round's directions fall between those of the earlier ones.
  [[nodiscard]] std::vector<Hits> trace(int group, int round) const;

  /// Per patch, the mean of `sent` over some of the rays of the first round.
  void gather(std::span<const Indirect> sent, Range rays, std::span<Indirect> received, Runner& runner) const;

 private:
  const LitScene& scene_;
  const Patches& patches_;
  int rays_;
  std::vector<Directions> directions_;
  std::vector<Group> groups_;
  std::vector<Vec3f> references_;  ///< Per group, the direction that its frames' x axes are nearest.
  std::vector<std::vector<Hits>> hits_;
};

}  // namespace mapc
