// Compares surfaces and their light, by laying the polygons of one map over those of the other.

#include <algorithm>

#include "geometry/bounds_tree.h"
#include "inspect/change_tally.h"
#include "inspect/diff.h"
#include "inspect/face_polygons.h"
#include "world/patched_names.h"

namespace mapc {
namespace {

/// Compilers round a vertex this differently.
constexpr double kSameSurface = 0.25;
constexpr double kSameTexel = 0.25;

/// Drops the vertices that mend T-junctions. Rounding puts them off their edges, which then seem to turn.
void straighten(Winding& winding) {
  for (size_t i = 0; i < winding.size() && winding.size() > 3;) {
    const Vec3& before = winding[(i + winding.size() - 1) % winding.size()];
    const Vec3 chord = winding[(i + 1) % winding.size()] - before;
    if ((winding[i] - before).cross(chord).norm() > kSameSurface / 2 * chord.norm()) {
      ++i;
    } else {
      winding.erase(winding.begin() + static_cast<ptrdiff_t>(i));
    }
  }
}

/// The polygons of one map.
class Surfaces {
 public:
  explicit Surfaces(const World& source) : world(source), polygons(polygonsOf(source)) {
    for (const Eigen::Isometry3d& placement : placementsOf(world)) toModels_.push_back(placement.inverse());
    for (const Texture& texture : world.textures) names_.push_back(originalMaterialName(texture.name));
    for (FacePolygon& polygon : polygons) straighten(polygon.winding);
    // Compilers differ in which of the faces that never show they keep.
    const Tree tree = world.treeOf(world.models.front());
    std::erase_if(polygons, [&](const FacePolygon& polygon) {
      const bool isBackOfSky =
          hasAny(texinfoOf(polygon).flags, SurfaceFlags::Sky) &&
          !tree.leaves[tree.leafBefore(polygon.winding, areaVector(polygon.winding).normalized())].isOpen();
      return isBackOfSky || hasAny(texinfoOf(polygon).flags, SurfaceFlags::NoDraw | SurfaceFlags::Trigger) ||
             !(width(polygon.winding) > kSameSurface);
    });
    std::vector<Bounds> boxes;
    for (const FacePolygon& polygon : polygons) boxes.push_back(grown(boundsOf(polygon.winding), kSameSurface));
    tree_ = BoundsTree(boxes);
  }

  const World& world;
  std::vector<FacePolygon> polygons;

  [[nodiscard]] const Texinfo& texinfoOf(const FacePolygon& polygon) const {
    return world.texinfos[world.faces[polygon.face].texinfo];
  }
  [[nodiscard]] const std::string& nameOf(const FacePolygon& polygon) const {
    return names_[texinfoOf(polygon).texture];
  }

  [[nodiscard]] Eigen::Array2d project(const Projection& axes, const FacePolygon& polygon, const Vec3& point) const {
    const Vec3 own = toModels_[polygon.model] * point;
    return {axes[0].at(own), axes[1].at(own)};
  }

  /// From 0 to 255.
  [[nodiscard]] Rgb shownAt(const FacePolygon& polygon, const Vec3& point, DynamicRange range) const {
    const Eigen::Array2d flat = project(texinfoOf(polygon).luxels, polygon, point);
    std::array place{flat.x(), flat.y()};
    if (polygon.triangle >= 0) {
      const Winding& corners = polygon.winding;
      const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
      const auto weight = [&](const Vec3& a, const Vec3& b) {
        return static_cast<float>(a.cross(b).dot(normal) / normal.squaredNorm());
      };
      place = luxelPlaceOn(world, polygon.face, polygon.triangle, weight(point - corners[0], corners[2] - corners[0]),
                           weight(corners[1] - corners[0], point - corners[0]));
    }
    // Light that doubles a texture's brightness is white.
    return (128 * lightOn(world, polygon.face, place, range).pow(1 / 2.2F)).min(255.0F);
  }

