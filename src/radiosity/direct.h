#pragma once

#include <span>
#include <vector>

#include "radiosity/light_weights.h"
#include "radiosity/luxel_samples.h"

namespace mapc {

/// A receiver's light in one style: by map, then row.
struct StyleLayer {
  int style;
  std::vector<Rgb> luxels;
};

/// The layers of a receiver. The first is always style 0.
struct Lightmap {
  std::vector<StyleLayer> layers;

  /// Adds a black layer where the style has none yet.
  std::vector<Rgb>& luxelsOf(int style, const Receiver& receiver);
};

/// The light that arrives straight from the sources.
class DirectLight {
 public:
  /// Luxels at the edge of a shadow are softened where the light makes over `softenAbove` of their brightness.
  DirectLight(const LitScene& scene, std::span<const Light> lights, float softenAbove);

  /// Leaves black the luxels that have no sample.
  [[nodiscard]] Lightmap onto(const Receiver& receiver, const LuxelSamples& samples) const;

  /// Whether the light may shine into the cluster.
  [[nodiscard]] bool reaches(int light, int cluster) const;

 private:
  [[nodiscard]] bool mayLight(int light, const Receiver& receiver, const Bounds& sampled) const;

  const LitScene& scene_;
  std::span<const Light> lights_;
  float softenAbove_;
  std::vector<BitMatrix::Word> seesSky_;
};

/// Weighs a light at some samples, and returns the lanes that face it and, of those, the ones that it reaches.
struct LitLanes {
  LaneMask facing;
  LaneMask reached;
};
/// Which points of a wide sun the lanes look at.
enum class SunPart { Rim, FirstHalf, SecondHalf };

LitLanes shine(const LitScene& scene, const Light& light, const SampleBlock& block, LightWeights& weights,
               SunPart part = SunPart::Rim);

}  // namespace mapc
