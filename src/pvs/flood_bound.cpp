#include "pvs/flood_bound.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pvs/flood_bound.cpp"  // NOLINT
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#ifndef MAPC_FLOOD_BOUND_TYPES
#define MAPC_FLOOD_BOUND_TYPES
namespace mapc {

inline constexpr int kBlockSize = 16;

/// Portals with one per lane.
struct alignas(64) PortalBlock {
  using Lanes = std::array<float, kBlockSize>;
  std::array<std::array<Lanes, 3>, kPolygonCorners> corners;
  std::array<Lanes, 3> normal;
  Lanes dist;
  int mostCorners;
};

}  // namespace mapc
#endif

HWY_BEFORE_NAMESPACE();
namespace mapc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Integers, class Mask>
HWY_INLINE hn::Vec<Integers> bitWhere(Integers di, Mask holds, int32_t bit) {
  return hn::IfThenElseZero(hn::RebindMask(di, holds), hn::Set(di, bit));
}

/// Sets, for each portal, bit 2s + t where its passage t could follow the source's passage s on a straight line.
void findFollowers(const FlowPortal& source, std::span<const PortalBlock> blocks, std::span<uint8_t> follows) {
  const hn::CappedTag<float, kBlockSize> d;
  const hn::RebindToSigned<decltype(d)> di;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  const auto sx = hn::Set(d, source.plane.normal.x());
  const auto sy = hn::Set(d, source.plane.normal.y());
  const auto sz = hn::Set(d, source.plane.normal.z());
  const auto sd = hn::Set(d, source.plane.dist);
  for (size_t b = 0; b < blocks.size(); ++b) {
    const PortalBlock& block = blocks[b];
    for (size_t i = 0; i < kBlockSize; i += hn::Lanes(d)) {
      auto ahead = hn::Set(d, -1e30F);  // how far the others reach in front of the source's plane
      auto behind = ahead;
      for (int c = 0; c < block.mostCorners; ++c) {
        const auto& [x, y, z] = block.corners[c];
        const auto distance = hn::MulAdd(hn::Load(d, &x[i]), sx,
                                         hn::MulAdd(hn::Load(d, &y[i]), sy, hn::MulSub(hn::Load(d, &z[i]), sz, sd)));
        ahead = hn::Max(ahead, distance);
        behind = hn::Max(behind, hn::Neg(distance));
      }
      const auto nx = hn::Load(d, &block.normal[0][i]);
      const auto ny = hn::Load(d, &block.normal[1][i]);
      const auto nz = hn::Load(d, &block.normal[2][i]);
      const auto dist = hn::Load(d, &block.dist[i]);
      auto sourceAhead = hn::Set(d, -1e30F);  // how far the source reaches in front of their planes
      auto sourceBehind = sourceAhead;
      for (int c = 0; c < source.polygon.count; ++c) {
        const auto distance = hn::MulAdd(
            hn::Set(d, source.polygon.x[c]), nx,
            hn::MulAdd(hn::Set(d, source.polygon.y[c]), ny, hn::MulSub(hn::Set(d, source.polygon.z[c]), nz, dist)));
        sourceAhead = hn::Max(sourceAhead, distance);
        sourceBehind = hn::Max(sourceBehind, hn::Neg(distance));
      }

      // The two sides of a paper-thin leaf cannot be told apart, so there the doubt counts for the sightline.
      const auto cosine = hn::MulAdd(nx, sx, hn::MulAdd(ny, sy, hn::Mul(nz, sz)));
      const auto samePlane =
          hn::And(hn::And(hn::Eq(nx, sx), hn::Eq(ny, sy)), hn::And(hn::Eq(nz, sz), hn::Eq(dist, sd)));
      const auto margin = hn::Set(d, kFlowEpsilon);
      const auto alike =
          hn::IfThenElse(hn::AndNot(samePlane, hn::Gt(cosine, hn::Set(d, 0.999F))), hn::Neg(margin), margin);
      const auto opposed = hn::IfThenElse(hn::Lt(cosine, hn::Set(d, -0.999F)), hn::Neg(margin), margin);
      const auto forward = bitWhere(di, hn::Gt(hn::Min(ahead, sourceBehind), alike), 1);
      const auto turning = bitWhere(di, hn::Gt(hn::Min(ahead, sourceAhead), opposed), 2);
      const auto returning = bitWhere(di, hn::Gt(hn::Min(behind, sourceBehind), opposed), 4);
      const auto backward = bitWhere(di, hn::Gt(hn::Min(behind, sourceAhead), alike), 8);
      hn::StoreU(hn::DemoteTo(bytes, hn::Or(hn::Or(forward, turning), hn::Or(returning, backward))), bytes,
                 &follows[b * kBlockSize + i]);
    }
  }
}

}  // namespace mapc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "world/share_out.h"

