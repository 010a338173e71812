#pragma once

#include <array>
#include <span>

// What each of many planes would do to a cell and the polygons in it, found with a plane in each vector lane.
// All is in floats, measured from the middle of the cell.
namespace mapc {

inline constexpr int kMostTalliedPlanes = 48;

using TallyPoint = std::array<float, 3>;

/// Four corners of a polygon. One with fewer repeats a corner, and one with more takes several of these.
struct CornerGroup {
  std::array<TallyPoint, 4> corners;
  bool isLast;
};

struct alignas(64) PlaneTally {
  using Lanes = std::array<float, kMostTalliedPlanes>;

  std::array<Lanes, 3> normal;
  Lanes dist;

  Lanes inFront;  ///< The polygons that reach clear in front of it,
  Lanes behind;
  Lanes cut;                           ///< and those that do both.
  std::array<Lanes, 2> squaredLength;  ///< Of the boxes round the cell's parts in front of it and behind it.

  int count;
};

/// `margin` is how far clear is. The lengths are found only where `edges` are given.
void tallyPlanes(PlaneTally& tally, std::span<const CornerGroup> polygons, float margin,
                 std::span<const std::array<TallyPoint, 2>> edges);

}  // namespace mapc
