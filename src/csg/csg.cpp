// Each side of each brush is cut down by the brushes that overlap or touch it, by itself and in parallel.
// Brushes stay whole: later stages need only their surfaces, and to know whether a point is inside one.

#include "csg/csg.h"

#include <algorithm>

#include "geometry/bounds_tree.h"
#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// The lowest visible bit: the lower, the stronger. 0 for a brush that shows no surfaces.
uint32_t strength(const Brush& brush) {
  const auto visible = static_cast<uint32_t>(brush.contents & Contents::Visible);
  return visible & (0 - visible);
}

/// Whether `cover` removes the surfaces of `brush` that are inside it. Glass does not hide the wall that it
/// is set in, and detail does not hide the world, whose surfaces must seal the map by themselves.
bool hides(const Brush& cover, const Brush& brush) {
  if (strength(cover) == 0 || (cover.isDetail() && !brush.isDetail())) return false;
  if (strength(brush) == 0) return hasAny(cover.contents, Contents::Solid);  // a hint
  return strength(cover) <= strength(brush);
}

class SideCutter {
 public:
  SideCutter(const Level& level, int brush, const Side& side)
      : level_(level), brush_(brush), side_(side), pieces_{side.winding} {}

  void subtract(int cover) {
    std::vector<Winding> kept;
    kept.reserve(pieces_.size());
    for (Winding& piece : pieces_) {
      if (findOutline(piece, cover)) {
        for (const Plane* plane : outline_) {
          SplitWinding parts = split(std::move(piece), *plane);
          if (!parts.front.empty()) kept.push_back(std::move(parts.front));
          piece = std::move(parts.back);
        }
      } else {
        kept.push_back(std::move(piece));
      }
    }
    pieces_ = std::move(kept);
  }

  std::vector<Winding>& pieces() { return pieces_; }

 private:
  [[nodiscard]] bool isParallel(const Side& other) const {
    return std::abs(other.plane.normal.dot(side_.plane.normal)) >= kParallelCosine;
  }

  /// Of two coplanar sides that face the same way, whether the other one is the one to show.
  [[nodiscard]] bool yieldsTo(int cover, const Side& other) const {
    if (!hides(level_.brushes[brush_], level_.brushes[cover])) return true;
    const bool hidden = hasAny(level_.flagsOf(side_), SurfaceFlags::NoDraw);
    if (hidden != hasAny(level_.flagsOf(other), SurfaceFlags::NoDraw)) return hidden;
    return cover < brush_;
  }

  /// Finds the planes that bound the part of the piece that the brush covers. Returns whether there is such a part.
  bool findOutline(const Winding& piece, int cover) {
    const std::vector<Side>& sides = level_.brushes[cover].sides;
    const auto separates = [&](const Side& other) {
      return distancesTo(other.plane, piece).first > (isParallel(other) ? kContactDistance : -kOnPlane);
    };
    if (std::ranges::any_of(sides, separates)) return false;

    outline_.clear();
    Winding covered = piece;
    const auto clipBy = [&](const Side& other) {
      keepBehind(covered, other.plane);
      outline_.push_back(&other.plane);
    };
    for (const Side& other : sides) {
      if (!isParallel(other)) clipBy(other);
    }
    // Whether a nearly parallel side touches is judged where the two overlap, so that both judge alike.
    for (const Side& other : sides) {
      if (covered.empty()) return false;
      if (!isParallel(other)) continue;
      if (!liesOn(covered, side_.plane.normal, other.plane)) {
        clipBy(other);
      } else if (other.plane.normal.dot(side_.plane.normal) > 0 && !yieldsTo(cover, other)) {
        return false;
      }
    }
    // A plane that does not touch the covered part would only cut up what stays.
    std::erase_if(outline_, [&](const Plane* plane) { return distancesTo(*plane, covered).second < -kContactDistance; });
    return !covered.empty();
  }

  const Level& level_;
  int brush_;
  const Side& side_;
  std::vector<Winding> pieces_;
  std::vector<const Plane*> outline_;
};

std::vector<Polygon> exposeBrush(const Level& level, int index, const BrushModel& model, const BoundsTree& neighbours) {
  const Brush& brush = level.brushes[index];
  const bool isHint = brush.contents == Contents::Empty;
  if (strength(brush) == 0 && !isHint) return {};

  std::vector<int> covers = neighbours.touching(grown(brush.bounds, kContactDistance));
  for (int& cover : covers) cover += model.brushes.first;
  std::erase_if(covers, [&](int cover) { return cover == index || !hides(level.brushes[cover], brush); });

  std::vector<Polygon> polygons;
  for (const Side& side : brush.sides) {
    if (isHint && !hasAny(level.flagsOf(side), SurfaceFlags::Hint)) continue;
    // Detail shapes nothing, so what is not drawn of it is of no use.
    if (brush.isDetail() && hasAny(level.flagsOf(side), SurfaceFlags::NoDraw)) continue;
    const Bounds reach = grown(boundsOf(side.winding), kContactDistance);
    SideCutter cutter(level, index, side);
    for (const int cover : covers) {
      if (reach.intersects(level.brushes[cover].bounds)) cutter.subtract(cover);
    }
    for (Winding& piece : cutter.pieces()) polygons.push_back({std::move(piece), &side, index});
  }
  return polygons;
}

}  // namespace

std::vector<ModelPolygons> exposePolygons(const Level& level, Runner& runner) {
  std::vector<BoundsTree> neighbours;
  std::vector<int> modelOfBrush;
  for (const BrushModel& model : level.models) {
    std::vector<Bounds> boxes;
    for (const Brush& brush : model.brushes.of(level.brushes)) boxes.push_back(brush.bounds);
    modelOfBrush.resize(model.brushes.end(), countOf(neighbours));
    neighbours.emplace_back(boxes);
  }

  std::vector<std::vector<Polygon>> exposed(level.brushes.size());
  runner.forEach("brushes", countOf(exposed), [&](int brush) {
    const int model = modelOfBrush[brush];
    exposed[brush] = exposeBrush(level, brush, level.models[model], neighbours[model]);
  });

  std::vector<ModelPolygons> models(level.models.size());
  for (int index = 0; index < countOf(exposed); ++index) {
    const Brush& brush = level.brushes[index];
    ModelPolygons& model = models[modelOfBrush[index]];
    std::vector<Polygon>& solid = brush.isDetail() ? model.detail : model.structural;
    std::ranges::move(exposed[index], std::back_inserter(brush.contents == Contents::Empty ? model.hints : solid));
  }
  return models;
}

}  // namespace mapc
