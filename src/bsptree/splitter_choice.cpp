#include "bsptree/splitter_choice.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

double env(const char* name, double fallback) { const char* v = getenv(name); return v ? atof(v) : fallback; }
const double kA = env("TA", 1), kB = env("TB", 0.2), kC = env("TC", 1), kD = env("TD", 0.0), kE = env("TE", 0.1), kF = env("TF", 0), kG=env("TG",0);

constexpr size_t kMostCandidates = 48;
constexpr size_t kMostDraftCandidates = 4;

/// All the splitters on one plane.
struct Candidate {
  const Splitter* first;
  int count;
  double area;
  bool isHint;
};

std::vector<Candidate> candidatesAmong(std::span<const Splitter> splitters) {
  std::vector<Candidate> candidates;
  for (const Splitter& splitter : splitters) {
    if (candidates.empty() || candidates.back().first->side->planeId != splitter.side->planeId) {
      candidates.push_back({&splitter, 0, 0, false});
    }
    ++candidates.back().count;
    candidates.back().area += splitter.area;
    candidates.back().isHint |= splitter.isHint;
  }
  if (std::ranges::any_of(candidates, &Candidate::isHint)) {
    std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.isHint; });
  }
  return candidates;
}

double cost(const Candidate& candidate, std::span<const Splitter> splitters, const Polytope& cell, double totalArea) {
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
  const double n = static_cast<double>(splitters.size());
  const double section = area(cell.section(plane));
  const double covered = candidate.area / std::max(section, 1e-6);
  return (kA * cuts - kD * candidate.count + kG * std::abs(front - back)) / std::sqrt(n) + kB * std::abs(front - back) / n - kC * covered + (isAxial ? 0 : kE) - kF * candidate.area / totalArea;
}

}  // namespace

const Splitter& chooseSplitter(std::span<const Splitter> splitters, const Polytope& cell, bool isDraft) {
  std::vector<Candidate> candidates = candidatesAmong(splitters);
  if (candidates.size() == 1) return *candidates.front().first;
  double totalArea = 1e-9;
  for (const Candidate& candidate : candidates) totalArea += candidate.area;
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::area);
  candidates.resize(std::min(candidates.size(), isDraft ? kMostDraftCandidates : kMostCandidates));

  const Splitter* best = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : candidates) {
    if (const double value = cost(candidate, splitters, cell, totalArea); value < least) {
      least = value;
      best = candidate.first;
    }
  }
  return *best;
}

}  // namespace mapc
