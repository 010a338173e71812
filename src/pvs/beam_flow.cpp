// Classic portal flow follows every chain of portals from the source by itself, and in open maps the number of
// chains is exponential. But what can be seen beyond a portal depends only on which lines get that far, not on
// the way that they came. So each passage keeps a few beams, each a set of lines given by a part of the source
// and a part of the passage's portal, and a line that arrives by another way is merged into one of them.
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

extern long gPops, gBeams, gOffers, gTests; extern int gNarrow, gOrder;
HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

using Word = BitMatrix::Word;
using WordLanes = hn::CappedTag<Word, 8>;

class BeamFlow {
 public:
  BeamFlow(const FlowTask& task, BitMatrix::Row visible, FlowScratch& scratch)
      : task_(task), graph_(task.graph), source_(graph_.portalOf(task.source)), sourcePlane_(graph_.planeOf(task.source)),
        directions_(extentDirections()), visible_(visible), words_(visible.size()), scratch_(scratch), might_(words_), onward_(words_) {
    scratch_.beams.clear();
    scratch_.firstBeams.assign(graph_.passageCount(), -1);
  }

  void run() {
    std::ranges::copy(task_.might, might_.begin());
    for (const Passage exit : graph_.exitsOf(task_.source.to)) start(exit);
    while (!scratch_.queue.empty()) {
      std::ranges::pop_heap(scratch_.queue, std::greater{});
      const auto index = static_cast<uint32_t>(scratch_.queue.back());
      scratch_.queue.pop_back();
      scratch_.beams[index].isQueued = false;
      if (intersect(mightOf(index), mightOf(index), might_.data())) advance(scratch_.beams[index]);
    }
    gBeams += scratch_.beams.size();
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
    LanePolygon source = source_.polygon;
    if (!keepInFront(pass, sourcePlane_) || !keepInFront(source, graph_.planeOf(exit).flipped())) return;
    setBit(visible_, exit.to);
    if (!intersect(might_.data(), task_.bounds[exit.number].data(), onward_.data())) return;
    Beam beam;
    measureExtent(pass, portal, directions_, portal.whole, beam.pass);
    measureExtent(source, source_, directions_, source_.whole, beam.source);
    beam.passage = exit;
    offer(beam);
  }

  [[nodiscard]] HWY_INLINE bool isOnPlaneOf(Passage a, Passage b) const {
    const FlowPlane& p = graph_.portalOf(a).plane;
    const FlowPlane& q = graph_.portalOf(b).plane;
    return p.dist == q.dist && p.normal == q.normal;
  }

  /// Sends a beam through each exit of the cluster that it has reached. Takes a copy, as the list of beams grows.
  void advance(const Beam beam) {  // NOLINT(performance-unnecessary-value-param)
    ++gPops;
    const FlowPlane passPlane = graph_.planeOf(beam.passage);
    Outline source;
    Outline pass;
    traceOutline(beam.source, source_, directions_, source);
    traceOutline(beam.pass, graph_.portalOf(beam.passage), directions_, pass);
    if (source.count == 0 || pass.count == 0) return;
    const Wedge wedge(source, sourcePlane_, pass, passPlane);
    LanePolygon sourcePolygon;
    if (!polygonOf(source, sourcePolygon)) sourcePolygon = source_.polygon;

    for (const Passage exit : graph_.exitsOf(beam.passage.to)) {
      if (!testBit(might_, exit.to)) continue;
      const bool leadsOn = intersect(might_.data(), task_.bounds[exit.number].data(), onward_.data());
      if (!leadsOn && testBit(visible_, exit.to)) continue;
      ++gTests;
      const FlowPortal& portal = graph_.portalOf(exit);
      uint32_t cutting = 0;
      if (!wedge.admits(portal.polygon, cutting) || isOnPlaneOf(beam.passage, exit) || isOnPlaneOf(task_.source, exit)) continue;
      LanePolygon target = portal.polygon;
      LanePolygon narrowed = sourcePolygon;
      const FlowPlane exitPlane = graph_.planeOf(exit);
      if (!keepInFront(narrowed, exitPlane.flipped()) || !wedge.clip(target, cutting) || !keepInFront(target, sourcePlane_)) continue;
      setBit(visible_, exit.to);
      if (!leadsOn) continue;

      Beam next;
      next.passage = exit;
      measureExtent(target, portal, directions_, portal.whole, next.pass);
      if (gNarrow) {
      // Seen back from the exit, only part of the source shows through the pass.
      Outline reached;
      traceOutline(next.pass, portal, directions_, reached);
      const Wedge back(reached, exitPlane.flipped(), pass, passPlane.flipped());
      if (!back.admits(narrowed, cutting) || !back.clip(narrowed, cutting)) continue;
      }
      measureExtent(narrowed, source_, directions_, beam.source, next.source);
      offer(next);
    }
  }

