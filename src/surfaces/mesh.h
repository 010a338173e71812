#pragma once

#include <span>
#include <vector>

#include "geometry/bounds_tree.h"
#include "geometry/winding.h"
#include "support/bytewise_map.h"

namespace mapc {

/// A face's outline as vertex numbers.
using Loop = std::vector<int>;

/// One model's vertices. Points within kVertexDistance of each other are one.
class VertexPool {
 public:
  void reserve(size_t points) { cells_.reserve(points); }
  /// Empty where the winding collapses to less than a triangle.
  Loop loopOf(const Winding& winding);
  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }

 private:
  int indexOf(const Vec3& point);

  std::vector<Vec3> points_;
  std::vector<int> nextInCell_;
  BytewiseMap<uint64_t, int> cells_;
};

/// A loop that is ready to draw without cracks.
struct SealedLoop {
  Loop loop;
  /// Empty where a fan from the first vertex does; otherwise triangles, as positions in `loop`.
  std::vector<int> triangles;
};

/// Where a vertex lies in the middle of another face's edge (a T-junction), a rasteriser leaves sparkling
/// gaps along the edge. This puts such vertices into the edges that they lie on.
class JunctionFixer {
 public:
  explicit JunctionFixer(std::span<const Vec3> points);

  /// More than one where the loop has come to have over `mostCorners`.
  [[nodiscard]] std::vector<SealedLoop> seal(const Loop& loop, int mostCorners) const;

 private:
  /// Returns whether the edge is then no longer straight.
  bool addPointsBetween(int from, int to, const Loop& corners, Loop& loop) const;
  void divide(Loop loop, int mostCorners, std::vector<SealedLoop>& parts) const;
  [[nodiscard]] bool bends(int before, int at, int after) const;
  [[nodiscard]] double areaOf(const Loop& loop) const;
  [[nodiscard]] std::vector<int> triangulate(const Loop& loop) const;

  std::span<const Vec3> points_;
  BoundsTree tree_;
};

}  // namespace mapc
