#include "pvs/sight_chain.h"

#include <algorithm>
#include <queue>

#include "geometry/edges.h"
#include "support/hash.h"
#include "support/indices.h"
#include "world/tree.h"

namespace mapc {
namespace {

constexpr int kLinesTried = 4096;
/// The number of chains grows exponentially, so the search ends after this many portals.
constexpr int kMostSteps = 300000;
constexpr double kGrazing = 0.05;

/// Keeps the part in front of the plane, unless that only grazes it.
void keepClearOf(Winding& winding, const Plane& plane) {
  if (distancesTo(plane, winding).second <= kGrazing) winding.clear();
  keepBehind(winding, plane.flipped());
}

/// Cuts `target` by each plane through an edge of `a` and a corner of `b` that has the two on opposite sides.
void cutBySeparators(const Winding& a, const Winding& b, bool keepSideOfB, Winding& target) {
  for (size_t i = 0; i < a.size(); ++i) {
    for (const Vec3& corner : b) {
      const Vec3 normal = (a[(i + 1) % a.size()] - a[i]).cross(corner - a[i]);
      if (normal.norm() < 1e-3) continue;
      for (const Plane& plane :
           {Plane::through(corner, normal.normalized()), Plane::through(corner, -normal.normalized())}) {
        const auto [leastA, greatestA] = distancesTo(plane, a);
        const auto [leastB, greatestB] = distancesTo(plane, b);
        if (greatestA < 1e-4 && leastB > -1e-4 && leastA < -kGrazing && greatestB > kGrazing)
          keepClearOf(target, keepSideOfB ? plane : plane.flipped());
      }
    }
  }
}

void cutToSight(const Winding& from, const Winding& through, Winding& target) {
  cutBySeparators(from, through, true, target);
  cutBySeparators(through, from, false, target);
}

/// Toward a corner as often as not, where the last sightlines are.
Vec3 randomPointOn(const Winding& winding, uint64_t key) {
  Vec3 sum = Vec3::Zero();
  double weights = 0;
  for (size_t corner = 0; corner < winding.size(); ++corner) {
    const double weight = std::pow(keyedRandom(scramble(key) + corner), 4) + 1e-3;
    sum += weight * winding[corner];
    weights += weight;
  }
  return sum / weights;
}

class ChainFinder {
 public:
  ChainFinder(const PortalGraph& graph, const std::array<int, 2>& clusters, const std::vector<bool>& allowed)
      : graph_(graph),
        clusters_(clusters),
        allowed_(allowed),
        exits_(graph.clusterCount),
        isEntered_(graph.clusterCount) {
    for (int index = 0; index < countOf(graph.portals); ++index) {
      const Portal& portal = graph.portals[index];
      exits_[portal.cells[kBack]].push_back({index, portal.cells[kFront], portal.plane});
      exits_[portal.cells[kFront]].push_back({index, portal.cells[kBack], portal.plane.flipped()});
    }
  }

  /// The portals that a line passes on its way from the first cluster to the second, if it gets there.
  [[nodiscard]] std::optional<std::vector<int>> along(const Vec3& from, const Vec3& to) const {
    std::vector<int> chain;
    for (int cluster = clusters_[0]; cluster != clusters_[1];) {
      const auto exit = std::ranges::find_if(exits_[cluster], [&](const Exit& each) { return passes(each, from, to); });
      if (exit == exits_[cluster].end() || chain.size() > exits_.size()) return std::nullopt;
      chain.push_back(exit->portal);
      cluster = exit->cluster;
    }
    return chain;
  }

  /// Tries lines between the portals of the two clusters.
  [[nodiscard]] std::optional<SightChain> anyLine() const {
    const auto windingOf = [&](int end, uint64_t key) -> const Winding& {
      const std::vector<Exit>& exits = exits_[clusters_[end]];
      return graph_.portals[exits[scramble(2 * key + end) % exits.size()].portal].winding;
    };
    for (uint64_t key = 0; key < kLinesTried; ++key) {
      if (std::optional<SightChain> chain = lineBetween(windingOf(0, key), windingOf(1, key), key)) return chain;
    }
    return std::nullopt;
  }

