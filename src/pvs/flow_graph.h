#pragma once

#include <array>
#include <span>
#include <vector>

#include "support/indices.h"
#include "world/bit_matrix.h"
#include "world/portal_graph.h"

// The portal graph laid out for vector code.
namespace mapc {

/// A sightline that clears a corner by less than this is taken to graze it. Floats are good to 0.002 at the world's
/// edge.
inline constexpr float kFlowEpsilon = 0.01F;

inline constexpr int kPolygonCorners = 8;
inline constexpr int kDirections = 16;

/// A convex polygon with a corner per lane. Lanes past `count` repeat a corner.
struct alignas(32) LanePolygon {
  std::array<float, kPolygonCorners> x, y, z;
  int count;
};

/// A part of a portal, bounded by how far it reaches in each of kDirections directions in the portal's plane.
/// The union of two is the greater reach in each direction.
struct alignas(64) Extent {
  std::array<float, kDirections> reach;
};

/// Evenly spaced unit vectors, as x and y in a portal's frame.
struct alignas(64) Directions {
  std::array<float, kDirections> x, y;
};
const Directions& extentDirections();

struct FlowPlane {
  Vec3f normal;
  float dist;

  [[nodiscard]] FlowPlane flipped() const { return {-normal, -dist}; }
};

struct FlowPortal {
  Extent whole;
  LanePolygon polygon;  ///< The portal, or a polygon round it where it has too many corners.
  FlowPlane plane;
  Vec3f origin, u, v;  ///< The frame of its extents.
};

/// A portal, passed in one direction. Number 2p leads into portal p's front cell and 2p + 1 into its back cell.
struct Passage {
  int number;
  int to;

  [[nodiscard]] int portal() const { return number / 2; }
  [[nodiscard]] bool isBackward() const { return number % 2 == 1; }
};

class FlowGraph {
 public:
  explicit FlowGraph(const PortalGraph& graph);

  [[nodiscard]] int clusterCount() const { return countOf(exitRuns_); }
  [[nodiscard]] int passageCount() const { return countOf(targets_); }
  [[nodiscard]] Passage passage(int number) const { return {number, targets_[number]}; }
  [[nodiscard]] int clusterBehind(Passage passage) const { return targets_[passage.number ^ 1]; }
  [[nodiscard]] std::span<const Passage> exitsOf(int cluster) const { return exitRuns_[cluster].of(exits_); }
  [[nodiscard]] const FlowPortal& portalOf(Passage passage) const { return portals_[passage.portal()]; }

  /// Faces the way that the passage leads.
  [[nodiscard]] FlowPlane planeOf(Passage passage) const {
    const FlowPlane& plane = portalOf(passage).plane;
    return passage.isBackward() ? plane.flipped() : plane;
  }

 private:
  std::vector<FlowPortal> portals_;
  std::vector<int> targets_;
  std::vector<Passage> exits_;
  std::vector<Range> exitRuns_;
};

}  // namespace mapc
