#pragma once

#include <vector>

#include "radiosity/direct.h"

namespace mapc {

/// A receiver's finished light, as Lighting holds it.
struct EncodedLightmap {
  FaceLight light;  ///< Its firstLuxel counts within `luxels`.
  std::vector<Rgbe> luxels;
  bool lostStyles = false;  ///< More styles reached it than a face can have, and the dimmest were dropped.
};

EncodedLightmap encodeLightmap(const Receiver& receiver, const std::optional<ToneCurve>& tone, Lightmap lightmap);

}  // namespace mapc
