// What beams and chains do alike on their way from a source portal, compiled once for each vector instruction set.
#if defined(MAPC_FLOW_STEPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MAPC_FLOW_STEPS_INL_H
#undef MAPC_FLOW_STEPS_INL_H
#else
#define MAPC_FLOW_STEPS_INL_H
#endif

#include "pvs/beam_geometry-inl.h"
#include "pvs/flow_task.h"

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

using Word = BitMatrix::Word;
using WordLanes = hn::CappedTag<Word, 8>;

class FlowSteps {
 protected:
  FlowSteps(const FlowTask& task, BitMatrix::Row visible)
      : task_(task),
        graph_(task.graph),
        source_(graph_.portalOf(task.source)),
        sourcePlane_(graph_.planeOf(task.source)),
        visible_(visible),
        words_(visible.size()) {}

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

  /// Lists the exits that lead to something in `might` which has yet to be found. Overwrites `spare`, a row.
  HWY_INLINE size_t findOpenExits(int cluster, BitMatrix::ConstRow might, Word* spare, Passage* open) const {
    size_t count = 0;
    // There is no telling which way these tests go, so they decide no branch.
    for (const Passage exit : graph_.exitsOf(cluster)) {
      open[count] = exit;
      count += testBit(might, exit.to) ? 1 : 0;
    }
    const size_t reachable = std::exchange(count, 0);
    for (size_t i = 0; i < reachable; ++i) {
      const Passage exit = open[count] = open[i];
      hwy::Prefetch(&graph_.portalOf(exit).polygon);
      const bool leadsOn = intersect(might.data(), task_.bounds[exit.number].data(), spare);
      count += static_cast<size_t>(leadsOn) | static_cast<size_t>(!testBit(visible_, exit.to));
    }
    return count;
  }

  /// Whether any exit of a convex cluster can be seen from the way in is a matter of their two planes alone.
  HWY_INLINE bool seesFirst(Passage exit, LanePolygon& part) const {
    if (!testBit(task_.might, exit.to) || isOnPlaneOf(task_.source, exit)) return false;
    part = graph_.portalOf(exit).polygon;
    return keepInFront(part, sourcePlane_) && reachesInFront(source_.polygon, graph_.planeOf(exit).flipped());
  }

  /// Finds the part of an exit that lines from a part of the source reach, if they keep to the wedge beyond `entry`.
  HWY_INLINE bool sees(Passage exit, const LanePolygon& source, Passage entry, const Wedge& wedge,
                       LanePolygon& part) const {
    const FlowPortal& portal = graph_.portalOf(exit);
    uint32_t cutting = 0;
    if (!wedge.admits(portal.polygon, cutting) || isOnPlaneOf(entry, exit) || isOnPlaneOf(task_.source, exit))
      return false;
    part = portal.polygon;
    return reachesInFront(source, graph_.planeOf(exit).flipped()) && wedge.clip(part, cutting) &&
           keepInFront(part, sourcePlane_);
  }

  const FlowTask& task_;
  const FlowGraph& graph_;
  const FlowPortal& source_;
  const FlowPlane sourcePlane_;
  BitMatrix::Row visible_;
  size_t words_;

 private:
  [[nodiscard]] HWY_INLINE bool isOnPlaneOf(Passage a, Passage b) const {
    const FlowPlane& p = graph_.portalOf(a).plane;
    const FlowPlane& q = graph_.portalOf(b).plane;
    return p.dist == q.dist && p.normal == q.normal;
  }
};

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
