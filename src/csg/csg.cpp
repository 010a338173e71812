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

/// Drawing this much surface that is buried in a solid costs about as much as one more face.
constexpr double kAreaWorthAFace = 128 * 128;

class SideCutter {
 public:
  SideCutter(const Level& level, int brush, const Side& side) : level_(level), brush_(brush), side_(side) {}

  std::vector<Winding> without(std::span<const int> covers, Winding whole) {
    std::vector<Winding> pieces{std::move(whole)};
    for (const int cover : covers) {
      std::vector<Winding> kept;
      for (Winding& piece : pieces) {
        if (overlapOf(piece, cover) == Overlap::None) {
          kept.push_back(std::move(piece));
        } else {
          addOutside(std::move(piece), kept);
        }
      }
      pieces = std::move(kept);
    }
    return pieces;
  }

  /// The same, but what is buried in a solid, and so never seen, stays where cutting it out would make more faces.
  std::vector<Winding> leanWithout(std::span<const int> covers, const Winding& whole) {
    std::vector<int> showing;
    std::vector<int> burying;
    for (const int cover : covers) {
      const Overlap overlap = overlapOf(whole, cover);
      if (overlap == Overlap::None) continue;
      (overlap == Overlap::Inside && hasAny(level_.brushes[cover].contents, Contents::Solid) ? burying : showing)
          .push_back(cover);
    }
    std::vector<Winding> pieces;
    for (Winding& piece : without(showing, whole)) {
      std::vector<Winding> exposed = without(burying, piece);
      if (exposed.size() > 1) {
        trim(piece, burying);
        double buried = area(piece);
        for (const Winding& part : exposed) buried -= area(part);
        if (buried < kAreaWorthAFace * (countOf(exposed) - 1)) exposed = {std::move(piece)};
      }
      std::ranges::move(exposed, std::back_inserter(pieces));
    }
    return pieces;
  }

 private:
  enum class Overlap {
    None,
    Inside,
    Flush,  ///< The other brush has a side of its own in the same place.
  };

  /// Makes only the cuts that leave the piece in one piece.
  void trim(Winding& piece, std::span<const int> covers) {
    for (const int cover : covers) {
      std::vector<Winding> rest = without({&cover, 1}, piece);
      if (rest.size() == 1) piece = std::move(rest.front());
    }
  }

  /// Adds the parts of the piece that are outside the outline that overlapOf() found.
  void addOutside(Winding piece, std::vector<Winding>& parts) const {
    for (const Plane* plane : outline_) {
      SplitWinding halves = split(std::move(piece), *plane);
      if (!halves.front.empty()) parts.push_back(std::move(halves.front));
      piece = std::move(halves.back);
    }
  }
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

  /// How the brush covers the piece. Leaves in outline_ the planes that bound the covered part.
  Overlap overlapOf(const Winding& piece, int cover) {
    const std::vector<Side>& sides = level_.brushes[cover].sides;
    const auto separates = [&](const Side& other) {
      return distancesTo(other.plane, piece).first > (isParallel(other) ? kContactDistance : -kOnPlane);
    };
    if (std::ranges::any_of(sides, separates)) return Overlap::None;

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
    Overlap overlap = Overlap::Inside;
    for (const Side& other : sides) {
      if (covered.empty()) return Overlap::None;
      if (!isParallel(other)) continue;
      if (!liesOn(covered, side_.plane.normal, other.plane)) {
        clipBy(other);
      } else if (other.plane.normal.dot(side_.plane.normal) > 0) {
        if (!yieldsTo(cover, other)) return Overlap::None;
        overlap = Overlap::Flush;
      }
    }
    // A plane that does not touch the covered part would only cut up what stays.
    std::erase_if(outline_,
                  [&](const Plane* plane) { return distancesTo(*plane, covered).second < -kContactDistance; });
    return covered.empty() ? Overlap::None : overlap;
  }

  const Level& level_;
  int brush_;
  const Side& side_;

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
    std::vector<int> near;
    std::ranges::copy_if(covers, std::back_inserter(near),
                         [&](int cover) { return reach.intersects(level.brushes[cover].bounds); });
    SideCutter cutter(level, index, side);
    for (Winding& piece :
         brush.isDetail() ? cutter.leanWithout(near, side.winding) : cutter.without(near, side.winding)) {
      polygons.push_back({std::move(piece), &side, index});
    }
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
