#pragma once

#include "world/world.h"

namespace mapc {

/// How the game draws a face, as far as its flags and its entity say.
struct FaceLook {
  /// A tool is a trigger or the like, which the game never draws.
  enum class Kind { Solid, Sky, Translucent, Additive, Tool };

  Kind kind = Kind::Solid;
  float opacity = 1;
};

/// `entity` is that of the face's model.
FaceLook lookOf(const World& world, const Texinfo& texinfo, const Entity& entity);

}  // namespace mapc
