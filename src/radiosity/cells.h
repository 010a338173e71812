#pragma once

#include <array>
#include <vector>

#include "radiosity/receiver.h"

// Cuts a receiver's face along a grid over its lightmap.
namespace mapc {

/// Along s and t.
using CellCounts = std::array<int, 2>;

/// How many cells of about `luxelsPerSide` cover the lightmap.
CellCounts cellCounts(const Receiver& receiver, int luxelsPerSide);

/// A part of a lightmap's rectangle, and the part of the face that is in it.
struct Cell {
  Vec3 corner;
  Vec3 alongS;
  Vec3 alongT;
  Winding winding;  ///< May be empty.

  /// The whole of a receiver.
  static Cell of(const Receiver& receiver);
  /// Equal parts, row by row.
  [[nodiscard]] std::vector<Cell> divided(CellCounts counts) const;
};

}  // namespace mapc
