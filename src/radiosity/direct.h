#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "radiosity/effort.h"
#include "radiosity/light_tree.h"
#include "radiosity/luxel_samples.h"
#include "radiosity/shine.h"

namespace mapc {

/// A receiver's light in one style: by map, then row.
struct StyleLayer {
  int style;
  std::vector<Rgb> luxels;
};

/// The layers of a receiver. The first is always style 0.
struct Lightmap {
  std::vector<StyleLayer> layers;
  /// Per luxel, whether it was averaged over the edge of a shadow. Empty where none was.
  std::vector<bool> softened;

  /// Empty where the style has no layer.
  [[nodiscard]] std::span<const Rgb> find(int style) const;
  /// Adds a black layer where the style has none yet.
  std::vector<Rgb>& luxelsOf(int style, const Receiver& receiver);
};

/// One per range. Where the plan has one range, the second is empty.
using Lightmaps = std::array<Lightmap, kMostRanges>;

/// Is told each share of a light's intensity that the first map of a luxel gains or loses, for `mapc explain`.
using LightTally = std::function<void(const Light& light, int style, int luxel, const Rgb& weight)>;

/// The light that arrives straight from the sources.
class DirectLight {
 public:
  DirectLight(const LitScene& scene, std::span<const Light> lights, LightTree merged, Softening softening);

  [[nodiscard]] bool has(Light::Blend blend) const { return !lightsThat(blend).empty(); }
  /// The sum of the lights that blend in one way. Leaves black the luxels that have no sample.
  [[nodiscard]] Lightmaps onto(const Receiver& receiver, const LuxelSamples& samples, Light::Blend blend,
                               const LightTally& tally = {}) const;
  /// Applies the lights that raise what is darker.
  void raise(const Receiver& receiver, const LuxelSamples& samples, Lightmap& lightmap) const;
  /// By style, the light at a point that faces every way.
  [[nodiscard]] std::map<int, Rgb> around(const Vec3f& point, const Reception& reception) const;

  /// The lights that add to others, and that may show within a box.
  [[nodiscard]] std::vector<const Light*> lightsInto(const Bounds& box) const;

  /// Whether the light may show on the receiver.
  [[nodiscard]] bool mayLight(const Light& light, const Receiver& receiver, std::span<const Vec3f> outline = {}) const;

  /// Whether the light may shine into the cluster.
  [[nodiscard]] bool reaches(const Light& light, int cluster) const;

 private:
  [[nodiscard]] const std::vector<const Light*>& lightsThat(Light::Blend blend) const {
    return byBlend_.at(static_cast<size_t>(blend));
  }
  [[nodiscard]] bool sees(int from, int cluster) const;
  /// Of the lights that add, those that may shine into any of the clusters.
  [[nodiscard]] std::vector<const Light*> lightsAddedTo(std::span<const int> clusters) const;

  const LitScene& scene_;
  std::array<std::vector<const Light*>, 3> byBlend_;
  LightTree merged_;
  Softening softening_;
  std::vector<BitMatrix::Word> seesSky_;
  BitMatrix addedTo_;  ///< Per cluster, those of the lights that add for which reaches() holds.
};

}  // namespace mapc
