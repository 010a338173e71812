#include "walker.h"

#include <algorithm>

#include "world/terrain_mesh.h"

namespace mapc::test {
namespace {

constexpr int kStride = 16;
constexpr int kStep = 18;
/// Off the grid, so that the box is never exactly against a wall.
constexpr double kShift = 0.3;

/// The columns and rows of the four places round a point.
std::array<std::array<int, 2>, 4> placesRound(const Vec3& point) {
  const auto column = static_cast<int>(std::floor(point.x() / kStride));
  const auto row = static_cast<int>(std::floor(point.y() / kStride));
  return {{{column, row}, {column + 1, row}, {column, row + 1}, {column + 1, row + 1}}};
}

}  // namespace

Walker::Walker(const World& world, double halfWidth, double height) : world_(world) {
  const Bounds box(Vec3(-halfWidth, -halfWidth, 0), Vec3(halfWidth, halfWidth, height));
  const auto add = [&](const Bounds& bounds, std::vector<Plane> planes) {
    for (Plane& plane : planes) plane.dist -= Plane{plane.normal, 0}.distancesTo(box).first;
    obstacles_.push_back({Bounds(bounds.min() - box.max(), bounds.max() - box.min()), std::move(planes)});
  };
  for (const World::Brush& brush : world.brushes) {
    std::vector<Plane> planes;
    for (const World::BrushSide& side : brush.sides.of(world.brushSides)) planes.push_back(world.plane(side.plane));
    add(world.polytopeOf(brush).bounds(), planes);
  }
  for (const Displacement& displacement : world.displacements) {
    const TerrainMesh mesh(world, displacement);
    for (int triangle = 0; triangle < countOf(mesh.triangles()); ++triangle) {
      const Winding corners = mesh.windingOf(triangle);
      std::vector planes{Plane::through(corners.front(), areaVector(corners).normalized())};
      for (size_t edge = 0; edge < corners.size(); ++edge) planes.push_back(edgePlane(corners, edge, Vec3::UnitZ()));
      add(boundsOf(corners), planes);
    }
  }
}

std::vector<Walker::Span> Walker::spansAt(double x, double y) const {
  std::vector<Span> spans;
  for (const auto& [bounds, planes] : obstacles_) {
    if (x <= bounds.min().x() || x >= bounds.max().x() || y <= bounds.min().y() || y >= bounds.max().y()) continue;
    Span span{bounds.min().z(), bounds.max().z()};
    for (const Plane& plane : planes) {
      const double room = -plane.distanceTo(Vec3(x, y, 0));
      if (plane.normal.z() > 0) span.second = std::min(span.second, room / plane.normal.z());
      if (plane.normal.z() < 0) span.first = std::max(span.first, room / plane.normal.z());
      if (plane.normal.z() == 0 && room < 0) span.second = span.first;
    }
    spans.push_back(span);
  }
  return spans;
}

bool Walker::fits(const Vec3& feet, const std::vector<Span>& spans, int hull) const {
  if (world_.family == Family::Source)
    return std::ranges::none_of(spans,
                                [&](const Span& span) { return span.first < feet.z() && feet.z() < span.second; });
  const double origin = world_.family == Family::Quake ? 24 : hull == 1 ? 36 : 32;
  return !world_.isSolidInHull(world_.models.front().hulls.at(hull - 1), feet + Vec3(0, 0, origin));
}

bool Walker::fitsAt(const Vec3& feet, int hull) const { return fits(feet, spansAt(feet.x(), feet.y()), hull); }

std::optional<int> Walker::landing(int column, int row, int highest, int lowest) const {
  Vec3 feet(column * kStride + kShift, row * kStride + kShift, highest + kShift);
  const std::vector<Span> spans = spansAt(feet.x(), feet.y());
  bool isFree = fits(feet, spans);
  for (int z = highest; z >= lowest; --z) {
    const bool isFreeBelow = fits(feet -= Vec3::UnitZ(), spans);
    if (isFree && !isFreeBelow) return z;
    isFree = isFreeBelow;
  }
  return std::nullopt;
}

bool Walker::hasStood(int column, int row, int highest, int lowest) const {
  return stood_.lower_bound({column, row, lowest}) != stood_.upper_bound({column, row, highest});
}

void Walker::roamFrom(const Vec3& feet) {
  std::vector<std::array<int, 3>> open;
  const auto stepTo = [&](int column, int row, int highest, int lowest) {
    if (hasStood(column, row, highest, lowest)) return;
    const std::optional<int> z = landing(column, row, highest, lowest);
    if (z) stood_.insert(open.emplace_back(std::array{column, row, *z}));
  };
  const auto start = static_cast<int>(feet.z());
  for (const auto [column, row] : placesRound(feet)) stepTo(column, row, start + kStep, start - 64);
  while (!open.empty()) {
    const auto [column, row, z] = open.back();
    open.pop_back();
    for (const int way : {-1, 1}) {
      stepTo(column + way, row, z + kStep, z - kStep);
      stepTo(column, row + way, z + kStep, z - kStep);
    }
  }
}

bool Walker::hasReached(const Vec3& point, int below) const {
  const auto z = static_cast<int>(point.z());
  return std::ranges::any_of(placesRound(point),
                             [&](const auto& place) { return hasStood(place[0], place[1], z + kStep, z - below); });
}

}  // namespace mapc::test
