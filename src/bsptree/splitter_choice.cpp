#include "bsptree/splitter_choice.h"

#include <algorithm>

#include <boost/container/small_vector.hpp>

#include "bsptree/plane_tally.h"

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
    Weights{1, 1, 3, 0, 3, 0.3, false, 2048, 48},
    Weights{3, 1, 3, 0, 3, 0.3, true, 0, 48},
    Weights{1.5, 0.5, 0, 0.15, 3, 0.05, false, 2048, 16},
    Weights{1, 0.5, 0, 0.15, 3, 0.1, false, 2048, 8},
};
static_assert(std::ranges::max(kWeights, {}, &Weights::candidates).candidates <= kMostTalliedPlanes);

/// All the splitters on one plane.
struct Candidate {
  const Splitter* first;
  int count;
  float area;
};

template <class T>
using Few = boost::container::small_vector<T, 64>;

Few<Candidate> candidatesAmong(std::span<const Splitter> splitters, const Wireframe& cell, const Weights& weights) {
  const bool takesHints =
      cell.bounds().sizes().maxCoeff() <= weights.hintReach && std::ranges::any_of(splitters, &Splitter::isHint);
  // Where one plane's splitters end cannot be predicted, so it decides no branch.
  Few<Candidate> candidates(splitters.size(), boost::container::default_init);
  Candidate* last = candidates.data();
  const Splitter* first = splitters.data();
  float area = 0;
  for (const Splitter& splitter : splitters) {
    const bool isNew = splitter.planeId != first->planeId;
    last += isNew ? 1 : 0;
    first = isNew ? &splitter : first;
    area = area * static_cast<float>(!isNew) + splitter.area;
    last->first = first;
    last->count = static_cast<int>(&splitter - first) + 1;
    last->area = area;
  }
  const auto hasNoHint = [](const Candidate& each) {
    return std::none_of(each.first, each.first + each.count, std::mem_fn(&Splitter::isHint));
  };
  candidates.resize((takesHints ? std::remove_if(candidates.data(), last + 1, hasNoHint) : last + 1) -
                    candidates.data());
  if (candidates.size() <= weights.candidates) return candidates;
  std::nth_element(
      candidates.data(), candidates.data() + weights.candidates, candidates.data() + candidates.size(),
      [](const Candidate& a, const Candidate& b) { return a.area != b.area ? a.area > b.area : a.first < b.first; });
  candidates.resize(weights.candidates);
  return candidates;
}

void tallyCandidates(std::span<const Candidate> candidates, std::span<const Splitter> splitters, const Wireframe& cell,
                     bool measuresHalves, PlaneTally& tally) {
  const Vec3 middle = cell.bounds().center();
  const auto place = [&](const Vec3& point, TallyPoint& local) {
    for (int axis = 0; axis < 3; ++axis) local[axis] = static_cast<float>(point[axis] - middle[axis]);
  };
  tally.normal = {};
  tally.dist = {};
  tally.count = countOf(candidates);
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Plane& plane = candidates[i].first->side->plane;
    for (int axis = 0; axis < 3; ++axis) tally.normal[axis][i] = static_cast<float>(plane.normal[axis]);
    tally.dist[i] = static_cast<float>(-plane.distanceTo(middle));
  }
  size_t groups = 0;
  for (const Splitter& splitter : splitters) groups += (splitter.winding.size() + 3) / 4;
  Few<CornerGroup> polygons(groups, boost::container::default_init);
  CornerGroup* group = polygons.data();
  for (const Splitter& splitter : splitters) {
    const size_t count = splitter.winding.size();
    for (size_t first = 0; first < count; first += 4, ++group) {
      for (size_t i = 0; i < 4; ++i) place(splitter.winding[std::min(first + i, count - 1)], group->corners[i]);
      group->isLast = first + 4 >= count;
    }
  }
  Few<std::array<TallyPoint, 2>> edges(measuresHalves ? cell.edges().size() : 0, boost::container::default_init);
  for (size_t i = 0; i < edges.size(); ++i) {
    for (const int end : {0, 1}) place(cell.corners()[cell.edges()[i].ends[end]], edges[i][end]);
  }
  tallyPlanes(tally, {polygons.data(), polygons.size()}, kContactDistance, {edges.data(), edges.size()});
}

/// Low for a plane that takes many polygons out of play, cuts few, and leaves the rest in short cells.
double cost(const Candidate& candidate, const PlaneTally& tally, size_t lane, double splitters, double squaredLength,
            const Weights& weights) {
  const double front = tally.inFront[lane];
  const double back = tally.behind[lane];
  const double cuts = tally.cut[lane];
  if (weights.peels && std::min(front, back) == 0) return -1e9 - candidate.count;
  return (weights.cut * cuts - weights.coplanar * candidate.count) / std::sqrt(splitters) +
         weights.sprawl *
             ((front + 1) * tally.squaredLength[kFront][lane] + (back + 1) * tally.squaredLength[kBack][lane]) /
             ((front + back - cuts + 2) * squaredLength) +
         (candidate.first->side->plane.isAxial() ? 0 : weights.slant) +
         weights.imbalance * std::abs(front - back) / splitters - weights.area * candidate.area / squaredLength;
}

}  // namespace

const Splitter& chooseSplitter(std::span<const Splitter> splitters, const Wireframe& cell, TreeGoal goal) {
  if (splitters.front().planeId == splitters.back().planeId || cell.empty()) return splitters.front();
  const Weights& weights = kWeights.at(static_cast<size_t>(goal));
  const Few<Candidate> candidates = candidatesAmong(splitters, cell, weights);
  PlaneTally tally;
  tallyCandidates({candidates.data(), candidates.size()}, splitters, cell, weights.sprawl > 0, tally);

  const double squaredLength = cell.bounds().diagonal().squaredNorm() + kOnPlane;
  std::tuple best{std::numeric_limits<double>::infinity(), 0.0F, &splitters.front()};
  for (size_t i = 0; i < candidates.size(); ++i) {
    best = std::min(best, {cost(candidates[i], tally, i, countOf(splitters), squaredLength, weights),
                           -candidates[i].area, candidates[i].first});
  }
  return *std::get<const Splitter*>(best);
}

}  // namespace mapc
