#include "pvs/pvs.h"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <numeric>

#include "pvs/beam_flow.h"
#include "pvs/chain_walk.h"
#include "pvs/flood_bound.h"
#include "world/share_out.h"

namespace mapc {
namespace {

/// Results of one wave bound the flows of the next. Their number is fixed, so that the threads do not show.
constexpr int kWaves = 128;
/// Enough to keep many cores busy.
constexpr int kSmallestWave = 48;

/// On real maps this shows 1% more pairs of clusters than the classic walk. Finer beams take off only a third of that.
constexpr BeamPrecision kPrecision{4, 1.3F};
/// For each passage. With these, real maps show fewer pairs than the classic walk, and open ones still end.
constexpr int kMostChainSteps = 30000;

/// All that the cluster's exits might let it see.
void gatherRow(const FlowGraph& graph, const BitMatrix& bounds, int cluster, BitMatrix::Row row) {
  std::ranges::fill(row, 0);
  setBit(row, cluster);
  for (const Passage exit : graph.exitsOf(cluster)) {
    setBit(row, exit.to);
    addBits(row, bounds[exit.number]);
  }
}

/// Sight goes both ways, so a cluster that cannot see `viewer` is not seen by it.
void keepMutual(BitMatrix::Row row, int viewer, const BitMatrix& seen) {
  forEachBit(row, [&](int other) {
    if (!testBit(seen[other], viewer)) clearBit(row, other);
  });
}

using Flow = std::function<void(const FlowTask&, BitMatrix::Row visible)>;

/// Replaces each passage's bound by what a flow finds through it. `seen` is kept as gatherRow() makes it.
void tighten(const FlowGraph& graph, std::string_view step, const Flow& flowThrough, BitMatrix& bounds, BitMatrix& seen,
             Runner& runner) {
  std::vector<int> sizes(graph.passageCount());
  for (int number = 0; number < countOf(sizes); ++number) sizes[number] = countBits(bounds[number]);
  std::vector<int> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int number) { return sizes[number]; });
  const double work = std::accumulate(sizes.begin(), sizes.end(), 1.0);

  // Only clusters' rows are wanted in the end, so what one exit has shown, the others need not look for.
  BitMatrix known(graph.clusterCount(), graph.clusterCount());

  const int waveSize = std::max(countOf(order) / kWaves + 1, kSmallestWave);
  double done = 0;
  for (int first = 0; first < countOf(order); first += waveSize) {
    const std::span wave = Range{first, std::min(waveSize, countOf(order) - first)}.of(order);
    const double before = done;
    for (const int number : wave) done += sizes[number];
    std::vector<std::vector<BitMatrix::Word>> found(wave.size());
    const auto flow = [&](int item) {
      const Passage source = graph.passage(wave[item]);
      const int viewer = graph.clusterBehind(source);
      std::vector might(bounds[source.number].begin(), bounds[source.number].end());
      keepMutual(might, viewer, seen);
      std::vector<BitMatrix::Word> visible(might.size());
      std::ranges::transform(might, known[viewer], visible.begin(), std::bit_and{});
      flowThrough({graph, bounds, source, might}, visible);
      return visible;
    };
    shareOut(runner, step, countOf(wave), flow, into(found), {before / work, done / work});

    for (int item = 0; item < countOf(wave); ++item) std::ranges::copy(found[item], bounds[wave[item]].begin());
    for (const int number : wave) {
      const int cluster = graph.clusterBehind(graph.passage(number));
      gatherRow(graph, bounds, cluster, seen[cluster]);
      addBits(known[cluster], bounds[number]);
    }
  }
}

}  // namespace

Visibility computeVisibility(const PortalGraph& portals, Quality quality, Runner& runner, const BitMatrix& inRange) {
  const FlowGraph graph(portals);
  const int clusters = graph.clusterCount();
  BitMatrix bounds = floodBounds(graph, runner);
  for (int number = 0; number < graph.passageCount() && inRange.rows() > 0; ++number)
    std::ranges::transform(bounds[number], inRange[graph.clusterBehind(graph.passage(number))], bounds[number].begin(),
                           std::bit_and{});
  BitMatrix seen(clusters, clusters);
  for (int cluster = 0; cluster < clusters; ++cluster) gatherRow(graph, bounds, cluster, seen[cluster]);
  if (quality != Quality::Fast) {
    tbb::enumerable_thread_specific<FlowScratch> scratches;

    const auto beams = [&](const FlowTask& task, BitMatrix::Row visible) {
      flowBeams(task, kPrecision, visible, scratches.local());
    };
    tighten(graph, "portal flow", beams, bounds, seen, runner);
  }
  if (quality >= Quality::Final) {
    const auto chains = [&](const FlowTask& task, BitMatrix::Row visible) {
      walkChains(task, kMostChainSteps, visible);
    };
    tighten(graph, "portal chains", chains, bounds, seen, runner);
  }

  Visibility visibility{seen, BitMatrix(clusters, clusters)};
  runner.forEach("visible sets", clusters, [&](int cluster) { keepMutual(visibility.pvs[cluster], cluster, seen); });
  runner.forEach("audible sets", clusters, [&](int cluster) {
    forEachBit(visibility.pvs[cluster], [&](int other) { addBits(visibility.pas[cluster], visibility.pvs[other]); });
  });
  return visibility;
}

}  // namespace mapc
