#include "world/plane_welding.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "geometry/tolerances.h"
#include "support/hash.h"

namespace mapc {
namespace {

/// The axial plane, on the grid if possible, that a side is all but on; or else its own.
Plane snapped(const Side& side) {
  const int axis = side.plane.dominantAxis();
  if (std::abs(side.plane.normal[axis]) < kParallelCosine) return side.plane;
  const auto [least, greatest] = distancesTo({Vec3::Unit(axis), 0}, side.winding);
  double dist = std::round((least + greatest) / 2);
  if (greatest - dist > kWeldDistance || dist - least > kWeldDistance) dist = (least + greatest) / 2;
  if (greatest - dist > kWeldDistance) return side.plane;
  const Plane axial{Vec3::Unit(axis), dist + 0.0};
  return side.plane.normal[axis] > 0 ? axial : axial.flipped();
}

/// The distinct planes so far, found by direction.
class PlaneWelder {
 public:
  void weld(Side& side) {
    const Plane canonical = side.plane.canonical();
    const std::array<double, 4> key{canonical.normal.x() + 0.0, canonical.normal.y() + 0.0, canonical.normal.z() + 0.0,
                                    canonical.dist + 0.0};
    int id = -1;
    if (const auto same = exact_.find(key); same != exact_.end()) {
      id = same->second;
    } else if (id = firstThrough(side); id < 0) {
      id = countOf(planes_);
      planes_.push_back(canonical);
      exact_.emplace(key, id);
      byDirection_[cellOf(canonical.normal)].push_back(id);
    }
    side.planeId = PlaneId{id};
    side.plane = planes_[id].normal.dot(side.plane.normal) > 0 ? planes_[id] : planes_[id].flipped();
  }

 private:
  using Cell = std::array<int, 3>;

  /// A plane and its opposite share a cell. The offset keeps the common directions away from the cells' borders.
  static Cell cellOf(const Vec3& normal, const Vec3& shift = Vec3::Zero()) {
    const Eigen::Array3i cell = ((normal.cwiseAbs() + shift).array() * 16 + 0.5).floor().cast<int>();
    return {cell.x(), cell.y(), cell.z()};
  }

  [[nodiscard]] int firstThrough(const Side& side) const {
    const Vec3 reach = Vec3::Constant(std::sqrt(2 - 2 * kParallelCosine));
    const Cell low = cellOf(side.plane.normal, -reach);
    const Cell high = cellOf(side.plane.normal, reach);
    int first = -1;
    for (int x = low[0]; x <= high[0]; ++x) {
      for (int y = low[1]; y <= high[1]; ++y) {
        for (int z = low[2]; z <= high[2]; ++z) {
          const auto cell = byDirection_.find({x, y, z});
          if (cell == byDirection_.end()) continue;
          const auto found = std::ranges::find_if(cell->second, [&](int id) { return fits(side, planes_[id]); });
          if (found != cell->second.end() && (first < 0 || *found < first)) first = *found;
        }
      }
    }
    return first;
  }

  static bool fits(const Side& side, const Plane& plane) {
    return std::ranges::all_of(side.winding,
                               [&](const Vec3& point) { return std::abs(plane.distanceTo(point)) <= kWeldDistance; }) &&
           std::abs(plane.normal.dot(side.plane.normal)) >= kParallelCosine;
  }

  std::vector<Plane> planes_;
  std::unordered_map<std::array<double, 4>, int, BytewiseHash> exact_;
  std::unordered_map<Cell, std::vector<int>, BytewiseHash> byDirection_;
};

}  // namespace

std::vector<int> weldPlanes(std::vector<Brush>& brushes) {
  struct Turn {
    Side* side;
    Plane original;
    double rank;
    int brush;
  };
  std::vector<Turn> turns;
  for (int b = 0; b < countOf(brushes); ++b) {
    for (Side& side : brushes[b].sides) {
      const Plane original = std::exchange(side.plane, snapped(side));
      // The larger a side is, the less its plane suffered from the rounding of its points. Axial planes are exact.
      turns.push_back(
          {&side, original, side.plane.isAxial() ? std::numeric_limits<double>::max() : area(side.winding), b});
    }
  }
  std::ranges::stable_sort(turns, std::greater{}, &Turn::rank);

  PlaneWelder welder;
  std::vector<int> moved;
  for (const Turn& turn : turns) {
    welder.weld(*turn.side);
    if (turn.side->plane != turn.original) moved.push_back(turn.brush);
  }
  std::ranges::sort(moved);
  moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
  return moved;
}

}  // namespace mapc
