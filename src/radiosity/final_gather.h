#pragma once

#include <span>
#include <vector>

#include "radiosity/bounce.h"

namespace mapc {

/// The indirect light at a patch. That on a direction tilted as bump maps are is `tiltedMean`, plus each
/// of `slopes` times the tilt's component along x, y and z. So it needs no frame, and can be averaged across faces.
struct PatchLight {
  Indirect flat = Indirect::Zero();
  Indirect tiltedMean = Indirect::Zero();
  std::array<Indirect, 3> slopes{Indirect::Zero(), Indirect::Zero(), Indirect::Zero()};
};

/// The share of an even sky that a bump map's direction gets: the rest is below the surface.
inline constexpr float kTiltedShare = 0.78867513F;

/// Gathers what bounceLight() says is `sent`. Where a patch's standard error is over `noise` times all its light,
/// as where a small sunlit spot lights a room, it traces further rounds of rays.
std::vector<PatchLight> gatherFinally(const LitScene& scene, const Patches& patches, const Transfers& transfers,
                                      const PrimaryLight& primary, std::span<const Indirect> sent, float noise,
                                      Runner& runner);

}  // namespace mapc
