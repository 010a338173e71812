#include "frontend/brush_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/entity_keys.h"
#include "frontend/message_places.h"
#include "frontend/region.h"
#include "world/luxel_extents.h"

namespace mapc {
namespace {

using Purpose = TextureRole::Purpose;

/// A texture that is projected at a more glancing angle than this is a smear, with no lightmap to speak of.
constexpr double kLeastProjectionCosine = 1e-3;
/// In units per texel. Finer makes a face for every few units, and coarser puts the luxels rooms apart.
constexpr double kFinestScale = 1.0 / 50;
constexpr double kCoarsestScale = 200;

/// Engines keep a face's least texture coordinate in 16 bits. Whole repeats are taken off one that is farther out than
/// this.
constexpr double kFarthestTexel = 16384;

bool isSmeared(const MapSide& side) { return !(projectionCosine(side.texels, side.plane) >= kLeastProjectionCosine); }

}  // namespace

BrushReader::BrushReader(const MapFile& map, LevelBuilder& builder, TextureShelf& shelf, const Target& target,
                         Diagnostics& diagnostics)
    : map_(map),
      worldspawn_(map.worldspawn()),
      builder_(builder),
      shelf_(shelf),
      target_(target),
      diagnostics_(diagnostics) {
  for (const MapFile::TextureUse& use : map.textures) {
    // Editors for later games put a folder in front.
    const std::string name = textureOfMaterial(use.name, target.family);
    textures_.push_back({name, roleOfTexture(name, target.family)});
  }
  for (const HullBox& box : target.geometry.hulls)
    hullShapes_.emplace_back(Bounds(Vec3(box.min.data()), Vec3(box.max.data())));
}

void BrushReader::addHullShape(const MapEntity& read) {
  std::vector<Brush> brushes = brushesOf(read).solids;
  const Vec3 origin = takeOriginBrushes(brushes).value_or(read.entity.origin());
  if (brushes.size() > 1) {
    diagnostics_.error("bad-hull-shape", "an info_hullshape takes one brush besides its origin", read.entity.source,
                       placeOf(origin));
  }
  const EntityKeys keys(read.entity, diagnostics_);
  ShapeChoice choice;
  if (keys.number("disabled") == 0) choice = brushes.empty() ? kNotInHull : countOf(hullShapes_);
  if (!brushes.empty()) {
    std::vector<Plane> planes;
    for (const Side& side : brushes.front().sides)
      planes.push_back(side.plane.moved(Eigen::Isometry3d(Eigen::Translation3d(-origin))));
    hullShapes_.emplace_back(planes);
  }
  namedShapes_[std::string(read.entity.value("targetname"))] = choice;
  const auto usualFor = static_cast<int>(std::clamp(keys.number("defaulthulls"), 0.0, 255.0));
  for (int hull = 0; hull < kMostClipHulls; ++hull) {
    if ((usualFor >> (hull + 1) & 1) != 0) usualShapes_[hull] = choice;
  }
}

void BrushReader::takeParameters(const Entity& parameters) {
  const EntityKeys keys(parameters, diagnostics_);
  skyClips_ = keys.number("noskyclip") == 0;
  if (keys.number("nocliphull") == 1) usualShapes_.fill(kNotInHull);
}

std::array<int, kMostClipHulls> BrushReader::shapesOf(const Entity& entity) const {
  std::array<int, kMostClipHulls> shapes{kNotInHull, kNotInHull, kNotInHull};
  for (int hull = 0; hull < countOf(target_.geometry.hulls); ++hull) {
    const std::string key = fmt::format("zhlt_hull{}", hull + 1);
    const std::string_view name = target_.family == Family::GoldSrc ? entity.value(key) : "";
    const auto named = name.empty() ? namedShapes_.end() : namedShapes_.find(name);
    if (!name.empty() && named == namedShapes_.end())
      diagnostics_.error("bad-hull-shape",
                         fmt::format("{} names '{}', and no info_hullshape is called that", key, name), entity.source);
    shapes[hull] = (named == namedShapes_.end() ? usualShapes_[hull] : named->second).value_or(hull);
  }
  return shapes;
}

Texinfo BrushReader::texinfoOf(const MapSide& side, SurfaceFlags flags, const Vec3& near) {
  KnownTexture& known = textures_[side.texture];
  if (known.material < 0) {
    const bool isTool = !known.role.needsPicture() || (known.name == "sky" && target_.family == Family::GoldSrc);
    known.material = builder_.addMaterial({shelf_.fetch(known.name, map_.textures[side.texture].first, isTool)});
  }
  const Texture& picture = builder_.material(known.material).texture;
  Projection texels = side.texelsOf(picture);
  if (isSmeared(side)) {
    const auto [s, t] = paraxialAxes(side.plane.normal);
    texels = {axisOf(s, 0), axisOf(t, 0)};
  }
  for (size_t axis = 0; axis < 2; ++axis) {
    const double size = std::max(axis == 0 ? picture.width : picture.height, kTexelsPerLuxel);
    const double step = size * std::ceil(kFarthestTexel / size);
    texels[axis].offset = static_cast<float>(texels[axis].offset - step * std::trunc(texels[axis].at(near) / step));
  }
  return {texels, luxelsOfTexels(texels), flags, known.material};
}

void BrushReader::checkMixture(const MapBrush& saved, const Brush& brush) const {
  const KnownTexture* liquid = nullptr;
  const KnownTexture* plain = nullptr;
  for (const MapSide& side : saved.sides) {
    const KnownTexture& known = textures_[side.texture];
    if (known.role.rank > 0) return;
    if (hasAny(known.role.contents, Contents::Liquid | Contents::Origin | Contents::Clip)) liquid = &known;
    if (known.role.contents == Contents::Solid && known.role.needsPicture()) plain = &known;
  }
  if (liquid == nullptr || plain == nullptr) return;
  diagnostics_.warn("mixed-contents",
                    fmt::format("the brush has both '{}' and '{}', and is filled as the {} says", plain->name,
                                liquid->name, hasAny(brush.contents, Contents::Solid) ? "first" : "second"),
                    map_.sourceOf(saved), placeOf(brush.bounds.center()));
}

void BrushReader::checkProjections(const MapBrush& saved, Brush& brush) const {
  for (Side& side : brush.sides) {
    const MapSide& own = *std::ranges::find(saved.sides, side.plane, &MapSide::plane);
    const Projection texels = own.texelsOf(builder_.material(textures_[own.texture].material).texture);
    const auto isAbsurd = [](const ProjectionAxis& axis) {
      return axis.vector().norm() > 1 / kFinestScale || axis.vector().norm() < 1 / kCoarsestScale;
    };
    if (std::ranges::any_of(texels, isAbsurd)) side.flaw = Side::Flaw::AbsurdScale;
    if (isSmeared(own)) side.flaw = Side::Flaw::Smeared;
  }
}

EntityBrushes BrushReader::brushesOf(const MapEntity& read) {
  EntityBrushes found;
  if (read.brushes.empty() || read.entity.number("_omitbrushes").value_or(0) != 0) return found;
  const BrushRules rules = rulesOf(read.entity);
  const std::array<int, kMostClipHulls> shapes = shapesOf(read.entity);
  std::vector<const TextureRole*> roles;
  for (const MapBrush& saved : read.brushes) {
    if (saved.isDisplacement) {
      diagnostics_.warn("left-out", fmt::format("left out, as {} has none: a displacement brush", target_.name),
                        map_.sourceOf(saved), placeOfBrush(saved));
      continue;
    }
    roles.clear();
    for (const MapSide& side : saved.sides) roles.push_back(&textures_[side.texture].role);
    // Sky that does not clip still has to close the hulls, so it lets a box in as far as its middle.
    const bool isAllBevels = std::ranges::any_of(roles, [&](const TextureRole* role) {
      return role->bevelsBrush || (!skyClips_ && hasAny(role->contents, Contents::Sky));
    });
    Brush brush = builder_.brushOf(saved, [&](const MapSide& side) {
      return texinfoOf(
          side, rules.flagsOf(textures_[side.texture].role) | (isAllBevels ? SurfaceFlags::Bevel : SurfaceFlags::None),
          saved.bounds.center());
    });
    if (brush.sides.empty()) continue;
    const Purpose purpose = rules.apply(roles, brush);
    brush.precedence.second = ++brushCount_;
    for (int& shape : brush.hullShapes) shape = shape == kNotInHull ? shape : shapes[shape];
    if (rules.joinsWorld() || target_.family != Family::Quake) checkMixture(saved, brush);
    checkProjections(saved, brush);

    if (purpose == Purpose::BoundingBox) {
      found.boundingBox = brush.bounds;
    } else {
      (purpose == Purpose::Region       ? found.regions
       : purpose == Purpose::Antiregion ? found.antiregions
                                        : found.solids)
          .push_back(std::move(brush));
    }
  }
  return found;
}

std::vector<Brush> BrushReader::wallsAround(const Bounds& box) {
  const int texinfo = builder_.addTexinfo({{}, {}, SurfaceFlags::Hidden, builder_.addMaterial({{"skip"}})});
  std::vector<Brush> walls;
  for (const Bounds& bounds : wallBoxesAround(box)) {
    Brush& wall = walls.emplace_back();
    const Polytope solid(bounds);
    for (const Polytope::Facet& facet : solid.facets()) wall.sides.push_back({facet.plane, {}, facet.winding, texinfo});
    wall.bounds = bounds;
    wall.hullShapes = shapesOf(worldspawn_);
  }
  return walls;
}

std::vector<std::string> BrushReader::pictureNames() const {
  std::vector<std::string> names;
  for (const KnownTexture& known : textures_) {
    if (known.material >= 0) names.push_back(builder_.material(known.material).texture.name);
  }
  return names;
}

}  // namespace mapc
