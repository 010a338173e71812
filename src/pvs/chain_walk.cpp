// Merged beams hold some lines that no one chain of portals does, and so see a little too much. This follows each chain
// by itself, narrowing both the source and the last portal at every step. Alone that takes exponential time. After the
// beams, few clusters are in doubt, and a chain is dropped as soon as it can lead to none of them.

#include "pvs/chain_walk.h"

#include <boost/container/small_vector.hpp>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pvs/chain_walk.cpp"  // NOLINT
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "pvs/flow_steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

class ChainWalk : FlowSteps {
 public:
  ChainWalk(const FlowTask& task, int mostSteps, BitMatrix::Row visible)
      : FlowSteps(task, visible), stepsLeft_(mostSteps) {}

  void run() {
    Row onward(words_);
    for (const Passage exit : graph_.exitsOf(task_.source.to)) {
      LanePolygon pass;
      if (!seesFirst(exit, pass)) continue;
      setBit(visible_, exit.to);
      if (intersect(task_.might.data(), task_.bounds[exit.number].data(), onward.data()))
        advance(exit, source_.polygon, pass, {onward.data(), words_}, 1);
    }
  }

 private:
  using Row = boost::container::small_vector<Word, 64>;

  /// Keeps the stack small.
  static constexpr int kLongestChain = 256;

  void advance(Passage entry, LanePolygon source, const LanePolygon& pass, BitMatrix::ConstRow might, int length) {
    if (--stepsLeft_ < 0 || length == kLongestChain) {
      addBits(visible_, might);
      return;
    }
    Row onward(words_, boost::container::default_init);
    boost::container::small_vector<Passage, 32> exits(graph_.exitsOf(entry.to).size(), boost::container::default_init);
    const size_t open = findOpenExits(entry.to, might, onward.data(), exits.data());
    if (open == 0) return;
    const FlowPlane passPlane = graph_.planeOf(entry);
    keepInFront(source, passPlane.flipped());
    Outline passOutline;
    Outline outline;
    traceOutline(pass, graph_.portalOf(entry), passOutline);
    traceOutline(source, source_, outline);
    const Wedge wedge(outline, source, sourcePlane_, passOutline, passPlane);

    for (const Passage exit : std::span(exits.data(), open)) {
      LanePolygon target;
      if (!sees(exit, source, entry, wedge, target)) continue;
      setBit(visible_, exit.to);
      if (!intersect(might.data(), task_.bounds[exit.number].data(), onward.data())) continue;
      traceOutline(target, graph_.portalOf(exit), outline);
      const Wedge backward(outline, target, graph_.planeOf(exit).flipped(), passOutline, passPlane.flipped());
      LanePolygon narrowed = source;
      uint32_t cutting = 0;
      // Lines are known to pass, so only rounding can leave nothing.
      if (!backward.admits(source, cutting) || !backward.clip(narrowed, cutting)) narrowed = source;
      advance(exit, narrowed, target, {onward.data(), words_}, length + 1);
    }
  }

  int stepsLeft_;
};

void runChainWalk(const FlowTask& task, int mostSteps, BitMatrix::Row visible) {
  ChainWalk(task, mostSteps, visible).run();
}

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapc {

HWY_EXPORT(runChainWalk);

void walkChains(const FlowTask& task, int mostSteps, BitMatrix::Row visible) {
  HWY_DYNAMIC_DISPATCH(runChainWalk)(task, mostSteps, visible);
}

}  // namespace mapc
#endif
