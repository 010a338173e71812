#pragma once

#include "world/world.h"

// Quake and GoldSrc store no lightmap sizes. The engine works them out from a face's corners and texture, so a
// compiler that rounds another way scrambles the face's light.
namespace mapc {

inline constexpr int kTexelsPerLuxel = 16;

Projection luxelsOfTexels(Projection texels);

/// How an engine adds up a texture coordinate. The first ones used the x87, and most still imitate it.
enum class Arithmetic { Precise, Floats };

/// The luxel lines that enclose the corners along one axis of the texture. The corners must be floats.
Range luxelExtent(const ProjectionAxis& texels, const Winding& corners, Arithmetic arithmetic = Arithmetic::Precise);

void setLuxelExtents(World::Face& face, const Projection& texels, const Winding& corners);

}  // namespace mapc