namespace mapc {
namespace {

HWY_EXPORT(findFollowers);

std::vector<PortalBlock> blocksOf(const FlowGraph& graph) {
  const int count = graph.passageCount() / 2;
  std::vector<PortalBlock> blocks((count + kBlockSize - 1) / kBlockSize);
  for (int p = 0; p < count; ++p) {
    const FlowPortal& portal = graph.portalOf(graph.passage(2 * p));
    PortalBlock& block = blocks[p / kBlockSize];
    const int lane = p % kBlockSize;
    for (int c = 0; c < kPolygonCorners; ++c) {
      block.corners[c][0][lane] = portal.polygon.x[c];
      block.corners[c][1][lane] = portal.polygon.y[c];
      block.corners[c][2][lane] = portal.polygon.z[c];
    }
    for (int axis = 0; axis < 3; ++axis) block.normal[axis][lane] = portal.plane.normal[axis];
    block.dist[lane] = portal.plane.dist;
    block.mostCorners = std::max(block.mostCorners, portal.polygon.count);
  }
  return blocks;
}

void flood(const FlowGraph& graph, Passage source, std::span<const uint8_t> follows, BitMatrix::Row reached) {
  const int shift = source.isBackward() ? 2 : 0;
  std::vector<uint8_t> isNew(graph.clusterCount(), 1);
  std::vector<int> queue(graph.clusterCount() + 1);
  isNew[source.to] = isNew[graph.clusterBehind(source)] = 0;
  queue[0] = source.to;
  for (int next = 0, end = 1; next < end; ++next) {
    // Whether an exit is taken cannot be predicted, so there is no branch on it.
    for (const Passage exit : graph.exitsOf(queue[next])) {
      const uint8_t taken =
          follows[static_cast<unsigned>(exit.number) / 2] >> (shift + (exit.number & 1)) & isNew[exit.to];
      isNew[exit.to] ^= taken;
      queue[end] = exit.to;
      end += taken;
    }
    if (next > 0) setBit(reached, queue[next]);
  }
}

}  // namespace

BitMatrix floodBounds(const FlowGraph& graph, Runner& runner) {
  const std::vector<PortalBlock> blocks = blocksOf(graph);
  BitMatrix bounds(graph.passageCount(), graph.clusterCount());
  const auto floodBothWays = [&](int portal) {
    std::vector<uint8_t> follows(blocks.size() * kBlockSize);
    HWY_DYNAMIC_DISPATCH(findFollowers)(graph.portalOf(graph.passage(2 * portal)), blocks, follows);
    BitMatrix reached(2, graph.clusterCount());
    for (const int way : {0, 1}) flood(graph, graph.passage(2 * portal + way), follows, reached[way]);
    return reached;
  };
  shareOut(runner, "portal flood", graph.passageCount() / 2, floodBothWays, [&](int portal, const BitMatrix& reached) {
    for (const int way : {0, 1}) std::ranges::copy(reached[way], bounds[2 * portal + way].begin());
  });
  return bounds;
}

}  // namespace mapc
#endif
