// Each side of each brush is cut down by the brushes that overlap or touch it, by itself and in parallel.
// Brushes stay whole: later stages need only their surfaces, and to know whether a point is inside one.

#include "csg/csg.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <utility>

#include "geometry/bounds_tree.h"
#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// The lower, the stronger. 0 for a brush that shows no surfaces.
int strength(const Brush& brush) {
  using enum Contents;
  constexpr std::array kStrongestFirst{Solid,        Window,      Grate,        Lava,      Slime,       CurrentEast,
                                       CurrentNorth, CurrentWest, CurrentSouth, CurrentUp, CurrentDown, Water,
                                       BlockSight,   Opaque,      VisBlocker,   Illusion,  AreaPortal};
  const auto* found =
      std::ranges::find_if(kStrongestFirst, [&](Contents kind) { return hasAny(brush.contents, kind); });
  return found == kStrongestFirst.end() ? 0 : static_cast<int>(found - kStrongestFirst.begin()) + 1;
}

/// Whether `cover` removes the surfaces of `brush` that are inside it. Glass does not hide the wall that it
/// is set in, and detail does not hide the world, whose surfaces must seal the map by themselves.
bool hides(const Brush& cover, const Brush& brush) {
  const int above = strength(cover);
  const int below = strength(brush);
  if (above == 0 || cover.level() > brush.level()) return false;
  if (hasAny(cover.contents, Contents::Solid)) return true;
  // An areaportal has leaves of its own in whatever can be seen through, and beside another.
  if (hasAny(cover.contents | brush.contents, Contents::AreaPortal)) return false;
  if (above == below) return !brush.keepsTouching && !cover.keepsTouching;
  // A hint, and what is only there to be looked at, goes on through water and fences.
  return above < below && !hasAny(brush.contents, Contents::Illusion);
}

/// Whether solid detail takes the drawing of what it covers from a coarser brush, which shapes the tree as before.
bool chops(const Brush& cover, const Brush& brush) {
  return cover.level() > brush.level() && hasAny(cover.contents, Contents::Solid) &&
         (cover.level() - cover.chopDown <= brush.level() + brush.chopUp ||
          hasAny(brush.contents, Contents::Liquid | Contents::VisBlocker));
}

/// Whether `cover` leaves the inside of another brush alone, but is the one to be drawn where their surfaces meet.
bool outshines(const Brush& cover, const Brush& brush) {
  return !hasAny(cover.contents, Contents::Solid) && strength(cover) > 0 && strength(cover) < strength(brush) &&
         !hides(cover, brush);
}

/// Drawing this much surface that is buried in a solid costs about as much as one more face.
constexpr double kAreaWorthAFace = 128 * 128;

class SideCutter {
 public:
  SideCutter(const Level& level, int brush) : level_(level), brush_(brush) {}

  /// The side that the windings to come are parts of.
  void turnTo(const Side& side) { side_ = &side; }

  /// With `onlySurfaces`, what is deep inside a cover stays.
  std::vector<Winding> without(std::span<const int> covers, Winding whole, bool onlySurfaces = false) {
    pieces_.clear();
    const auto keep = [](Winding winding, std::vector<Piece>& list) {
      const Bounds reach = grown(boundsOf(winding), kContactDistance);
      list.push_back({std::move(winding), reach.min(), reach.max()});
    };
    keep(std::move(whole), pieces_);
    for (auto cover = covers.begin(); cover != covers.end() && !pieces_.empty(); ++cover) {
      const Bounds& box = level_.brushes[*cover].bounds;
      // From the last, so that the pieces which come and go at the end are not looked at again.
      for (size_t i = pieces_.size(); i-- > 0;) {
        if ((pieces_[i].low - box.max()).cwiseMax(box.min() - pieces_[i].high).maxCoeff() > 0 ||
            overlapOf(pieces_[i].winding, *cover) == Overlap::None || (onlySurfaces && !meetsDrawnSide_))
          continue;
        std::swap(pieces_[i], pieces_.back());
        Winding piece = std::move(pieces_.back().winding);
        pieces_.pop_back();
        std::ignore = cutOutside(std::move(piece), [&](Winding part) { keep(std::move(part), pieces_); });
      }
    }
    std::vector<Winding> pieces;
    pieces.reserve(pieces_.size());
    for (Piece& piece : pieces_) pieces.push_back(std::move(piece.winding));
    return pieces;
  }

  /// Cuts a polygon along a brush, and gives the part inside it a seam of its own.
  void splitAlong(int cover, Polygon polygon, std::vector<Polygon>& parts) {
    if (overlapOf(polygon.winding, cover) != Overlap::None) {
      polygon.winding = cutOutside(std::move(polygon.winding), [&](Winding part) {
        parts.push_back({std::move(part), polygon.side, polygon.brush, polygon.use, polygon.seam});
      });
      polygon.seam = cover;
    }
    if (!polygon.winding.empty()) parts.push_back(std::move(polygon));
  }

