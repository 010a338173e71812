#pragma once

#include "radiosity/direct.h"
#include "radiosity/light_account.h"

namespace mapc {

/// Groups a bake's lights into the things that a mapper placed.
class LightSources {
 public:
  LightSources(const LitScene& scene, std::span<const Light> lights);

  /// The same for all the lights of one source.
  using Id = std::pair<LightCause, int>;
  /// Of one of the lights, or of pieces of glowing faces.
  [[nodiscard]] Id idOf(const Light& light) const;
  /// With no light yet.
  [[nodiscard]] LightShare shareOf(const Light& light) const;

 private:
  [[nodiscard]] int textureAt(const Vec3& point) const;

  const LitScene& scene_;
  std::span<const Light> lights_;
  std::vector<int> firsts_;    ///< Per light, the first of its source.
  std::vector<int> entities_;  ///< Per light, or -1.
  std::vector<Receiver> glowing_;
  BoundsTree glowingTree_;
};

/// Why a light gives nothing to a sample. Its light is linear, in the plan's `range`.
MissedLight whyMissed(const LitScene& scene, const DirectLight& direct, const Light& light, int range,
                      const Receiver& receiver, const Vec3f& position, const Vec3f& normal);

}  // namespace mapc
