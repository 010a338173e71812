// Classic portal flow follows every chain of portals from the source by itself, and in open maps the number of
// chains is exponential. But what can be seen beyond a portal depends only on which lines get that far, not on
// the way that they came. So each passage keeps a few beams, each the lines from the source through one part
// of the passage's portal, and a line that arrives by another way is merged into one of them.
// A merged beam holds all the lines of both, and some more, so nothing visible is ever lost. A beam flows on
// only when it has grown, and the nearest goes first, so that most have all their lines before they do.

#include "pvs/beam_flow.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pvs/beam_flow.cpp"  // NOLINT
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "pvs/beam_geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

using Word = BitMatrix::Word;
using WordLanes = hn::CappedTag<Word, 8>;

class BeamFlow {
 public:
  BeamFlow(const FlowTask& task, BitMatrix::Row visible, FlowScratch& scratch)
      : task_(task),
        graph_(task.graph),
        source_(graph_.portalOf(task.source)),
        sourcePlane_(graph_.planeOf(task.source)),
        directions_(extentDirections()),
        visible_(visible),
        words_(visible.size()),
        scratch_(scratch),
        might_(words_),
        onward_(words_) {
    scratch_.beams.clear();
    scratch_.parts.clear();
    scratch_.firstBeams.resize(graph_.passageCount(), -1);
    traceOutline(source_.polygon, source_, sourceOutline_);
  }

  void run() {
    std::ranges::copy(task_.might, might_.begin());
    for (const Passage exit : graph_.exitsOf(task_.source.to)) start(exit);
    while (!scratch_.queue.empty()) {
      std::ranges::pop_heap(scratch_.queue, std::greater{});
      const auto index = static_cast<uint32_t>(scratch_.queue.back());
      scratch_.queue.pop_back();
      scratch_.beams[index].isQueued = false;
      if (intersect(mightOf(index), mightOf(index), might_.data()))
        advance(scratch_.beams[index].passage, scratch_.parts[index]);
    }
    for (const Beam& beam : scratch_.beams) scratch_.firstBeams[beam.passage.number] = -1;
  }

 private:
  HWY_INLINE Word* mightOf(size_t beam) { return &scratch_.mights[beam * words_]; }

  /// Stores what is in both rows, and returns whether any of that is not yet known to be visible.
  HWY_INLINE bool intersect(const Word* a, const Word* b, Word* both) const {
    const WordLanes d;
    auto unseen = hn::Zero(d);
    for (size_t i = 0; i < words_; i += hn::Lanes(d)) {
      const auto bits = hn::And(hn::LoadU(d, a + i), hn::LoadU(d, b + i));
      hn::StoreU(bits, d, both + i);
      unseen = hn::Or(unseen, hn::AndNot(hn::LoadU(d, &visible_[i]), bits));
    }
    return !hn::AllTrue(d, hn::Eq(unseen, hn::Zero(d)));
  }

  /// Whether any exit of a convex cluster can be seen from the way in is a matter of their two planes alone.
  void start(Passage exit) {
    if (!testBit(might_, exit.to) || isOnPlaneOf(task_.source, exit)) return;
    const FlowPortal& portal = graph_.portalOf(exit);
    LanePolygon pass = portal.polygon;
    if (!keepInFront(pass, sourcePlane_) || !reachesInFront(source_.polygon, graph_.planeOf(exit).flipped())) return;
    setBit(visible_, exit.to);
    if (!intersect(might_.data(), task_.bounds[exit.number].data(), onward_.data())) return;
    Extent part;
    measureExtent(pass, portal, directions_, part);
    offer(exit, part);
  }

  [[nodiscard]] HWY_INLINE bool isOnPlaneOf(Passage a, Passage b) const {
    const FlowPlane& p = graph_.portalOf(a).plane;
    const FlowPlane& q = graph_.portalOf(b).plane;
    return p.dist == q.dist && p.normal == q.normal;
  }

  /// Lists the exits that lead to something which the beam in hand has yet to find.
  HWY_INLINE size_t findOpenExits(int cluster) {
    const std::span<const Passage> exits = graph_.exitsOf(cluster);
    if (scratch_.exits.size() < exits.size()) scratch_.exits.resize(exits.size());
    size_t count = 0;
    // There is no telling which way these tests go, so they decide no branch.
    for (const Passage exit : exits) {
      scratch_.exits[count] = exit;
      count += testBit(might_, exit.to) ? 1 : 0;
    }
    const size_t reachable = std::exchange(count, 0);
    for (size_t i = 0; i < reachable; ++i) {
      const Passage exit = scratch_.exits[count] = scratch_.exits[i];
      hwy::Prefetch(&graph_.portalOf(exit).polygon);
      const bool leadsOn = intersect(might_.data(), task_.bounds[exit.number].data(), onward_.data());
      count += static_cast<size_t>(leadsOn) | static_cast<size_t>(!testBit(visible_, exit.to));
    }
    return count;
  }