  /// Like without(), but what is buried in a solid, and so never seen, stays where cutting it out would make more
  /// faces.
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

  struct Piece {
    Winding winding;
    Vec3 low;  ///< Of all that could touch it.
    Vec3 high;
  };

  /// Makes only the cuts that leave the piece in one piece.
  void trim(Winding& piece, std::span<const int> covers) {
    for (const int cover : covers) {
      std::vector<Winding> rest = without({&cover, 1}, piece);
      if (rest.size() == 1) piece = std::move(rest.front());
    }
  }

  /// Hands on the parts of the piece that are outside the outline that overlapOf() found, and returns the rest.
  template <class Take>
  [[nodiscard]] Winding cutOutside(Winding piece, const Take& take) const {
    for (const Plane* plane : outline_) {
      SplitWinding halves = split(std::move(piece), *plane);
      if (!halves.front.empty()) take(std::move(halves.front));
      piece = std::move(halves.back);
    }
    return piece;
  }

  [[nodiscard]] bool isParallel(const Side& other) const {
    return std::abs(other.plane.normal.dot(side_->plane.normal)) >= kParallelCosine;
  }

  /// Of two coplanar sides that face the same way, whether the other one is the one to show.
  [[nodiscard]] bool yieldsTo(int cover, const Side& other) const {
    const Brush& own = level_.brushes[brush_];
    const Brush& rival = level_.brushes[cover];
    if (rival.level() > own.level()) return !hasAny(own.contents, Contents::Solid);
    if (!hides(own, rival)) return true;
    if (hasAny(own.contents, Contents::Sky) != hasAny(rival.contents, Contents::Sky))
      return hasAny(own.contents, Contents::Sky);
    const bool hidden = hasAny(level_.flagsOf(*side_), SurfaceFlags::NoDraw);
    if (hidden != hasAny(level_.flagsOf(other), SurfaceFlags::NoDraw)) return hidden;
    return own.precedence != rival.precedence ? own.precedence < rival.precedence : cover < brush_;
  }

  /// How the brush covers the piece. Leaves in outline_ the planes that bound the covered part.
  Overlap overlapOf(const Winding& piece, int cover) {
    outline_.clear();
    parallel_.clear();
    meetsDrawnSide_ = false;
    for (const Side& other : level_.brushes[cover].sides) {
      const auto [least, greatest] = distancesTo(other.plane, piece);
      if (greatest < -kContactDistance) continue;
      if (isParallel(other)) {
        if (least > kContactDistance) return Overlap::None;
        parallel_.push_back(&other);
      } else {
        if (least > -kOnPlane) return Overlap::None;
        if (greatest > kOnPlane) outline_.push_back(&other.plane);
      }
    }
    if (parallel_.empty() && outline_.size() < 2) return Overlap::Inside;

    covered_ = piece;
    for (const Plane* plane : outline_) keepBehind(covered_, *plane);
    // Whether a nearly parallel side touches is judged where the two overlap, so that both judge alike.
    Overlap overlap = Overlap::Inside;
    for (const Side* other : parallel_) {
      if (covered_.empty()) return Overlap::None;
      if (!liesOn(covered_, side_->plane.normal, other->plane)) {
        keepBehind(covered_, other->plane);
        outline_.push_back(&other->plane);
        continue;
      }
      meetsDrawnSide_ |= !hasAny(level_.flagsOf(*other), SurfaceFlags::NoDraw);
      if (other->plane.normal.dot(side_->plane.normal) > 0) {
        if (!yieldsTo(cover, *other)) return Overlap::None;
        overlap = Overlap::Flush;
      }
    }
    // A plane that does not touch the covered part would only cut up what stays.
    std::erase_if(outline_,
                  [&](const Plane* plane) { return distancesTo(*plane, covered_).second < -kContactDistance; });
    return covered_.empty() ? Overlap::None : overlap;
  }

  const Level& level_;
  int brush_;
  const Side* side_ = nullptr;

  std::vector<const Plane*> outline_;
  bool meetsDrawnSide_ = false;

  // These keep their memory from one cut to the next.
  std::vector<Piece> pieces_;
  std::vector<const Side*> parallel_;
  Winding covered_;
};

/// The brushes that change what is drawn of another, but not how it shapes the tree.
struct Retouchers {
  std::vector<int> choppers;
  std::vector<int> outshiners;
  std::vector<int> splitters;

  [[nodiscard]] bool empty() const { return choppers.empty() && outshiners.empty() && splitters.empty(); }
};