  /// Shares out another map's polygon among those here that lie on it and face its way, and returns what is left.
  /// Where several lie on each other, the one that `isAlike` comes first.
  template <class Alike, class Visit>
  [[nodiscard]] std::vector<Winding> cover(const Winding& winding, const Alike& isAlike, const Visit& visit) const {
    const Vec3 normal = areaVector(winding).normalized();
    std::vector<int> near = tree_.touching(boundsOf(winding));
    std::erase_if(near,
                  [&](int index) { return areaVector(polygons[index].winding).normalized().dot(normal) < 0.999; });
    std::stable_partition(near.begin(), near.end(), [&](int index) { return isAlike(polygons[index]); });
    std::vector<Winding> left{winding};
    for (const int index : near) {
      const Winding& other = polygons[index].winding;
      // A face that rounding has bent does not quite cover itself.
      if (other == winding && left.size() == 1 && left.front() == winding) {
        visit(polygons[index], winding);
        return {};
      }
      const Plane plane = Plane::through(centre(other), areaVector(other).normalized());
      for (Winding& piece : std::exchange(left, {})) {
        std::vector<Winding> outside;
        Winding inside = piece;
        for (size_t edge = 0; edge < other.size() && !inside.empty(); ++edge) {
          auto [front, back] = split(std::move(inside), edgePlane(other, edge, plane.normal));
          if (!front.empty() && width(front) > kSameSurface) outside.push_back(std::move(front));
          inside = std::move(back);
        }
        if (inside.empty() || std::abs(plane.distanceTo(centre(inside))) > kSameSurface ||
            width(inside) < kSameSurface / 4) {
          left.push_back(std::move(piece));
          continue;
        }
        visit(polygons[index], inside);
        std::ranges::move(outside, std::back_inserter(left));
      }
    }
    return left;
  }

 private:
  std::vector<Eigen::Isometry3d> toModels_;
  std::vector<std::string> names_;  ///< Per texture.
  BoundsTree tree_;
};

/// An area, and a place within it.
struct Patch {
  double area = 0;
  Vec3 place = Vec3::Zero();

  void add(double more, const Vec3& where) {
    if (more > area) place = where;
    area += more;
  }
};

struct LightSums {
  double area = 0;
  std::array<double, 2> shown{};
  double difference = 0;
  Patch brighter;
  Patch darker;
};

/// What became of one polygon.
struct Fate {
  std::string_view material;
  Patch gone;
  Patch retextured;
  Patch realigned;
  std::array<LightSums, 2> light;
};

class FaceComparer {
 public:
  FaceComparer(const Surfaces& from, const Surfaces& to) : from_(from), to_(to) {}

  [[nodiscard]] Fate fateOf(const FacePolygon& polygon, bool comparesLight) const {
    Fate fate;
    fate.material = from_.world.textures[from_.texinfoOf(polygon).texture].name;
    const auto isAlike = [&](const FacePolygon& other) {
      return from_.nameOf(polygon) == to_.nameOf(other) && isAligned(polygon, other, polygon.winding);
    };
    const auto visit = [&](const FacePolygon& other, const Winding& shared) {
      if (from_.nameOf(polygon) != to_.nameOf(other)) {
        fate.retextured.add(area(shared), centre(shared));
      } else if (!isAligned(polygon, other, shared)) {
        fate.realigned.add(area(shared), centre(shared));
      }
      for (const DynamicRange range : {DynamicRange::Low, DynamicRange::High}) {
        if (comparesLight && hasLight(range) && from_.texinfoOf(polygon).isLit() && to_.texinfoOf(other).isLit())
          compareLight(polygon, other, shared, range, fate.light.at(static_cast<size_t>(range)));
      }
    };
    for (const Winding& piece : to_.cover(polygon.winding, isAlike, visit)) fate.gone.add(area(piece), centre(piece));
    return fate;
  }

  [[nodiscard]] bool hasLight(DynamicRange range) const {
    return !from_.world.lighting(range).luxels.empty() && !to_.world.lighting(range).luxels.empty();
  }