  /// Follows every chain that some line may pass, toward `goal` first.
  std::optional<SightChain> search(const Vec3& goal) {
    for (std::vector<Exit>& exits : exits_) {
      std::ranges::stable_sort(exits, {}, [&](const Exit& exit) {
        return boundsOf(graph_.portals[exit.portal].winding).squaredExteriorDistance(goal);
      });
    }
    isEntered_[clusters_[0]] = true;
    for (const Exit& exit : exits_[clusters_[0]]) {
      if (std::optional<SightChain> chain =
              enter(exit, {graph_.portals[exit.portal].winding, exit.plane, {}, exit.plane}))
        return chain;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool wasCutShort() const { return steps_ > kMostSteps; }

  /// The shortest by the middles of its portals. Empty where there is none.
  [[nodiscard]] std::vector<int> route(const Vec3& from) const {
    using Step = std::tuple<double, int, int>;  // the length so far, a cluster, and the portal into it
    std::priority_queue<Step, std::vector<Step>, std::greater<>> pending;
    std::vector<std::optional<int>> entrances(exits_.size());
    for (pending.emplace(0, clusters_[0], -1); !pending.empty() && !entrances[clusters_[1]];) {
      const auto [length, cluster, portal] = pending.top();
      pending.pop();
      if (entrances[cluster]) continue;
      entrances[cluster] = portal;
      const Vec3 here = portal < 0 ? from : centre(graph_.portals[portal].winding);
      for (const Exit& exit : exits_[cluster])
        pending.emplace(length + (centre(graph_.portals[exit.portal].winding) - here).norm(), exit.cluster,
                        exit.portal);
    }
    std::vector<int> chain;
    for (int cluster = clusters_[1]; entrances[cluster].value_or(-1) >= 0;) {
      const auto [front, back] = graph_.portals[chain.emplace_back(entrances[cluster].value_or(-1))].cells;
      cluster = front == cluster ? back : front;
    }
    std::ranges::reverse(chain);
    return chain;
  }

 private:
  struct Exit {
    int portal;
    int cluster;  ///< That it leads to,
    Plane plane;  ///< and that this faces.
  };

  [[nodiscard]] bool passes(const Exit& exit, const Vec3& from, const Vec3& to) const {
    // A line on the grid runs along the edges of portals.
    constexpr double kSlack = 1e-3;
    const double start = exit.plane.distanceTo(from);
    const double end = exit.plane.distanceTo(to);
    if (start > kSlack || end < -kSlack || end <= start) return false;
    const Vec3 crossing = from + (to - from) * (start / (start - end));
    const Winding& winding = graph_.portals[exit.portal].winding;
    return distanceBeyondEdges(winding, areaVector(winding).normalized(), crossing) <= kSlack;
  }

  [[nodiscard]] std::optional<SightChain> lineBetween(const Winding& first, const Winding& last, uint64_t key) const {
    const std::array ends{randomPointOn(first, 2 * key), randomPointOn(last, 2 * key + 1)};
    std::optional<std::vector<int>> chain = along(ends[0], ends[1]);
    if (!chain) return std::nullopt;
    return SightChain{SightChain::Kind::Sightline, *std::move(chain), ends};
  }

  std::optional<SightChain> enter(const Exit& by, const PortalSight& sight) {
    std::optional<SightChain> found;
    if (by.cluster == clusters_[1]) {
      for (uint64_t key = 0; key < kLinesTried && !found && !sight.pass.empty(); ++key)
        found = lineBetween(sight.source, sight.pass, key);
      return found.value_or(SightChain{SightChain::Kind::Sliver, {by.portal}});
    }
    isEntered_[by.cluster] = true;
    for (const Exit& exit : exits_[by.cluster]) {
      if (found || isEntered_[exit.cluster] || !allowed_[exit.cluster] || ++steps_ > kMostSteps) continue;
      if (const std::optional<PortalSight> onward = sight.through(graph_.portals[exit.portal].winding, exit.plane))
        found = enter(exit, *onward);
    }
    isEntered_[by.cluster] = false;
    if (found && found->kind == SightChain::Kind::Sliver) found->portals.insert(found->portals.begin(), by.portal);
    return found;
  }

  const PortalGraph& graph_;
  std::array<int, 2> clusters_;
  const std::vector<bool>& allowed_;
  std::vector<std::vector<Exit>> exits_;  ///< Per cluster.
  std::vector<bool> isEntered_;
  int steps_ = 0;
};

}  // namespace

std::optional<PortalSight> PortalSight::through(Winding next, const Plane& plane) const {
  keepClearOf(next, sourcePlane);
  keepClearOf(next, passPlane);
  if (next.empty()) return std::nullopt;
  Winding narrowed = source;
  keepClearOf(narrowed, plane.flipped());
  if (!pass.empty() && !narrowed.empty()) cutToSight(narrowed, pass, next);
  if (!pass.empty() && !next.empty()) cutToSight(next, pass, narrowed);
  if (next.empty() || narrowed.empty()) return std::nullopt;
  return PortalSight{std::move(narrowed), sourcePlane, std::move(next), plane};
}

SightChain findSightChain(const PortalGraph& graph, const std::array<int, 2>& clusters,
                          const std::array<Vec3, 2>& points, const std::vector<bool>& allowed) {
  using enum SightChain::Kind;
  ChainFinder finder(graph, clusters, allowed);
  if (std::optional<std::vector<int>> chain = finder.along(points[0], points[1]))
    return {Straight, *std::move(chain), points};
  std::vector<int> route = finder.route(points[0]);
  if (route.empty()) return {None};
  std::optional<SightChain> chain = finder.anyLine();
  if (!chain) chain = finder.search(points[1]);
  return chain.value_or(SightChain{finder.wasCutShort() ? Undecided : Route, std::move(route)});
}

}  // namespace mapc
