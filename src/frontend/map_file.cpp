#include "frontend/map_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "geometry/tolerances.h"
#include "geometry/winding.h"
#include "support/indices.h"

namespace mapc {
namespace {

/// In texels per unit.
constexpr double kFinestProjection = 1e9;

}  // namespace

ProjectionAxis axisOf(const Vec3& direction, double offset) {
  const Vec3f stored = direction.cast<float>();
  return {{stored.x(), stored.y(), stored.z()}, static_cast<float>(offset)};
}

std::array<Vec3, 2> paraxialAxes(const Vec3& normal) {
  // On a tie, floors come first and then walls that face along x. Rounding must not break the tie.
  const Vec3 size = normal.cwiseAbs();
  constexpr double kTie = 1e-9;
  if (size.z() + kTie >= std::max(size.x(), size.y())) return {Vec3::UnitX(), -Vec3::UnitY()};
  return {size.x() + kTie >= size.y() ? Vec3::UnitY() : Vec3::UnitX(), -Vec3::UnitZ()};
}

Projection MapSide::texelsOf(const Texture& picture) const {
  if (!countsInRepeats) return texels;
  const auto scaled = [](const ProjectionAxis& axis, double size) {
    return axisOf(axis.vector() * size, axis.offset * size);
  };
  return {scaled(texels[0], picture.width), scaled(texels[1], picture.height)};
}

Polytope MapBrush::polytope() const {
  std::vector<Plane> planes;
  for (const MapSide& side : sides) planes.push_back(side.plane);
  return Polytope(planes);
}

void MapBrush::transform(const Eigen::Affine3d& motion) {
  const Eigen::Matrix3d ofNormals = motion.linear().inverse().transpose();
  bounds.transform(motion);
  for (MapSide& side : sides) {
    side.plane =
        Plane::through(motion * (side.plane.normal * side.plane.dist), (ofNormals * side.plane.normal).normalized());
    if (side.sculpting) {
      side.sculpting->start = motion * side.sculpting->start;
      for (Vec3& offset : side.sculpting->offsets) offset = motion.linear() * offset;
    }
    for (Projection* projection : {&side.texels, &side.luxels}) {
      for (ProjectionAxis& axis : *projection) {
        const Vec3 direction = ofNormals * axis.vector();
        axis = axisOf(direction, axis.offset - direction.dot(motion.translation()));
      }
    }
  }
}

const Entity& MapFile::worldspawn() const {
  return std::ranges::find_if(entities, [](const MapEntity& each) { return each.entity.is("worldspawn"); })->entity;
}

int MapFile::numberOfTexture(std::string texture, int line, int editorId) {
  const auto [entry, isNew] = textureNumbers.try_emplace(std::move(texture), countOf(textures));
  if (isNew) textures.push_back({entry->first, {name, line, editorId}});
  return entry->second;
}

void MapFile::adoptBrushesOf(MapFile& other) {
  std::vector<int> numbers;
  for (const TextureUse& use : other.textures) {
    const auto [entry, isNew] = textureNumbers.try_emplace(use.name, countOf(textures));
    if (isNew) textures.push_back(use);
    numbers.push_back(entry->second);
  }
  for (MapEntity& read : other.entities) {
    for (MapBrush& brush : read.brushes) {
      brush.file = other.name;
      for (MapSide& side : brush.sides) side.texture = numbers[side.texture];
    }
  }
}

bool MapFile::addSide(MapBrush& brush, const std::array<Vec3, 3>& points, MapSide side,
                      Diagnostics& diagnostics) const {
  const Vec3 normal = (points[0] - points[1]).cross(points[2] - points[1]);
  const auto skip = [&](std::string_view reason) {
    diagnostics.warn("bad-brush", fmt::format("side {} skipped: {}", side.editorId, reason),
                     {name, side.line, brush.editorId}, placeOf(points[0]));
    return true;
  };
  // Off the grid, points on a line leave a normal that is all rounding, and would cut the brush at random.
  if (!std::isnormal(normal.squaredNorm()) || normal.norm() < kOnPlane * boundsOf(points).diagonal().norm())
    return skip("its three points lie on a line");
  side.plane = Plane::through(points[1], normal.normalized());
  for (const MapSide& earlier : brush.sides) {
    if (std::abs(earlier.plane.dist - side.plane.dist) < kOnPlane &&
        (earlier.plane.normal - side.plane.normal).norm() * kWorldExtent < kOnPlane && !side.sculpting)
      return skip(fmt::format("it has the plane of side {}", earlier.editorId));
  }
  for (size_t i = 0; i < 2; ++i) {
    if (side.texels[i].vector().norm() + side.luxels[i].vector().norm() < kFinestProjection &&
        std::isfinite(side.texels[i].offset + side.luxels[i].offset))
      continue;
    diagnostics.error("bad-side",
                      fmt::format("side {} has a texture or lightmap scale or shift beyond all use", side.editorId),
                      {name, side.line, brush.editorId}, placeOf(points[0]));
    return false;
  }
  brush.sides.push_back(std::move(side));
  return true;
}

}  // namespace mapc