  /// Sends a beam through each exit of the cluster that it has reached.
  void advance(Passage entry, const Extent& part) {
    Outline pass;
    traceOutline(part, graph_.portalOf(entry), directions_, pass);
    const size_t exits = findOpenExits(entry.to);
    if (exits == 0 || pass.count == 0) return;
    const FlowPlane passPlane = graph_.planeOf(entry);
    LanePolygon source = source_.polygon;
    keepInFront(source, passPlane.flipped());
    const Wedge wedge(sourceOutline_, source, sourcePlane_, pass, passPlane);

    for (const Passage exit : std::span(scratch_.exits).first(exits)) {
      const FlowPortal& portal = graph_.portalOf(exit);
      uint32_t cutting = 0;
      if (!wedge.admits(portal.polygon, cutting) || isOnPlaneOf(entry, exit) || isOnPlaneOf(task_.source, exit))
        continue;
      LanePolygon target = portal.polygon;
      if (!reachesInFront(source, graph_.planeOf(exit).flipped()) || !wedge.clip(target, cutting) ||
          !keepInFront(target, sourcePlane_))
        continue;
      setBit(visible_, exit.to);
      if (!intersect(might_.data(), task_.bounds[exit.number].data(), onward_.data())) continue;
      Extent reached;
      measureExtent(target, portal, directions_, reached);
      offer(exit, reached);
    }
  }

  /// The perimeter of the union of two parts, to a factor.
  static HWY_INLINE float sizeOfUnion(const Extent& a, const Extent& b) {
    const DirectionLanes d;
    auto sum = hn::Zero(d);
    for (size_t i = 0; i < kDirections; i += hn::Lanes(d))
      sum = hn::Add(sum, hn::Max(hn::Load(d, &a.reach[i]), hn::Load(d, &b.reach[i])));
    return hn::GetLane(hn::SumOfLanes(d, sum));
  }

  /// Returns whether the extent grew by enough to matter.
  static HWY_INLINE bool unite(Extent& extent, const Extent& added) {
    const DirectionLanes d;
    bool grew = false;
    for (size_t i = 0; i < kDirections; i += hn::Lanes(d)) {
      const auto old = hn::Load(d, &extent.reach[i]);
      const auto reach = hn::Load(d, &added.reach[i]);
      const auto isLonger = hn::Gt(reach, hn::Add(old, hn::Set(d, kFlowEpsilon)));
      grew |= !hn::AllFalse(d, isLonger);
      hn::Store(hn::IfThenElse(isLonger, reach, old), d, &extent.reach[i]);
    }
    return grew;
  }

  /// Adds onward_ to a beam's clusters, and returns whether that gives it anything new to look for.
  HWY_INLINE bool uniteMight(size_t beam) {
    const WordLanes d;
    Word* might = mightOf(beam);
    auto gained = hn::Zero(d);
    for (size_t i = 0; i < words_; i += hn::Lanes(d)) {
      const auto old = hn::LoadU(d, might + i);
      const auto added = hn::LoadU(d, &onward_[i]);
      gained = hn::Or(gained, hn::AndNot(hn::Or(old, hn::LoadU(d, &visible_[i])), added));
      hn::StoreU(hn::Or(old, added), d, might + i);
    }
    return !hn::AllTrue(d, hn::Eq(gained, hn::Zero(d)));
  }

  /// Adds a beam, whose clusters are in onward_, to those of its passage.
  void offer(Passage passage, const Extent& part) {
    std::vector<Beam>& beams = scratch_.beams;
    int& first = scratch_.firstBeams[passage.number];
    const float ownSize = sizeOfUnion(part, part);
    int best = -1;
    int count = 0;
    float leastGrowth = std::numeric_limits<float>::infinity();
    float bestSize = 0;
    for (int index = first; index >= 0; index = beams[index].next, ++count) {
      const float size = sizeOfUnion(scratch_.parts[index], part);
      if (const float growth = size / std::max({beams[index].size, ownSize, 1e-9F}); growth < leastGrowth) {
        std::tie(leastGrowth, best, bestSize) = std::tuple(growth, index, size);
      }
    }

    if (best >= 0 && (leastGrowth <= task_.precision.mergeGrowth || count >= task_.precision.beamsPerPassage)) {
      beams[best].size = bestSize;
      const bool partGrew = unite(scratch_.parts[best], part);
      const bool mightGrew = uniteMight(best);
      if ((partGrew || mightGrew) && !beams[best].isQueued) enqueue(best);
      return;
    }
    beams.push_back({passage, std::exchange(first, countOf(beams)), ownSize, false});
    scratch_.parts.push_back(part);
    if (scratch_.mights.size() < beams.size() * words_) scratch_.mights.resize(2 * beams.size() * words_);
    intersect(onward_.data(), onward_.data(), mightOf(first));
    enqueue(first);
  }

  HWY_INLINE void enqueue(int index) {
    Beam& beam = scratch_.beams[index];
    beam.isQueued = true;
    const float distance = (graph_.portalOf(beam.passage).origin - source_.origin).squaredNorm();
    // Positive floats sort as their bits do.
    scratch_.queue.push_back(uint64_t{std::bit_cast<uint32_t>(distance)} << 32 | static_cast<uint32_t>(index));
    std::ranges::push_heap(scratch_.queue, std::greater{});
  }

  Outline sourceOutline_;
  const FlowTask& task_;
  const FlowGraph& graph_;
  const FlowPortal& source_;
  const FlowPlane sourcePlane_;
  const Directions& directions_;
  BitMatrix::Row visible_;
  size_t words_;
  FlowScratch& scratch_;
  std::vector<Word> might_;   ///< Of the beam being advanced.
  std::vector<Word> onward_;  ///< Of the beam being made.
};

void runBeamFlow(const FlowTask& task, BitMatrix::Row visible, FlowScratch& scratch) {
  BeamFlow(task, visible, scratch).run();
}

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapc {

HWY_EXPORT(runBeamFlow);

void flowBeams(const FlowTask& task, BitMatrix::Row visible, FlowScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(runBeamFlow)(task, visible, scratch);
}

}  // namespace mapc
#endif
