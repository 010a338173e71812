#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "radiosity/patches.h"

namespace mapc {

/// Bounced light in red, green and blue, and then the share of the view that is sky.
using Indirect = Eigen::Array4f;

/// The indirect light at a patch. That on a direction tilted as bump maps are is `tiltedMean`, plus each
/// of `slopes` times the tilt's component along x, y and z. So it needs no frame, and can be averaged across faces.
struct PatchLight {
  Indirect flat = Indirect::Zero();
  Indirect tiltedMean = Indirect::Zero();
  std::array<Indirect, 3> slopes{Indirect::Zero(), Indirect::Zero(), Indirect::Zero()};
};

/// The share of an even sky that a bump map's direction gets: the rest is below the surface.
inline constexpr float kTiltedShare = 0.78867513F;

/// What each patch sees in each of a fixed number of directions: the transfer matrix, sampled.
class Transfers {
 public:
  Transfers(const LitScene& scene, const Patches& patches, int raysPerPatch, Runner& runner);

  /// Given per patch the light that arrives directly, lets it bounce. `skyLight` is the sky's, as far as it bounces.
  [[nodiscard]] std::vector<PatchLight> bounce(std::span<const Rgb> direct, const Rgb& skyLight,
                                               std::optional<int> bounces, Runner& runner) const;

 private:
  /// Patches that lie near each other and face alike, a lane each.
  struct Group {
    std::array<int, kPacketSize> patches;
    int count;
  };
  using Hits = std::array<int32_t, kPacketSize>;

  /// The axes that a patch's rays are laid out in.
  [[nodiscard]] Eigen::Matrix3f frameOf(int group, int lane) const;
  void trace(int group);
  /// Per patch, the mean of `sent` over `count` of its rays from `first` on.
  void gather(std::span<const Indirect> sent, int first, int count, std::span<Indirect> received, Runner& runner) const;
  void addTilts(int group, int lane, std::span<const Indirect> sent, PatchLight& light) const;

  const LitScene& scene_;
  const Patches& patches_;
  int rays_;
  std::vector<std::array<RayPacket::Lanes, 3>> directions_;  ///< Per ray, in a patch's frame.
  std::vector<Group> groups_;
  std::unique_ptr<Hits[]> hits_;  ///< Per group, then ray.  // NOLINT(modernize-avoid-c-arrays): left uninitialised
};

}  // namespace mapc
