#pragma once

#include <span>
#include <vector>

#include "radiosity/surface_lights.h"

namespace mapc {

/// Merges the pieces of glowing faces, so that from afar many count as one.
class LightTree {
 public:
  struct Node {
    Light light;                 ///< All that is below it.
    std::vector<Vec3f> outline;  ///< Only of a single piece.
    Bounds bounds;
    Range pieces;
    int next;  ///< The first node that is not below this one.
  };

  explicit LightTree(std::vector<GlowPiece> pieces);

  [[nodiscard]] std::span<const int> clustersOf(const Node& node) const { return node.pieces.of(clusters_); }

  /// Visits nodes that together stand for all the pieces, as seen from within a box.
  template <class Visit>
  void forEachSeenFrom(const Bounds& box, const Visit& visit) const {
    for (int i = 0; i < countOf(nodes_);) {
      const Node& node = nodes_[i];
      const bool isWhole = node.pieces.count == 1 || countsAsOne(node, box);
      if (isWhole) visit(node);
      i = isWhole ? node.next : i + 1;
    }
  }

 private:
  void build(std::span<GlowPiece> pieces, int first);
  static bool countsAsOne(const Node& node, const Bounds& box);

  std::vector<Node> nodes_;    ///< In depth-first order, tree after tree.
  std::vector<int> clusters_;  ///< Per piece.
};

}  // namespace mapc
