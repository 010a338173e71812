#pragma once

#include <span>

#include "bsptree/bsptree.h"

namespace mapc {

/// What lies in one cell of a polygon that the tree must be cut along.
struct Splitter {
  Winding winding;
  Bounds bounds;
  double area;
  const Side* side;
  bool isHint;

  Splitter(Winding part, const Side* ofSide, bool hint)
      : winding(std::move(part)), bounds(boundsOf(winding)), area(mapc::area(winding)), side(ofSide), isHint(hint) {}
  // Eigen's boxes do not promise it, and without the promise a growing vector copies.
  Splitter(Splitter&&) noexcept = default;
  Splitter& operator=(Splitter&&) noexcept = default;
};

/// The splitter whose plane is best to cut the cell along next. Those on one plane must be next to each other.
const Splitter& chooseSplitter(std::span<const Splitter> splitters, const Polytope& cell, TreeGoal goal);

}  // namespace mapc