/// Leaves each piece undrawn, and adds what is drawn of it.
void cutDrawn(const Retouchers& others, SideCutter& cutter, std::vector<Polygon>& pieces) {
  for (size_t i = 0, count = pieces.size(); i < count; ++i) {
    std::vector<Polygon> drawn;
    for (Winding& rest : cutter.without(others.choppers, pieces[i].winding)) {
      for (Winding& part : cutter.without(others.outshiners, std::move(rest), true))
        drawn.push_back({std::move(part), pieces[i].side, pieces[i].brush, Polygon::Use::OnlyDrawn});
    }
    for (const int splitter : others.splitters) {
      for (Polygon& part : std::exchange(drawn, {})) cutter.splitAlong(splitter, std::move(part), drawn);
    }
    pieces[i].use = Polygon::Use::OnlySplits;
    std::ranges::move(drawn, std::back_inserter(pieces));
  }
}

/// The covers that may reach a side. Those that take the most of it leave the fewest pieces for the rest to cut.
std::vector<int> largestFirst(std::span<const int> covers, const Side& side, const Level& level) {
  const Bounds reach = grown(boundsOf(side.winding), kContactDistance);
  boost::container::small_vector<std::pair<double, int>, 64> ranked;
  for (const int cover : covers) {
    const Vec3 shared = reach.intersection(level.brushes[cover].bounds).sizes();
    if (shared.minCoeff() >= 0) ranked.emplace_back(-(shared.array() + 1).prod(), cover);
  }
  std::sort(ranked.data(), ranked.data() + ranked.size());
  std::vector<int> near(ranked.size());
  std::ranges::transform(ranked, near.begin(), &std::pair<double, int>::second);
  return near;
}

ModelPolygons exposeBrush(const Level& level, int index, const BrushModel& model, const BoundsTree& neighbours,
                          const GeometryRules& rules) {
  const Brush& brush = level.brushes[index];
  const bool isHint = brush.contents == Contents::Empty;
  if (strength(brush) == 0 && !isHint) return {};

  std::vector<int> touching = neighbours.touching(grown(brush.bounds, kContactDistance));
  for (int& other : touching) other += model.brushes.first;
  const auto thoseThat = [&](const auto& act) {
    std::vector<int> found;
    std::ranges::copy_if(touching, std::back_inserter(found),
                         [&](int other) { return other != index && act(level.brushes[other], brush); });
    return found;
  };
  const std::vector<int> covers = thoseThat(hides);
  const auto splits = [](const Brush& other, const Brush&) { return other.splitsFaces; };
  const Retouchers retouchers =
      rules.isAllInTree ? Retouchers{thoseThat(chops), thoseThat(outshines), thoseThat(splits)} : Retouchers();
  const bool shapesTree = !hasAny(brush.contents, Contents::Illusion) && (rules.isAllInTree || !brush.isDetail());

  ModelPolygons polygons;
  SideCutter cutter(level, index);
  for (const Side& side : brush.sides) {
    const SurfaceFlags flags = level.flagsOf(side);
    if (hasAny(flags, SurfaceFlags::SolidHint)) polygons.hints.push_back({side.winding, &side, index});
    const bool isHintSide = hasAny(flags, SurfaceFlags::Hint) && (isHint || hasAny(brush.contents, Contents::Illusion));
    const bool isDrawn = !hasAny(flags, SurfaceFlags::NoDraw);
    if (!isHintSide && (isHint || !(isDrawn || shapesTree))) continue;
    const std::vector<int> near = largestFirst(covers, side, level);
    cutter.turnTo(side);
    std::vector<Polygon> pieces;
    for (Winding& piece : brush.isDetail() && !rules.isAllInTree ? cutter.leanWithout(near, side.winding)
                                                                 : cutter.without(near, side.winding))
      pieces.push_back({std::move(piece), &side, index});
    if (isDrawn && !retouchers.empty()) cutDrawn(retouchers, cutter, pieces);
    std::ranges::move(pieces, std::back_inserter(isHintSide         ? polygons.hints
                                                 : brush.isDetail() ? polygons.detail
                                                                    : polygons.structural));
  }
  return polygons;
}

}  // namespace

std::vector<ModelPolygons> exposePolygons(const Level& level, const GeometryRules& rules, Runner& runner) {
  std::vector<BoundsTree> neighbours;
  std::vector<int> modelOfBrush;
  for (const BrushModel& model : level.models) {
    std::vector<Bounds> boxes;
    for (const Brush& brush : model.brushes.of(level.brushes)) boxes.push_back(brush.bounds);
    modelOfBrush.resize(model.brushes.end(), countOf(neighbours));
    neighbours.emplace_back(boxes);
  }

  std::vector<ModelPolygons> exposed(level.brushes.size());
  runner.forEach("brushes", countOf(exposed), [&](int brush) {
    const int model = modelOfBrush[brush];
    exposed[brush] = exposeBrush(level, brush, level.models[model], neighbours[model], rules);
  });

  std::vector<ModelPolygons> models(level.models.size());
  for (int index = 0; index < countOf(exposed); ++index) {
    for (const auto list : {&ModelPolygons::structural, &ModelPolygons::detail, &ModelPolygons::hints})
      std::ranges::move(exposed[index].*list, std::back_inserter(models[modelOfBrush[index]].*list));
  }
  return models;
}

}  // namespace mapc
