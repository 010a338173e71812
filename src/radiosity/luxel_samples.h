#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "radiosity/scene.h"

namespace mapc {

/// Where each luxel of a receiver takes its light from.
struct LuxelSamples {
  enum class Kind : uint8_t {
    Inner,   ///< On the face, and over a luxel from its edge.
    Rim,     ///< Near the edge, on either side of it.
    Unseen,  ///< So far off the face that it never shows. Its position is the nearest on the face.
    Buried,  ///< Inside a brush.
  };

  std::vector<Vec3f> positions;
  std::vector<Kind> kinds;
  bool isObstructed = false;  ///< Some brush stands on the face.

  [[nodiscard]] bool isSampled(int luxel) const { return kinds[luxel] <= Kind::Rim; }
};

LuxelSamples placeSamples(const LitScene& scene, const Receiver& receiver);

/// Gives the luxels of each map that have no sample the mean of their nearest neighbours that do.
void fillUnsampled(const Receiver& receiver, const LuxelSamples& samples, std::span<Rgb> maps);

}  // namespace mapc
