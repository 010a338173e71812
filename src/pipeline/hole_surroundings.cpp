#include "pipeline/hole_surroundings.h"

#include <algorithm>

#include "geometry/edges.h"
#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// How far before or behind an opening a brush may be and still seem to close it.
constexpr double kBrushReach = 32;
/// Terrain is often laid well above the foot of the walls round it.
constexpr double kTerrainReach = 256;

/// A line through an opening, square to it, that stands for a part of its area.
struct Probe {
  Vec3 point;
  Vec3 way;
  double area;
};

std::vector<Probe> probesThrough(const Opening& opening) {
  std::vector<Probe> probes;
  for (const Portal& pane : opening.panes) {
    const Vec3 middle = centre(pane.winding);
    const double share = area(pane.winding) / (2 * countOf(pane.winding));
    for (const Vec3& corner : pane.winding) {
      for (const double out : {0.4, 0.8})
        probes.push_back({middle + out * (corner - middle), pane.plane.normal, share});
    }
  }
  return probes;
}

bool pierces(const Probe& probe, const Brush& brush, const Vec3& origin) {
  double first = -kBrushReach;
  double last = kBrushReach;
  for (const Side& side : brush.sides) {
    const double distance = side.plane.distanceTo(probe.point - origin);
    const double slope = side.plane.normal.dot(probe.way);
    if (slope == 0 && distance > 0) return false;
    if (slope > 0) last = std::min(last, -distance / slope);
    if (slope < 0) first = std::max(first, -distance / slope);
  }
  return first < last;
}

bool pierces(const Probe& probe, const Side& side) {
  const double slope = side.plane.normal.dot(probe.way);
  const double distance = side.plane.distanceTo(probe.point);
  if (std::abs(distance) >= kTerrainReach * std::abs(slope)) return false;
  const Vec3 hit = probe.point - distance / slope * probe.way;
  return distanceBeyondEdges(side.winding, side.plane.normal, hit) <= 0;
}

bool seals(const Brush& brush) { return !brush.isDetail() && hasAny(brush.contents, Contents::Solid); }

/// Of a brush of the world that does not seal. Empty where nobody would think that it did.
std::string_view kindOf(const Brush& brush) {
  if (hasAny(brush.contents, Contents::AreaPortal)) return "areaportal";
  if (hasAny(brush.contents, Contents::Liquid)) return "liquid brush";
  if (hasAny(brush.contents, Contents::Window | Contents::Grate)) return "see-through brush";
  if (hasAny(brush.contents, Contents::Visible)) return brush.isDetail() ? "func_detail brush" : "non-solid brush";
  const auto isInHull = [](int shape) { return shape != kNotInHull; };
  return hasAny(brush.contents, Contents::Clip) || std::ranges::any_of(brush.hullShapes, isInHull) ? "clip brush" : "";
}

template <class T>
std::vector<T> greatestFirst(std::vector<std::pair<double, T>> scored) {
  std::ranges::stable_sort(scored, std::greater(), &std::pair<double, T>::first);
  std::vector<T> items;
  for (auto& [score, item] : scored) items.push_back(std::move(item));
  return items;
}

}  // namespace

std::vector<SourceRef> brushesRound(const Opening& opening, const Level& level) {
  const Bounds near = grown(opening.bounds, kNarrowestOpening);
  std::vector<std::pair<double, SourceRef>> found;
  for (const Brush& brush : level.models.front().brushes.of(level.brushes)) {
    if (!seals(brush) || !brush.bounds.intersects(near)) continue;
    double rim = 0;
    for (const Portal& pane : opening.panes) {
      Winding touched = pane.winding;
      for (const Side& side : brush.sides)
        keepBehind(touched, {side.plane.normal, side.plane.dist + kNarrowestOpening});
      if (!touched.empty()) rim += boundsOf(touched).diagonal().norm();
    }
    // Less is a touch at a corner.
    if (rim > 2 * kNarrowestOpening) found.emplace_back(rim, level.sourceOf(brush));
  }
  return greatestFirst(std::move(found));
}

std::vector<FalseSeal> falseSealsOver(const Opening& opening, const Level& level) {
  const std::vector<Probe> probes = probesThrough(opening);
  std::vector<bool> isStopped(probes.size());
  double covered = 0;
  std::vector<std::pair<double, FalseSeal>> found;
  const auto consider = [&](std::string_view kind, const SourceRef& source, const auto& stops) {
    double stopped = 0;
    for (size_t i = 0; i < probes.size(); ++i) {
      if (!stops(probes[i])) continue;
      stopped += probes[i].area;
      if (!isStopped[i]) covered += probes[i].area;
      isStopped[i] = true;
    }
    if (stopped > 0) found.emplace_back(stopped, FalseSeal{std::string(kind), source});
  };
  for (const BrushModel& model : level.models) {
    const bool isWorld = &model == &level.models.front();
    const std::string_view className = level.entities[model.entity].className();
    if (className.starts_with("trigger_")) continue;
    const Bounds near = grown(opening.bounds, kBrushReach).translated(-model.origin);
    for (const Brush& brush : model.brushes.of(level.brushes)) {
      if (!brush.bounds.intersects(near) || (isWorld && (seals(brush) || kindOf(brush).empty()))) continue;
      consider(isWorld ? std::string(kindOf(brush)) : std::string(className) + " brush", level.sourceOf(brush),
               [&](const Probe& probe) { return pierces(probe, brush, model.origin); });
    }
  }
  for (const TerrainSide& terrain : level.terrain) {
    if (boundsOf(terrain.side.winding).intersects(grown(opening.bounds, kTerrainReach)))
      consider("displacement", terrain.source, [&](const Probe& probe) { return pierces(probe, terrain.side); });
  }
  if (covered < opening.area / 2) return {};
  return greatestFirst(std::move(found));
}

}  // namespace mapc
