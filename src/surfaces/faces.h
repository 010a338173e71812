#pragma once

#include <vector>

#include "world/level.h"
#include "world/target.h"
#include "world/tree.h"

namespace mapc {

inline constexpr int kOnNoNode = -1;

/// A convex piece of surface that will be drawn.
struct DraftFace {
  Winding winding;
  Plane plane;
  const Side* side;
  int texinfo;
  int node;                  ///< The node that it lies on, or kOnNoNode.
  std::vector<int> brushes;  ///< Those whose sides were merged into it.
  int group = kNoGroup;
  int seam = -1;
  bool isBehindFence = false;    ///< Then some of its leaves only stand in for the fence's, and do not hold it.
  std::vector<int> leaves = {};  ///< The open leaves that it looks into.
};

/// Returns the parts of a face behind the plane and in front of it, each with the leaves that it looks into.
std::vector<DraftFace> cutFace(const DraftFace& face, const Plane& plane, const Tree& tree, const Target& target);

/// Cuts a model's drawn polygons to the nodes that they lie on, merges neighbours that look alike, and cuts what
/// is too large for one lightmap. Faces on no node come first, then the others in the order of their nodes.
std::vector<DraftFace> makeFaces(const Level& level, const ModelPolygons& polygons, const Tree& tree,
                                 const Target& target);

}  // namespace mapc
