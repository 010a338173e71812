#include "bsptree/splitter_choice.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// What a plane is charged for, and how hard the search for one is.
struct Weights {
  double cut;       ///< For each polygon that it cuts,
  double coplanar;  ///< less this for each that it takes out of play.
  double sprawl;    ///< For leaving cells as long as they were.
  double imbalance;
  double area;   ///< Less this for covering the cell's whole section.
  double slant;  ///< A slanted plane makes wedges, which are long and see far.
  bool peels;    ///< A plane with all the polygons on one side goes first, before any other can cut its faces.
  /// A hint goes first once its cell is this small. Sooner, its plane would cut up the whole map.
  double hintReach;
  size_t candidates;  ///< Only the planes with the most area are tried.
};

// By TreeGoal. Each row was chosen on eight or more real maps at once.
constexpr std::array kWeights{
    Weights{1, 1, 3, 0, 0, 1, false, 2048, 48},
    Weights{3, 1, 3, 0, 0, 1, true, 0, 48},
    Weights{1, 0.5, 0, 0.15, 3, 0.1, false, 2048, 24},
    Weights{1, 1, 3, 0, 0, 1, false, 2048, 4},
};

/// All the splitters on one plane.
struct Candidate {
  const Splitter* first;
  int count;
  double area;
  bool isHint;
};

std::vector<Candidate> candidatesAmong(std::span<const Splitter> splitters, const Polytope& cell, double hintReach) {
  std::vector<Candidate> candidates;
  for (const Splitter& splitter : splitters) {
    if (candidates.empty() || candidates.back().first->side->planeId != splitter.side->planeId) {
      candidates.push_back({&splitter, 0, 0, false});
    }
    ++candidates.back().count;
    candidates.back().area += splitter.area;
    candidates.back().isHint |= splitter.isHint;
  }
  if (cell.bounds().sizes().maxCoeff() <= hintReach && std::ranges::any_of(candidates, &Candidate::isHint)) {
    std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.isHint; });
  }
  return candidates;
}

/// The boxes of the cell's parts in front of the plane and behind it.
std::array<Bounds, 2> boxesOfHalves(const Polytope& cell, const Plane& plane) {
  std::array<Bounds, 2> halves;
  for (const Polytope::Facet& facet : cell.facets()) {
    const Vec3* from = &facet.winding.back();
    double before = plane.distanceTo(*from);
    for (const Vec3& to : facet.winding) {
      const double here = plane.distanceTo(to);
      halves[here > 0 ? 0 : 1].extend(to);
      if (here > 0 && before <= 0) {
        for (Bounds& half : halves) half.extend(Vec3(to + (*from - to) * (here / (here - before))));
      }
      from = &to;
      before = here;
    }
  }
  return halves;
}

double squaredLength(const Bounds& box) { return box.isEmpty() ? 0 : box.diagonal().squaredNorm(); }

/// Low for a plane that takes many polygons out of play, cuts few, and leaves the rest in short cells.
double cost(const Candidate& candidate, std::span<const Splitter> splitters, const Polytope& cell,
            const Weights& weights) {
  const Plane& plane = candidate.first->side->plane;
  const bool isAxial = plane.isAxial();
  const int axis = plane.dominantAxis();
  const Plane upward = plane.canonical();
  int front = 0;
  int back = 0;
  int cuts = 0;
  for (const Splitter& splitter : splitters) {
    auto [least, greatest] =
        isAxial ? std::pair(splitter.bounds.min()[axis] - upward.dist, splitter.bounds.max()[axis] - upward.dist)
                : upward.distancesTo(splitter.bounds);
    if (!isAxial && least < 0 && greatest > 0) std::tie(least, greatest) = distancesTo(upward, splitter.winding);
    const bool inFront = greatest > kContactDistance;
    const bool behind = least < -kContactDistance;
    front += inFront ? 1 : 0;
    back += behind ? 1 : 0;
    cuts += inFront && behind ? 1 : 0;
  }
  if (!plane.isCanonical()) std::swap(front, back);
  if (weights.peels && std::min(front, back) == 0) return -1e9 - candidate.count;
  const double size = squaredLength(cell.bounds());
  double total = (weights.cut * cuts - weights.coplanar * candidate.count) / std::sqrt(splitters.size());
  if (weights.sprawl > 0) {
    const auto [inFront, behind] = boxesOfHalves(cell, plane);
    total += weights.sprawl * (((front + 1) * squaredLength(inFront) + (back + 1) * squaredLength(behind)) /
                               ((front + back - cuts + 2) * size + kOnPlane));
  }
  return total + (isAxial ? 0 : weights.slant) + weights.imbalance * std::abs(front - back) / countOf(splitters) -
         weights.area * candidate.area / (size + kOnPlane);
}

}  // namespace

const Splitter& chooseSplitter(std::span<const Splitter> splitters, const Polytope& cell, TreeGoal goal) {
  const Weights& weights = kWeights.at(static_cast<size_t>(goal));
  std::vector<Candidate> candidates = candidatesAmong(splitters, cell, weights.hintReach);
  if (candidates.size() == 1) return *candidates.front().first;

  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::area);
  candidates.resize(std::min(candidates.size(), weights.candidates));

  const Splitter* best = candidates.front().first;
  double least = std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : candidates) {
    if (const double value = cost(candidate, splitters, cell, weights); value < least) {
      least = value;
      best = candidate.first;
    }
  }
  return *best;
}

}  // namespace mapc
