#pragma once

#include "radiosity/direct.h"

namespace mapc {

/// What has just been done to a receiver's lightmaps. Bounce and Sky come once for each style.
enum class BakeStep { Direct, Bounce, Sky, Raise, Fill, Seams, Finish, Back };

/// Is shown a bake as it goes. Whatever changes a luxel must be followed by a call of after().
class BakeWatcher {
 public:
  BakeWatcher() = default;
  BakeWatcher(const BakeWatcher&) = delete;
  BakeWatcher& operator=(const BakeWatcher&) = delete;
  virtual ~BakeWatcher() = default;

  /// These stay until the bake ends. `lights` are those of `direct` that are not merged.
  virtual void begin(const LitScene& scene, const DirectLight& direct, std::span<const Light> lights) = 0;
  /// From any thread, but for one receiver from one at a time.
  virtual void after(BakeStep step, int receiver, int range, const LuxelSamples& samples, const Lightmap& lightmap) = 0;
};

}  // namespace mapc
