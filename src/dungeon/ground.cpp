#include "dungeon/ground.h"

namespace mapc::dungeon {
namespace {

/// Quads are at least 96 units wide, so no triangle is steeper than 31 degrees. Players walk up to 45.
constexpr int kHighest = 40;
constexpr int kQuadsPerDisplacement = 1 << Brush::kPower;
constexpr int kDisplacementsAcross = 2;

std::vector<Cell> gridOf(const Cell& size) { return cellsOf(Rect(Cell::Zero(), size)); }

}  // namespace

Ground::Ground(const Space& room, Form form, Dice& dice)
    : pit_(spanning(room.air(), 2, room.air().min().z(), room.level)),
      form_(form),
      quads_(room.cells.sizes() + Cell::Ones()) {
  for (const Cell& vertex : gridOf(quads_ + Cell::Ones())) {
    const bool isAtWall = vertex.minCoeff() == 0 || (quads_ - vertex).minCoeff() == 0;
    lifts_.push_back(isAtWall ? 0 : 4 * dice.between(1, kHighest / 4));
  }
  if (form == Form::Displacements) refine(Cell::Constant(kDisplacementsAcross * kQuadsPerDisplacement));
}

Point Ground::pointAt(const Cell& vertex) const {
  const Cell offset = pit_.sizes().head<2>().cwiseProduct(vertex).cwiseQuotient(quads_);
  return {pit_.min().x() + offset.x(), pit_.min().y() + offset.y(), pit_.max().z() + liftAt(vertex)};
}

/// The same hills, sampled bilinearly on a finer grid.
void Ground::refine(const Cell& quads) {
  std::vector<int> lifts;
  for (const Cell& vertex : gridOf(quads + Cell::Ones())) {
    const Cell scaled = vertex.cwiseProduct(quads_);
    const Cell first = scaled.cwiseQuotient(quads).cwiseMin(quads_ - Cell::Ones());
    const Cell share = scaled - first.cwiseProduct(quads);
    int sum = 0;
    for (const Cell& corner : gridOf({2, 2}))
      sum += liftAt(first + corner) * (corner.array() == 1).select(share, quads - share).prod();
    lifts.push_back(sum / quads.prod());
  }
  lifts_ = std::move(lifts);
  quads_ = quads;
}

Brush Ground::displacementFrom(const Cell& first) const {
  const Box box(pointAt(first), pointAt(first + Cell::Constant(kQuadsPerDisplacement)));
  Brush brush = Brush::ofBox(spanning(box, 2, pit_.min().z(), pit_.max().z()), Surface::Earth);
  for (const Cell& vertex : gridOf(Cell::Constant(kQuadsPerDisplacement + 1)))
    brush.lifts.push_back(liftAt(first + vertex));
  return brush;
}

std::vector<Brush> Ground::brushes() const {
  std::vector<Brush> brushes;
  if (form_ == Form::Displacements) {
    for (const Cell& part : gridOf(Cell::Constant(kDisplacementsAcross)))
      brushes.push_back(displacementFrom(part * kQuadsPerDisplacement));
    return brushes;
  }
  for (const Cell& quad : gridOf(quads_)) {
    const std::array corners{pointAt(quad), pointAt(quad + Cell(1, 0)), pointAt(quad + Cell(1, 1)),
                             pointAt(quad + Cell(0, 1))};
    const int diagonal = quad.sum() % 2;
    for (const int first : {diagonal, diagonal + 2}) {
      const std::vector cap{corners[first], corners[(first + 1) % 4], corners[(first + 2) % 4]};
      std::vector base = cap;
      for (Point& corner : base) corner.z() = pit_.min().z();
      brushes.push_back({base, cap, Surface::Earth});
    }
  }
  return brushes;
}

int Ground::highestNear(const Point& point, int reach) const {
  const Rect near(point.head<2>().array() - reach, point.head<2>().array() + reach);
  int highest = 0;
  for (const Cell& quad : gridOf(quads_)) {
    if (!near.intersects(Rect(pointAt(quad).head<2>(), pointAt(quad + Cell::Ones()).head<2>()))) continue;
    for (const Cell& corner : gridOf({2, 2})) highest = std::max(highest, liftAt(quad + corner));
  }
  return pit_.max().z() + highest;
}

}  // namespace mapc::dungeon
