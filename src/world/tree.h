#pragma once

#include <array>
#include <functional>
#include <vector>

#include "geometry/polytope.h"
#include "geometry/wireframe.h"
#include "world/flags.h"

namespace mapc {

/// A node or a leaf of a tree, numbered as BSP files do: leaf i is -1 - i.
struct TreeRef {
  int code = 0;

  static TreeRef toNode(int index) { return {index}; }
  static TreeRef toLeaf(int index) { return {-1 - index}; }
  [[nodiscard]] bool isLeaf() const { return code < 0; }
  [[nodiscard]] int index() const { return isLeaf() ? -1 - code : code; }
};

inline constexpr int kFront = 0;
inline constexpr int kBack = 1;
inline constexpr int kNoCluster = -1;

/// A binary partition of a box into convex leaves, each with the same contents throughout.
struct Tree {
  struct Node {
    Plane plane;
    std::array<TreeRef, 2> children;  ///< kFront, kBack.
    Bounds bounds;
  };

  struct Leaf {
    Contents contents = Contents::Empty;
    Bounds bounds;
    int cluster = kNoCluster;  ///< The unit of visibility that it belongs to.
    int area = 0;              ///< Leaves that no opening joins are in different areas.

    [[nodiscard]] bool isSolid() const { return hasAny(contents, Contents::Solid); }
    /// Whether a viewer could be in it.
    [[nodiscard]] bool isOpen() const { return !hasAny(contents, Contents::Sealing); }
  };

  std::vector<Node> nodes;
  std::vector<Leaf> leaves;
  TreeRef root;
  Bounds bounds;

  [[nodiscard]] int leafAt(const Vec3& point) const;

  /// The leaf just in front of the middle of a surface. Rounding leaves chips of space too small to be reached,
  /// which are filled in; this looks past them.
  [[nodiscard]] int leafBefore(const Winding& winding, const Vec3& normal) const;

  using PieceVisitor = std::function<void(int leaf, Winding piece)>;

  /// Cuts a surface that faces `normal` into the leaves that it looks into.
  void forEachLeafFacing(const Winding& winding, const Vec3& normal, const PieceVisitor& visit) const {
    forEachLeafFacing(root, winding, normal, visit);
  }
  /// The same within one subtree.
  void forEachLeafFacing(TreeRef from, const Winding& winding, const Vec3& normal, const PieceVisitor& visit) const;
  using CellVisitor = std::function<void(int leaf, const Polytope& piece)>;

  /// Cuts a solid into the leaves of one subtree. Rounding may leave a piece empty.
  void forEachLeafTouching(TreeRef from, Polytope solid, const CellVisitor& visit) const;
  /// The leaves that a solid reaches into or touches.
  [[nodiscard]] std::vector<int> leavesTouching(const Wireframe& solid) const;
};

}  // namespace mapc
