#pragma once

#include "dungeon/brush.h"
#include "dungeon/dice.h"
#include "dungeon/layout.h"

namespace mapc::dungeon {

/// A room's terrain: low hills that are level with the doorways along every wall, and nowhere too steep to walk on.
class Ground {
 public:
  enum class Form { Displacements, Triangles };

  Ground(const Space& room, Form form, Dice& dice);

  [[nodiscard]] std::vector<Brush> brushes() const;
  /// No ground within `reach` of the point along x and y is higher than this.
  [[nodiscard]] int highestNear(const Point& point, int reach) const;

 private:
  [[nodiscard]] int liftAt(const Cell& vertex) const { return lifts_[vertex.y() * (quads_.x() + 1) + vertex.x()]; }
  [[nodiscard]] Point pointAt(const Cell& vertex) const;
  void refine(const Cell& quads);
  [[nodiscard]] Brush displacementFrom(const Cell& first) const;

  Box pit_;
  Form form_;
  Cell quads_;
  std::vector<int> lifts_;  ///< Per vertex, above the top of the pit.
};

}  // namespace mapc::dungeon
