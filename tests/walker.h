#pragma once

#include <set>

#include "world/world.h"

namespace mapc::test {

/// A player on foot in a compiled map. Every position is that of the middle of the feet.
class Walker {
 public:
  /// On Source the box has this half width and height. Elsewhere it is that of a clip hull.
  Walker(const World& world, double halfWidth, double height);

  /// `hull` 2 is that of large monsters.
  [[nodiscard]] bool fitsAt(const Vec3& feet, int hull = 1) const;
  /// Goes everywhere that it can without a jump, or a drop that it could not climb again.
  void roamFrom(const Vec3& feet);
  /// Whether it has stood within a stride of the point, and at most `below` under it.
  [[nodiscard]] bool hasReached(const Vec3& point, int below) const;

 private:
  /// The heights between which feet cannot be.
  using Span = std::pair<double, double>;

  [[nodiscard]] std::vector<Span> spansAt(double x, double y) const;
  [[nodiscard]] bool fits(const Vec3& feet, const std::vector<Span>& spans, int hull = 1) const;
  [[nodiscard]] std::optional<int> landing(int column, int row, int highest, int lowest) const;
  [[nodiscard]] bool hasStood(int column, int row, int highest, int lowest) const;

  struct Obstacle {
    Bounds bounds;
    std::vector<Plane> planes;
  };

  const World& world_;
  std::vector<Obstacle> obstacles_;     ///< Widened by the player's box.
  std::set<std::array<int, 3>> stood_;  ///< Column, row and height.
};

}  // namespace mapc::test
