#include "world/plane_welding.h"

#include <algorithm>
#include <map>

#include "geometry/tolerances.h"
#include "support/bytewise_map.h"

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

/// Says which planes a brush's sides may take.
struct CutLimit {
  const Brush& brush;
  std::optional<double> deepest;

  /// The plane may face either way.
  [[nodiscard]] bool allows(const Side& side, const Plane& plane) const {
    if (!deepest || plane.normal == side.plane.normal) return true;
    const Plane outward = plane.normal.dot(side.plane.normal) > 0 ? plane : plane.flipped();
    return std::ranges::all_of(brush.sides,
                               [&](const Side& each) { return distancesTo(outward, each.winding).second <= *deepest; });
  }
};

/// The distinct planes so far, found by direction.
class PlaneWelder {
 public:
  void weld(Side& side, const CutLimit& limit) {
    const Plane canonical = side.plane.canonical();
    const std::array<double, 4> key{canonical.normal.x() + 0.0, canonical.normal.y() + 0.0, canonical.normal.z() + 0.0,
                                    canonical.dist + 0.0};
    int id = -1;
    if (const auto same = exact_.find(key); same != exact_.end()) {
      id = same->second;
    } else if (id = firstThrough(side, limit); id < 0) {
      id = countOf(planes_);
      planes_.push_back(canonical);
      exact_.emplace(key, id);
      byDirection_[cellOf(canonical.normal)].emplace(std::abs(canonical.dist), id);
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

  [[nodiscard]] int firstThrough(const Side& side, const CutLimit& limit) const {
    // The wider the side, the less a plane through all its corners can be turned, and so moved at the origin.
    const double turn = std::min(std::sqrt(2 - 2 * kParallelCosine), 5 * kWeldDistance / width(side.winding));
    const double shift = 3 * kWeldDistance + turn * centre(side.winding).norm();
    const Cell low = cellOf(side.plane.normal, Vec3::Constant(-turn));
    const Cell high = cellOf(side.plane.normal, Vec3::Constant(turn));
    int first = -1;
    for (int x = low[0]; x <= high[0]; ++x) {
      for (int y = low[1]; y <= high[1]; ++y) {
        for (int z = low[2]; z <= high[2]; ++z) {
          const auto cell = byDirection_.find({x, y, z});
          if (cell == byDirection_.end()) continue;
          for (auto known = cell->second.lower_bound(std::abs(side.plane.dist) - shift);
               known != cell->second.end() && known->first <= std::abs(side.plane.dist) + shift; ++known) {
            if ((first < 0 || known->second < first) && fits(side, planes_[known->second]) &&
                limit.allows(side, planes_[known->second]))
              first = known->second;
          }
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
  BytewiseMap<std::array<double, 4>, int> exact_;
  BytewiseMap<Cell, std::multimap<double, int>> byDirection_;  ///< And then by distance from the origin.
};

}  // namespace

std::vector<int> weldPlanes(std::vector<Brush>& brushes, std::optional<double> deepestCut) {
  struct Turn {
    Side* side;
    double area;
    int brush;
  };
  PlaneWelder welder;
  std::vector<int> moved;
  const auto weld = [&](Side& side, const Plane& original, int brush) {
    welder.weld(side, {brushes[brush], deepestCut});
    if (side.plane != original) moved.push_back(brush);
  };
  // Axial planes are exact, so they go first. The larger any other side is, the less its plane suffered from the
  // rounding of its points.
  std::vector<Turn> turns;
  for (int b = 0; b < countOf(brushes); ++b) {
    for (Side& side : brushes[b].sides) {
      const Plane original = side.plane;
      if (const Plane axial = snapped(side); CutLimit{brushes[b], deepestCut}.allows(side, axial)) side.plane = axial;
      side.plane.isAxial() ? weld(side, original, b) : turns.push_back({&side, area(side.winding), b});
    }
  }
  std::ranges::stable_sort(turns, std::greater{}, &Turn::area);
  for (const Turn& turn : turns) weld(*turn.side, Plane(turn.side->plane), turn.brush);
  std::ranges::sort(moved);
  moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
  return moved;
}

}  // namespace mapc
