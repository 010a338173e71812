#pragma once

#include <span>

#include "bsptree/bsptree.h"
#include "geometry/wireframe.h"

namespace mapc {

/// What lies in one cell of a polygon that the tree must be cut along.
struct Splitter {
  Winding winding;
  const Side* side;
  PlaneId planeId;
  float area;

  bool isHint;

  Splitter(const Polygon& polygon, bool hint)
      : winding(polygon.winding),
        side(polygon.side),
        planeId(side->planeId),
        area(static_cast<float>(mapc::area(winding))),

        isHint(hint) {}

  Splitter(const Splitter& whole, Winding part)
      : winding(std::move(part)),
        side(whole.side),
        planeId(whole.planeId),
        area(static_cast<float>(mapc::area(winding))),

        isHint(whole.isHint) {}
};

/// The splitter whose plane is best to cut the cell along next. Those on one plane must be next to each other.
const Splitter& chooseSplitter(std::span<const Splitter> splitters, const Wireframe& cell, TreeGoal goal);

}  // namespace mapc
