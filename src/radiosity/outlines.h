#pragma once

#include <cstdint>
#include <vector>

#include "radiosity/scene.h"

// Where the luxels of a receiver lie, relative to its polygon and to its neighbours'.
namespace mapc {

enum class LuxelKind : uint8_t {
  Inner,    ///< On the face, and over a luxel from its edge.
  Rim,      ///< Near the edge, on either side of it.
  Skipped,  ///< It shows, but is blended from its neighbours to save time.
  Unseen,   ///< So far off the face that it never shows.
  Buried,   ///< Deep inside a brush.
};

/// The edges of a polygon in a receiver's plane, in its luxel space.
class Edges {
 public:
  Edges() = default;
  Edges(const Winding& corners, const Receiver& receiver);

  /// For an archive.
  static auto fieldsOf(auto& self) { return std::tie(self.edges_); }

  struct Depth {
    float least;  ///< How far inside the polygon the luxel is, in map units.
    LuxelKind kind;
  };

  [[nodiscard]] Depth depthOf(const Vec2f& luxel) const {
    Depth depth{std::numeric_limits<float>::infinity(), LuxelKind::Inner};
    for (const Edge& edge : edges_) {
      const float inside = edge.atCorner + edge.perLuxel.dot(luxel);
      depth.least = std::min(depth.least, inside);
      if (inside < 0.999F * edge.luxelReach)
        depth.kind = std::max(depth.kind, inside <= -edge.luxelReach ? LuxelKind::Unseen : LuxelKind::Rim);
    }
    return depth;
  }

 private:
  struct Edge {
    Vec2f perLuxel;  ///< Depth inside the edge is linear in luxel space.
    float atCorner;
    float luxelReach;  ///< How far across the edge a luxel's influence goes.
  };

  std::vector<Edge> edges_;
};

/// A receiver together with the faces that carry on its plane round it.
class FlatSurface {
 public:
  FlatSurface() = default;
  FlatSurface(const LitScene& scene, const Receiver& receiver);

  /// For an archive.
  static auto fieldsOf(auto& self) { return std::tie(self.polygons_, self.receivers_); }

  [[nodiscard]] const Edges& own() const { return polygons_.front(); }
  [[nodiscard]] bool holds(const Vec2f& luxel) const;
  /// For a luxel that it does not hold, a neighbour's point that is nearer to it than `sample` is; or else `sample`.
  [[nodiscard]] Vec3f nearerTo(const Vec2f& luxel, Vec3f sample) const;

 private:
  std::vector<Edges> polygons_;
  std::vector<const Receiver*> receivers_;  ///< Per polygon.
};

}  // namespace mapc
