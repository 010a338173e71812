#pragma once

#include <optional>

#include "geometry/winding.h"
#include "world/target.h"
#include "world/texture.h"

// How large a face may be for one lightmap.
namespace mapc {

/// Where to cut a face that is too large, so that it ends up in as few pieces as can be. Nothing where it fits.
std::optional<Plane> lightmapCut(const Winding& face, const Projection& luxels, const Target& target);

/// For an engine that works out a lightmap's size itself: a cut through the middle of a face that it would find too
/// large, as it is stored. Joining corners to their neighbours' may have moved one past a luxel line.
std::optional<Plane> rescueCut(const Winding& stored, const Texinfo& texinfo, const Target& target);

/// Shifts the texture by a fraction of a texel where engines would round the face's lightmap to different sizes.
Texinfo unambiguous(const Texinfo& texinfo, const Winding& stored, const Target& target);

}  // namespace mapc