  /// The product of the two parts' perimeters, to a factor, for the union of two beams.
  static HWY_INLINE float sizeOfUnion(const Beam& a, const Beam& b) {
    const DirectionLanes d;
    auto source = hn::Zero(d);
    auto pass = hn::Zero(d);
    for (size_t i = 0; i < kDirections; i += hn::Lanes(d)) {
      source = hn::Add(source, hn::Max(hn::Load(d, &a.source.reach[i]), hn::Load(d, &b.source.reach[i])));
      pass = hn::Add(pass, hn::Max(hn::Load(d, &a.pass.reach[i]), hn::Load(d, &b.pass.reach[i])));
    }
    return hn::GetLane(hn::SumOfLanes(d, source)) * hn::GetLane(hn::SumOfLanes(d, pass));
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
  void offer(Beam& beam) {
    ++gOffers;
    std::vector<Beam>& beams = scratch_.beams;
    int& first = scratch_.firstBeams[beam.passage.number];
    beam.size = sizeOfUnion(beam, beam);
    int best = -1;
    int count = 0;
    float leastGrowth = std::numeric_limits<float>::infinity();
    float bestSize = 0;
    for (int index = first; index >= 0; index = beams[index].next, ++count) {
      const float size = sizeOfUnion(beams[index], beam);
      if (const float growth = size / std::max({beams[index].size, beam.size, 1e-9F}); growth < leastGrowth) {
        std::tie(leastGrowth, best, bestSize) = std::tuple(growth, index, size);
      }
    }

    if (best >= 0 && (leastGrowth <= task_.precision.mergeGrowth || count >= task_.precision.beamsPerPassage)) {
      Beam& merged = beams[best];
      merged.size = bestSize;
      const bool sourceGrew = unite(merged.source, beam.source);
      const bool passGrew = unite(merged.pass, beam.pass);
      const bool mightGrew = uniteMight(best);
      if ((sourceGrew || passGrew || mightGrew) && !merged.isQueued) enqueue(best);
      return;
    }
    beam.next = std::exchange(first, countOf(beams));
    beams.push_back(beam);
    if (scratch_.mights.size() < beams.size() * words_) scratch_.mights.resize(2 * beams.size() * words_);
    std::ranges::copy(onward_, mightOf(first));
    enqueue(first);
  }

  void enqueue(int index) {
    Beam& beam = scratch_.beams[index];
    beam.isQueued = true;
    const FlowPortal& portal = graph_.portalOf(beam.passage);
    Vec3f at = portal.origin;
    if (gOrder >= 1) at += portal.u * (beam.pass.reach[0] - beam.pass.reach[8]) / 2 + portal.v * (beam.pass.reach[4] - beam.pass.reach[12]) / 2;
    float distance = (at - source_.origin).squaredNorm();
    if (gOrder == 2) { distance = std::sqrt(distance) + 0.25f*(beam.pass.reach[0] + beam.pass.reach[8]+beam.pass.reach[4] + beam.pass.reach[12]); }
    // Positive floats sort as their bits do.
    scratch_.queue.push_back(uint64_t{std::bit_cast<uint32_t>(distance)} << 32 | static_cast<uint32_t>(index));
    std::ranges::push_heap(scratch_.queue, std::greater{});
  }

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

void runBeamFlow(const FlowTask& task, BitMatrix::Row visible, FlowScratch& scratch) { BeamFlow(task, visible, scratch).run(); }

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
