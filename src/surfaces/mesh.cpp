#include "surfaces/mesh.h"

#include <algorithm>
#include <numeric>

#include "geometry/tolerances.h"
#include "support/indices.h"

namespace mapc {
namespace {

/// Cells are centred on whole units, where most vertices are.
std::array<int, 3> cellOf(const Vec3& point) {
  // The offset makes the cast round down. Not every processor has an instruction for that.
  const Eigen::Array3i cell = (point.array() + (4 * kWorldExtent + 0.5)).cast<int>();
  return {cell.x(), cell.y(), cell.z()};
}

uint64_t keyOf(int x, int y, int z) {
  return (static_cast<uint64_t>(x) << 42) ^ (static_cast<uint64_t>(y) << 21) ^ static_cast<uint64_t>(z);
}

int around(const Loop& loop, int position) { return loop[(position + countOf(loop)) % countOf(loop)]; }

Loop stretch(const Loop& loop, int first, int last) {
  Loop part;
  for (int i = first; i <= last; ++i) part.push_back(around(loop, i));
  return part;
}

}  // namespace

int VertexPool::indexOf(const Vec3& point) {
  const std::array<int, 3> low = cellOf(point.array() - kVertexDistance);
  const std::array<int, 3> high = cellOf(point.array() + kVertexDistance);
  for (int x = low[0]; x <= high[0]; ++x) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int z = low[2]; z <= high[2]; ++z) {
        const auto cell = cells_.find(keyOf(x, y, z));
        for (int i = cell == cells_.end() ? -1 : cell->second; i >= 0; i = nextInCell_[i]) {
          if ((points_[i] - point).squaredNorm() <= kVertexDistance * kVertexDistance) return i;
        }
      }
    }
  }
  const Vec3 whole = point.array().round() + 0.0;
  points_.emplace_back(((point - whole).array().abs() < kCollinearDistance).select(whole, point));
  int& first = cells_.try_emplace(std::apply(keyOf, cellOf(points_.back())), -1).first->second;
  nextInCell_.push_back(first);
  return first = countOf(points_) - 1;
}

Loop VertexPool::loopOf(const Winding& winding) {
  Loop loop;
  loop.reserve(winding.size());
  for (const Vec3& point : winding) {
    if (const int index = indexOf(point); std::ranges::count(loop, index) == 0) loop.push_back(index);
  }
  if (loop.size() < 3) loop.clear();
  return loop;
}

JunctionFixer::JunctionFixer(std::span<const Vec3> points) : points_(points) {
  std::vector<Bounds> boxes;
  boxes.reserve(points.size());
  for (const Vec3& point : points) boxes.emplace_back(point);
  tree_ = BoundsTree(std::move(boxes));
}

bool JunctionFixer::addPointsBetween(int from, int to, const Loop& corners, Loop& loop) const {
  const Vec3& start = points_[from];
  const double length = (points_[to] - start).norm();
  const Vec3 along = (points_[to] - start) / length;
  const Bounds reach = grown(Bounds(start).extend(points_[to]), kVertexDistance);
  std::vector<std::pair<double, int>> found;
  tree_.forEachTouching(reach, [&](int index) {
    if (index == from || index == to) return;
    const Vec3 offset = points_[index] - start;
    const double distance = offset.dot(along);
    if (distance <= 0 || distance >= length || (offset - distance * along).norm() > kVertexDistance) return;
    // At a sharp corner, a vertex may be near both edges.
    if (std::ranges::count(corners, index) + std::ranges::count(loop, index) == 0) found.emplace_back(distance, index);
  });
  std::ranges::sort(found);
  bool isBent = false;
  for (const auto& [distance, index] : found) {
    loop.push_back(index);
    isBent |= (points_[index] - start - distance * along).norm() > kCollinearDistance;
  }
  return isBent;
}

bool JunctionFixer::bends(int before, int at, int after) const {
  const Vec3 chord = points_[after] - points_[before];
  return chord.cross(points_[at] - points_[before]).norm() > 2 * kVertexDistance * chord.norm();
}

double JunctionFixer::areaOf(const Loop& loop) const {
  Winding winding;
  for (const int index : loop) winding.push_back(points_[index]);
  return area(winding);
}

/// Cuts off corners, shortest cut first, but never so that only a line is left.
std::vector<int> JunctionFixer::triangulate(const Loop& loop) const {
  Loop left(loop.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<int> triangles;
  while (left.size() >= 3) {
    const auto vertex = [&](int position) { return loop[around(left, position)]; };
    int best = 0;
    double shortest = std::numeric_limits<double>::infinity();
    for (int i = 0; i < countOf(left); ++i) {
      const double length = (points_[vertex(i + 1)] - points_[vertex(i - 1)]).squaredNorm();
      if (length < shortest && bends(vertex(i - 1), vertex(i), vertex(i + 1)) &&
          bends(vertex(i + 1), vertex(i + 2), vertex(i - 1))) {
        shortest = length;
        best = i;
      }
    }
    triangles.insert(triangles.end(), {around(left, best - 1), left[best], around(left, best + 1)});
    left.erase(left.begin() + best);
  }
  return triangles;
}

void JunctionFixer::divide(Loop loop, int mostCorners, std::vector<SealedLoop>& parts) const {
  const int count = countOf(loop);
  if (count > mostCorners) {
    // Of the cuts that halve the loop, take the one that halves its area best.
    int best = 0;
    double fairest = -1;
    for (int i = 0; i < count; ++i) {
      const double smaller =
          std::min(areaOf(stretch(loop, i, i + count / 2)), areaOf(stretch(loop, i + count / 2, i + count)));
      if (smaller > fairest) std::tie(fairest, best) = std::pair(smaller, i);
    }
    divide(stretch(loop, best, best + count / 2), mostCorners, parts);
    divide(stretch(loop, best + count / 2, best + count), mostCorners, parts);
    return;
  }
  // A fan has no flat triangle where both neighbours of its first vertex are true corners.
  const auto isCorner = [&](int i) { return bends(around(loop, i - 1), around(loop, i), around(loop, i + 1)); };
  for (int i = 0; i < count; ++i) {
    if (count == 3 || (isCorner(i - 1) && isCorner(i + 1))) {
      std::rotate(loop.begin(), loop.begin() + i, loop.end());
      parts.push_back({std::move(loop), {}});
      return;
    }
  }
  std::vector<int> triangles = triangulate(loop);
  parts.push_back({std::move(loop), std::move(triangles)});
}

std::vector<SealedLoop> JunctionFixer::seal(const Loop& loop, int mostCorners) const {
  Loop whole;
  bool isBent = false;
  for (int i = 0; i < countOf(loop); ++i) {
    whole.push_back(loop[i]);
    isBent |= addPointsBetween(loop[i], around(loop, i + 1), loop, whole);
  }
  // An edge that bends to take in one vertex may come to pass through another.
  if (isBent) return seal(whole, mostCorners);
  std::vector<SealedLoop> parts;
  if (!whole.empty()) divide(std::move(whole), mostCorners, parts);
  return parts;
}

}  // namespace mapc
