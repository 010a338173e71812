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
#include "pvs/flow_steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

class BeamFlow : FlowSteps {
 public:
  BeamFlow(const FlowTask& task, BeamPrecision precision, BitMatrix::Row visible, FlowScratch& scratch)
      : FlowSteps(task, visible),
        precision_(precision),
        directions_(extentDirections()),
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
    for (const Passage exit : graph_.exitsOf(task_.source.to)) {
      if (LanePolygon part; seesFirst(exit, part)) reach(exit, part);
    }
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

  /// Takes the beam in hand through a part of an exit.
  HWY_INLINE void reach(Passage exit, const LanePolygon& part) {
    setBit(visible_, exit.to);
    if (!intersect(might_.data(), task_.bounds[exit.number].data(), onward_.data())) return;
    Extent extent;
    measureExtent(part, graph_.portalOf(exit), directions_, extent);
    offer(exit, extent);
  }

  /// Sends a beam through each exit of the cluster that it has reached.
  void advance(Passage entry, const Extent& part) {
    Outline pass;
    traceOutline(part, graph_.portalOf(entry), directions_, pass);
    if (const size_t most = graph_.exitsOf(entry.to).size(); scratch_.exits.size() < most) scratch_.exits.resize(most);
    const size_t exits = findOpenExits(entry.to, might_, onward_.data(), scratch_.exits.data());
    if (exits == 0 || pass.count == 0) return;
    const FlowPlane passPlane = graph_.planeOf(entry);
    LanePolygon source = source_.polygon;
    keepInFront(source, passPlane.flipped());
    const Wedge wedge(sourceOutline_, source, sourcePlane_, pass, passPlane);
    for (const Passage exit : std::span(scratch_.exits).first(exits)) {
      if (LanePolygon target; sees(exit, source, entry, wedge, target)) reach(exit, target);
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

    if (best >= 0 && (leastGrowth <= precision_.mergeGrowth || count >= precision_.beamsPerPassage)) {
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
  BeamPrecision precision_;
  const Directions& directions_;
  FlowScratch& scratch_;
  std::vector<Word> might_;   ///< Of the beam being advanced.
  std::vector<Word> onward_;  ///< Of the beam being made.
};

void runBeamFlow(const FlowTask& task, BeamPrecision precision, BitMatrix::Row visible, FlowScratch& scratch) {
  BeamFlow(task, precision, visible, scratch).run();
}

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapc {

HWY_EXPORT(runBeamFlow);

void flowBeams(const FlowTask& task, BeamPrecision precision, BitMatrix::Row visible, FlowScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(runBeamFlow)(task, precision, visible, scratch);
}

}  // namespace mapc
#endif
