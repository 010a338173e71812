#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "collision/convex_mesh.h"

namespace mapc {

inline constexpr double kMetresPerUnit = 0.0254;
/// A solid numbers its points in 16 bits, and a ledge its triangles in 12.
inline constexpr size_t kMostSolidPoints = 65535;
inline constexpr size_t kMostLedgeTriangles = 4095;

/// One convex piece of a physics solid.
struct Ledge {
  ConvexMesh mesh;
  int brush = 0;
  std::vector<uint8_t> materials = {};  ///< Per triangle; empty for none.
};

/// A solid as the physics lump stores it: the ledges and a tree of bounds over them.
/// One that can move also gets a hull round its ledges, and its air drag.
std::string encodeSolid(std::span<const Ledge* const> ledges, bool canMove);

MassProperties massPropertiesOf(std::span<const Ledge* const> ledges);

}  // namespace mapc
