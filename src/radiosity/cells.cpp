#include "radiosity/cells.h"

#include <algorithm>
#include <utility>

namespace mapc {
namespace {

/// Takes off `rest` what lies before the line that runs `along` through `start + step`.
Winding takeStrip(Winding& rest, const Vec3& start, const Vec3& step, const Vec3& along) {
  const Vec3 across = (step - along * step.dot(along) / along.squaredNorm()).normalized();
  SplitWinding halves = split(std::move(rest), Plane::through(start + step, across));
  rest = std::move(halves.front);
  return std::move(halves.back);
}

}  // namespace

CellCounts cellCounts(const Receiver& receiver, int luxelsPerSide) {
  const auto count = [&](int luxels) { return std::max(1, (luxels - 1 + luxelsPerSide / 2) / luxelsPerSide); };
  return {count(receiver.width), count(receiver.height)};
}

Cell Cell::of(const Receiver& receiver) {
  return {receiver.corner.cast<double>(), receiver.stepS.cast<double>() * std::max(receiver.width - 1, 1),
          receiver.stepT.cast<double>() * std::max(receiver.height - 1, 1), receiver.winding};
}

std::vector<Cell> Cell::divided(CellCounts counts) const {
  const Vec3 stepS = alongS / counts[0];
  const Vec3 stepT = alongT / counts[1];
  std::vector<Cell> cells;
  cells.reserve(static_cast<size_t>(counts[0]) * counts[1]);
  Winding rest = winding;
  for (int t = 0; t < counts[1]; ++t) {
    Winding row = t + 1 < counts[1] ? takeStrip(rest, corner + t * stepT, stepT, stepS) : std::exchange(rest, {});
    for (int s = 0; s < counts[0]; ++s) {
      const Vec3 start = corner + s * stepS + t * stepT;
      cells.push_back(
          {start, stepS, stepT, s + 1 < counts[0] ? takeStrip(row, start, stepS, stepT) : std::exchange(row, {})});
    }
  }
  return cells;
}

}  // namespace mapc
