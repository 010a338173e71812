// After Lightcuts (Walter and others, 2005), but with one cut for a whole face, and a tree for each kind of piece.

#include "radiosity/light_tree.h"

#include <algorithm>
#include <tuple>

namespace mapc {
namespace {

/// Pieces count as one where their spread is less than this share of their distance,
constexpr double kNarrow = 0.4;
/// or this share, where they give less light than kWeak, which hardly casts a shadow.
constexpr double kWide = 1.2;
constexpr double kWeak = 0.004;

/// Only pieces that are alike in this can be merged.
auto kindOf(const GlowPiece& glow) {
  const Light& piece = glow.light;
  const Eigen::Array3i facing = (piece.direction.array() * 4).round().cast<int>();
  return std::tuple(piece.style, piece.cosInner, piece.cosOuter, facing.x(), facing.y(), facing.z());
}

Light merged(std::span<const GlowPiece> pieces) {
  Light sum = pieces.front().light;
  if (pieces.size() == 1) return sum;
  Vec3 middle = Vec3::Zero();
  double power = 0;
  sum.intensity.setZero();
  sum.direction.setZero();
  sum.area = 0;
  for (const auto& [piece, outline] : pieces) {
    middle += piece.intensity.sum() * piece.origin.cast<double>();
    power += piece.intensity.sum();
    sum.direction += piece.intensity.sum() * piece.direction;
    sum.intensity += piece.intensity;
    sum.area += piece.area;
  }
  sum.direction.stableNormalize();
  sum.origin = (middle / power).cast<float>();
  // The middle of scattered pieces may be anywhere, such as in a wall.
  const auto distance = [&](const GlowPiece& piece) { return (piece.light.origin - sum.origin).squaredNorm(); };
  const Light& nearest = std::ranges::min_element(pieces, {}, distance)->light;
  const Vec3f offset = sum.origin - nearest.origin;
  if (offset.squaredNorm() > 0.6F * nearest.area || std::abs(offset.dot(nearest.direction)) > 0.05F)
    sum.origin = nearest.origin;
  return sum;
}

}  // namespace

LightTree::LightTree(std::vector<GlowPiece> pieces) {
  std::ranges::stable_sort(pieces, {}, kindOf);
  nodes_.reserve(2 * pieces.size());
  for (int first = 0, end = 0; first < countOf(pieces); first = end) {
    while (end < countOf(pieces) && kindOf(pieces[end]) == kindOf(pieces[first])) ++end;
    build(std::span(pieces).subspan(first, end - first), first);
  }
  for (const GlowPiece& piece : pieces) clusters_.push_back(piece.light.cluster);
}

void LightTree::build(std::span<GlowPiece> pieces, int first) {
  Bounds bounds;
  for (const GlowPiece& piece : pieces) bounds.extend(piece.light.origin.cast<double>());
  const size_t index = nodes_.size();
  nodes_.push_back({merged(pieces), {}, bounds, {first, countOf(pieces)}, 0});
  if (pieces.size() > 1) {
    // Cutting space in half, and not the list, keeps separate lamps apart.
    int axis = 0;
    bounds.sizes().maxCoeff(&axis);
    const auto upper = std::stable_partition(pieces.begin(), pieces.end(), [&](const GlowPiece& piece) {
      return piece.light.origin[axis] < bounds.center()[axis];
    });
    const size_t lower = upper == pieces.begin() || upper == pieces.end() ? pieces.size() / 2 : upper - pieces.begin();
    build(pieces.first(lower), first);
    build(pieces.subspan(lower), first + static_cast<int>(lower));
  } else {
    nodes_[index].outline = std::move(pieces.front().outline);
  }
  nodes_[index].next = countOf(nodes_);
}

bool LightTree::countsAsOne(const Node& node, const Bounds& box) {
  const double squaredDistance = box.squaredExteriorDistance(node.bounds);
  // The edge of a cone would show where the pieces are.
  const double narrow = node.light.cosInner > 0 ? kNarrow / 2 : kNarrow;
  const double share = node.light.intensity.maxCoeff() < kWeak * squaredDistance ? kWide : narrow;
  return node.bounds.sizes().squaredNorm() < share * share * squaredDistance;
}

}  // namespace mapc
