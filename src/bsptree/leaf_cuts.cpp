#include "bsptree/leaf_cuts.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// About how much of a large polygon makes one face.
constexpr double kFaceArea = 512 * 512;
/// A leaf is not cut along an axis on which it is shorter than this.
constexpr double kShortest = 128;
/// Cuts are on this grid, where designers expect planes.
constexpr double kGrid = 16;
constexpr int kPlacesTried = 7;

// These were chosen on a dozen real maps at once.
/// What a new leaf costs, in portals, before those that the cut parts.
constexpr double kPortalsPerLeaf = 2;
/// The faces that a leaf counts for besides its own: detail, props and players.
constexpr double kUnseenFaces = 4;
/// A view that n lines found is taken to reach this share of the leaf, over the root of n, beyond them.
constexpr float kDoubt = 0.25;

double facesOf(const Winding& surface) { return 1 + area(surface) / kFaceArea; }
double onGrid(double position) { return std::round(position / kGrid) * kGrid; }

}  // namespace

LeafCut halvingCut(const LeafSpace& space, double longest) {
  if (space.cell.empty()) return {};
  int axis = 0;
  const double length = space.cell.bounds().sizes().maxCoeff(&axis);
  return {axis, onGrid(space.cell.bounds().center()[axis]), length > longest ? 1.0 : 0.0};
}

SightCutter::SightCutter(std::span<const int> leavesOfLines, std::span<const double> weights)
    : leavesOfLines_(leavesOfLines), weights_(weights), views_(weights.size()), seen_(weights.size() + 1) {}

double SightCutter::weightOf(const LeafSpace& space) {
  double sum = kUnseenFaces;
  for (const Winding& surface : space.surfaces) sum += facesOf(surface);
  return sum;
}

LeafCut SightCutter::bestCut(const LeafSpace& space) {
  weightSeen_ = 0;
  if (space.cell.empty() || space.cell.bounds().sizes().maxCoeff() < kShortest) return {};
  size_t count = 0;
  for (const Sightlines::Stretch& stretch : space.stretches) {
    const Eigen::Array4f low = stretch.from.cwiseMin(stretch.to).homogeneous();
    const Eigen::Array4f high = stretch.from.cwiseMax(stretch.to).homogeneous();
    for (const int leaf : leavesOfLines_.subspan(stretch.leaves.first, stretch.leaves.count)) {
      View& view = views_[leaf];
      seen_[count] = leaf;
      count += view.lines++ == 0 ? 1 : 0;
      view.low = view.low.min(low);
      view.high = view.high.max(high);
    }
  }
  const std::span<const int> seen(seen_.data(), count);

  // A row for each axis, and a column for each place.
  using Table = Eigen::Array<double, 3, kPlacesTried>;
  const auto each = [](const Vec3& perAxis) -> Table { return perAxis.array().replicate<1, kPlacesTried>(); };
  const Bounds& bounds = space.cell.bounds();
  const Table shares =
      Eigen::Array<double, 1, kPlacesTried>::LinSpaced(1, kPlacesTried).replicate<3, 1>() / (kPlacesTried + 1);
  const Table places = (each(bounds.min()) + shares * each(bounds.sizes())).unaryExpr(&onGrid);

  Table below = kUnseenFaces * shares;
  for (const Winding& surface : space.surfaces) {
    const Bounds box = boundsOf(surface);
    below += facesOf(surface) * ((places - each(box.min())) / (each(box.sizes()) + kOnPlane)).max(0.0).min(1.0);
  }
  const Table above = weightOf(space) - below;

  // The weight of the leaves that are seen only from below each place, and only from above it.
  Eigen::Array<float, 4, kPlacesTried> onlyBelow = decltype(onlyBelow)::Zero();
  decltype(onlyBelow) onlyAbove = onlyBelow;
  decltype(onlyBelow) marks = onlyBelow;
  marks.topRows<3>() = places.cast<float>();
  const Eigen::Array4f sizes = Eigen::Array4f(bounds.sizes().homogeneous().cast<float>()) * kDoubt;
  for (const int leaf : seen) {
    const View view = std::exchange(views_[leaf], {});
    const Eigen::Array4f doubt = sizes / std::sqrt(static_cast<float>(view.lines + 1));
    const auto weight = static_cast<float>(weights_[leaf]);
    for (int place = 0; place < kPlacesTried; ++place) {
      // A clamp, unlike a comparison, is one vector instruction. It is 0 or the weight but for a hair.
      onlyBelow.col(place) += ((marks.col(place) - view.high - doubt) * 1e6F).max(0.0F).min(weight);
      onlyAbove.col(place) += ((view.low - doubt - marks.col(place)) * 1e6F).max(0.0F).min(weight);
    }
    weightSeen_ += weights_[leaf];
  }
  Table portals = Table::Constant(kPortalsPerLeaf);
  for (const Bounds& portal : space.portals) {
    const Bounds inner = grown(portal, -kNarrowestOpening);
    portals += (each(inner.min()) < places && places < each(inner.max())).cast<double>();
  }
  const Table worth = (onlyBelow.topRows<3>().cast<double>() * above + onlyAbove.topRows<3>().cast<double>() * below) *
                      (each(bounds.sizes()) >= kShortest).cast<double>() / portals;
  int axis = 0;
  int place = 0;
  const double most = worth.maxCoeff(&axis, &place);
  return {axis, places(axis, place), most};
}

}  // namespace mapc
