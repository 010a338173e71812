#include "bsptree/splitter_choice.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

// The weights were chosen, on nine real maps at once, for the tightest PVS from the fewest clusters.
/// What it costs to leave cells as long as they were, against cutting polygons.
constexpr double kSprawlWeight = 3;
/// A slanted plane makes wedges, which are long and see far.
constexpr double kSlantCost = 1;

/// A hint goes first once its cell is this small. Sooner, its plane would cut up the whole map.
constexpr double kHintReach = 2048;

/// Only the planes with the most area are tried.
constexpr size_t kMostCandidates = 48;
constexpr size_t kMostDraftCandidates = 4;

/// All the splitters on one plane.
struct Candidate {
  const Splitter* first;
  int count;
  double area;
  bool isHint;
};

std::vector<Candidate> candidatesAmong(std::span<const Splitter> splitters, const Polytope& cell) {
  std::vector<Candidate> candidates;
  for (const Splitter& splitter : splitters) {
    if (candidates.empty() || candidates.back().first->side->planeId != splitter.side->planeId) {
      candidates.push_back({&splitter, 0, 0, false});
    }
    ++candidates.back().count;
    candidates.back().area += splitter.area;
    candidates.back().isHint |= splitter.isHint;
  }
  if (cell.bounds().sizes().maxCoeff() <= kHintReach && std::ranges::any_of(candidates, &Candidate::isHint)) {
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
double knob(const char* n, double d) {
  const char* v = getenv(n);
  return v ? atof(v) : d;
}
const double KA = knob("KA", 1), KB = knob("KB", 0.3), KC = knob("KC", 0.3), KD = knob("KD", 1), KE = knob("KE", 0);
double cost(const Candidate& candidate, std::span<const Splitter> splitters, const Polytope& cell, TreeGoal goal) {
  const Plane& plane = candidate.first->side->plane;
  const bool isAxial = plane.isAxial();
  int front = 0;
  int back = 0;
  int cuts = 0;
  for (const Splitter& splitter : splitters) {
    auto [least, greatest] = plane.distancesTo(splitter.bounds);
    if (!isAxial && least < 0 && greatest > 0) std::tie(least, greatest) = distancesTo(plane, splitter.winding);
    const bool inFront = greatest > kContactDistance;
    const bool behind = least < -kContactDistance;
    front += inFront ? 1 : 0;
    back += behind ? 1 : 0;
    cuts += inFront && behind ? 1 : 0;
  }
  if (goal == TreeGoal::FewNodes) {
    const double n = static_cast<double>(splitters.size());
    return (cuts - KD * candidate.count) / std::sqrt(n) + KA * std::abs(front - back) / n + (isAxial ? 0 : KB) -
           KE * candidate.area / cell.bounds().diagonal().squaredNorm();
  }
  const auto [inFront, behind] = boxesOfHalves(cell, plane);
  const double sprawl = ((front + 1) * squaredLength(inFront) + (back + 1) * squaredLength(behind)) /
                        ((front + back - cuts + 2) * squaredLength(cell.bounds()) + kOnPlane);
  return (cuts - candidate.count) / std::sqrt(splitters.size()) + kSprawlWeight * sprawl + (isAxial ? 0 : kSlantCost);
}

}  // namespace

const Splitter& chooseSplitter(std::span<const Splitter> splitters, const Polytope& cell, TreeGoal goal) {
  std::vector<Candidate> candidates = candidatesAmong(splitters, cell);
  if (candidates.size() == 1) return *candidates.front().first;

  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::area);
  candidates.resize(std::min(candidates.size(), goal == TreeGoal::Draft ? kMostDraftCandidates : kMostCandidates));

  const Splitter* best = candidates.front().first;
  double least = std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : candidates) {
    if (const double value = cost(candidate, splitters, cell, goal); value < least) {
      least = value;
      best = candidate.first;
    }
  }
  return *best;
}

}  // namespace mapc
