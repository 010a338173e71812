#pragma once

namespace mapc {

/// Which textures a Quake or GoldSrc map carries. The game must find the others in a WAD.
enum class Embedding {
  Custom,  ///< Those from a WAD that not every player has.
  All,
  None,
};

}  // namespace mapc