 private:
  /// A shift by whole repeats is none.
  [[nodiscard]] bool isAligned(const FacePolygon& a, const FacePolygon& b, const Winding& shared) const {
    if (hasAny(from_.texinfoOf(a).flags, SurfaceFlags::Sky)) return true;
    const Texture& texture = from_.world.textures[from_.texinfoOf(a).texture];
    const Eigen::Array2d size = Eigen::Array2d(texture.width, texture.height).max(1.0);
    const auto shiftAt = [&](const Vec3& point) -> Eigen::Array2d {
      return from_.project(from_.texinfoOf(a).texels, a, point) - to_.project(to_.texinfoOf(b).texels, b, point);
    };
    const Eigen::Array2d repeats = size * (shiftAt(shared.front()) / size).round();
    return std::ranges::all_of(
        shared, [&](const Vec3& corner) { return ((shiftAt(corner) - repeats).abs() < kSameTexel).all(); });
  }

  void compareLight(const FacePolygon& a, const FacePolygon& b, const Winding& shared, DynamicRange range,
                    LightSums& sums) const {
    constexpr int kMostSamples = 4096;
    const Projection& luxels = from_.texinfoOf(a).luxels;
    const double wanted = area(shared) * luxels[0].vector().norm() * luxels[1].vector().norm();
    const int count = static_cast<int>(std::fmin(std::fmax(wanted, 1), kMostSamples));
    const double each = area(shared) / count;
    for (int sample = 0; sample < count; ++sample) {
      const Vec3 point = pointWithin(shared, (sample + 0.5) / count, std::fmod(0.5 + sample * std::numbers::phi, 1));
      const Rgb old = from_.shownAt(a, point, range);
      const Rgb now = to_.shownAt(b, point, range);
      sums.area += each;
      sums.shown[0] += each * old.mean();
      sums.shown[1] += each * now.mean();
      sums.difference += each * (now - old).abs().mean();
      if ((now - old).abs().maxCoeff() > kLightStep)
        (now.sum() > old.sum() ? sums.brighter : sums.darker).add(each, point);
    }
  }

  const Surfaces& from_;
  const Surfaces& to_;
};

template <class Part>
Change changeOf(const std::vector<Fate>& fates, const Part& part) {
  ChangeTally tally;
  for (const Fate& fate : fates)
    tally.add({std::invoke(part, fate).place, fate.material}, std::invoke(part, fate).area);
  return tally.change();
}

LightDiff lightDiffOf(const std::vector<Fate>& fates, size_t range) {
  LightDiff diff{.brighter = changeOf(fates, [&](const Fate& fate) { return fate.light.at(range).brighter; }),
                 .darker = changeOf(fates, [&](const Fate& fate) { return fate.light.at(range).darker; })};
  for (const Fate& fate : fates) diff.area += fate.light.at(range).area;
  for (const Fate& fate : fates) {
    const LightSums& sums = fate.light.at(range);
    if (sums.area == 0) continue;
    for (size_t map = 0; map < 2; ++map) diff.means[map] += sums.shown[map] / diff.area;
    diff.meanDifference += sums.difference / diff.area;
  }
  return diff;
}

}  // namespace

FaceDiff diffFaces(const World& before, const World& after, Runner& runner) {
  const Surfaces old(before);
  const Surfaces now(after);
  const FaceComparer forward(old, now);
  const FaceComparer backward(now, old);
  std::vector<Fate> fates(old.polygons.size());
  std::vector<Fate> origins(now.polygons.size());
  runner.forEach("", countOf(fates), [&](int i) { fates[i] = forward.fateOf(old.polygons[i], true); });
  runner.forEach("", countOf(origins), [&](int i) { origins[i] = backward.fateOf(now.polygons[i], false); });

  FaceDiff diff{{0, changeOf(fates, &Fate::gone), changeOf(origins, &Fate::gone), changeOf(fates, &Fate::retextured),
                 changeOf(fates, &Fate::realigned)},
                {}};
  for (const FacePolygon& polygon : old.polygons) diff.surfaces.areaBefore += area(polygon.winding);
  for (size_t range = 0; range < diff.light.size(); ++range) {
    if (forward.hasLight(static_cast<DynamicRange>(range))) diff.light[range] = lightDiffOf(fates, range);
  }
  return diff;
}

}  // namespace mapc
