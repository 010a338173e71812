#include "frontend/source_brushes.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/materials.h"
#include "assets/tool_textures.h"
#include "frontend/message_places.h"
#include "geometry/tolerances.h"
#include "support/text.h"

namespace mapc {
namespace {

/// A lightmap that is projected at a more glancing angle than this has luxels over ten times too long.
constexpr double kLeastProjectionCosine = 0.1;
/// In units, as Hammer gives a new side.
constexpr double kDefaultTexelSize = 0.25;

/// Where the lightmap would be smeared, lays it along the two axes that the plane is most nearly parallel to.
Projection usableLuxels(Projection luxels, const Plane& plane) {
  if (projectionCosine(luxels, plane) >= kLeastProjectionCosine) return luxels;
  const double density = std::max({luxels[0].vector().norm(), luxels[1].vector().norm(), 1.0 / 1024});
  const int axis = plane.dominantAxis();
  luxels = {};
  luxels[0].direction[axis == 0 ? 1 : 0] = static_cast<float>(density);
  luxels[1].direction[axis == 2 ? 1 : 2] = static_cast<float>(-density);
  return luxels;
}

/// Rounding in the saved planes can nick a corner off a side, or split one in two.
Winding withoutNicks(Winding winding) {
  keepCorners(winding);
  const auto bulgeAt = [&](const Vec3& corner) {
    const size_t i = &corner - winding.data();
    const Vec3& before = winding[(i + winding.size() - 1) % winding.size()];
    return (winding[(i + 1) % winding.size()] - before).normalized().cross(corner - before).norm();
  };
  while (winding.size() > 4) {
    const auto slightest = std::ranges::min_element(winding, {}, bulgeAt);
    if (bulgeAt(*slightest) > 2 * kNarrowestOpening) break;
    winding.erase(slightest);
  }
  return winding;
}

}  // namespace

SourceBrushReader::SourceBrushReader(const MapFile& map, LevelBuilder& builder, SearchPaths& content,
                                     const Target& target, Diagnostics& diagnostics)
    : map_(map),
      builder_(builder),
      content_(content),
      target_(target),
      diagnostics_(diagnostics),
      materials_(map.textures.size(), -1) {}

int SourceBrushReader::materialNamed(const std::string& name, const SourceRef& firstUse) {
  if (const auto known = materialsByName_.find(name); known != materialsByName_.end()) return known->second;
  if (countOf(name) > target_.limits.textureNameLength) {
    diagnostics_.error(
        "limit", fmt::format("the material name '{}' is longer than {} bytes", name, target_.limits.textureNameLength),
        firstUse);
  }
  std::optional<Material> material;
  try {
    material = loadMaterial(name, content_, diagnostics_);
    if (!material) missing_.add(name, firstUse);
  } catch (const MapError& error) {
    diagnostics_.warn("bad-asset", fmt::format("material '{}' is taken as a plain solid: {}", name, error.what()),
                      error.diagnostic().source);
  }
  hasWater_ |= material && hasAny(material->contents, Contents::Liquid);
  return materialsByName_[name] = builder_.addMaterial(material.value_or(placeholderMaterial(name)));
}

int SourceBrushReader::materialOf(const MapSide& side) {
  int& index = materials_[side.texture];
  if (index >= 0) return index;
  const auto& [saved, source] = map_.textures[side.texture];
  return index =
             materialNamed(map_.format == MapFile::Format::Map ? contentPath(materialOfTexture(saved)) : saved, source);
}

Contents SourceBrushReader::contentsOf(const MapBrush& brush) {
  if (brush.sides.empty()) return Contents::Solid;
  const Material& first = builder_.material(materialOf(brush.sides.front()));
  Contents contents = first.contents;
  if (hasAny(contents, Contents::Clip)) contents |= Contents::Detail;
  if (!hasAny(contents, Contents::Visible | Contents::Clip)) contents |= Contents::Solid;
  if (hasAny(first.flags, SurfaceFlags::Hint | SurfaceFlags::Skip)) contents = Contents::Empty;
  for (const MapSide& side : brush.sides) {
    const Contents seeThrough = builder_.material(materialOf(side)).contents & Contents::SeeThrough;
    if (seeThrough != Contents::Empty)
      contents = without(contents, Contents::Solid) | seeThrough | Contents::Translucent;
  }
  return contents;
}

Brush SourceBrushReader::shapeOf(const MapBrush& saved) {
  return builder_.brushOf(saved, [&](const MapSide& side) {
    const int index = materialOf(side);
    const Material& material = builder_.material(index);
    if (std::ranges::none_of(side.texels, [](const ProjectionAxis& axis) { return axis.vector() == Vec3::Zero(); }))
      return Texinfo{side.texelsOf(material.texture), usableLuxels(side.luxels, side.plane), material.flags, index};
    if (!hasAny(material.flags, SurfaceFlags::NoDraw)) {
      diagnostics_.warn("bad-alignment",
                        fmt::format("the texture '{}' on side {} has no usable axes, and has been reset",
                                    material.texture.name, side.editorId),
                        map_.sourceOf(saved), placeOfBrush(saved));
    }
    const std::array<Vec3, 2> axes = paraxialAxes(side.plane.normal);
    const auto along = [&](double size) { return Projection{axisOf(axes[0] / size, 0), axisOf(axes[1] / size, 0)}; };
    return Texinfo{along(kDefaultTexelSize), along(kDefaultLuxelSize), material.flags, index};
  });
}

void SourceBrushReader::addUndersides(Brush& brush, const SourceRef& source) {
  for (Side& side : brush.sides) {
    Texinfo texinfo = builder_.texinfo(side.texinfo);
    const std::string bottom = builder_.material(texinfo.texture).bottomName;
    if (bottom.empty()) continue;
    texinfo.texture = materialNamed(bottom, source);
    side.innerTexinfo = builder_.addTexinfo(texinfo);
  }
}

std::vector<Brush> SourceBrushReader::brushesOf(const MapEntity& read, Contents extra) {
  std::vector<Brush> brushes;
  brushes.reserve(read.brushes.size());
  for (const MapBrush& saved : read.brushes) {
    if (saved.isDisplacement) continue;
    const Contents contents = contentsOf(saved);
    Brush brush = shapeOf(saved);
    brush.contents = contents == Contents::Empty ? contents : contents | extra;
    if (hasAny(brush.contents, Contents::Liquid)) {
      // The game finds liquids by their leaves, which detail has none of.
      brush.contents = without(brush.contents, Contents::Detail | Contents::Solid) | Contents::Translucent;
      addUndersides(brush, map_.sourceOf(saved));
    }
    if (!brush.sides.empty()) brushes.push_back(std::move(brush));
  }
  return brushes;
}

void SourceBrushReader::addTerrainOf(const MapEntity& read) {
  for (const MapBrush& saved : read.brushes) {
    if (!saved.isDisplacement) continue;
    const Contents contents = without(contentsOf(saved), Contents::Detail);
    for (Side& side : shapeOf(saved).sides) {
      const MapSide& own = *std::ranges::find(saved.sides, side.plane, &MapSide::plane);
      if (!own.sculpting) continue;
      const Vec3 middle = centre(side.winding);
      side.winding = withoutNicks(std::move(side.winding));
      const auto isFar = [&](const Vec3& offset) {
        return !((middle + offset).cwiseAbs().maxCoeff() < target_.limits.storedCoordinate);
      };
      if (side.winding.size() != 4) {
        diagnostics_.error(
            "bad-displacement",
            fmt::format("side {} has {} corners, and a displacement needs 4", side.editorId, side.winding.size()),
            map_.sourceOf(saved), placeOf(middle));
      } else if (std::ranges::any_of(own.sculpting->offsets, isFar)) {
        diagnostics_.error("out-of-range",
                           fmt::format("the displacement on side {} reaches far outside the world", side.editorId),
                           map_.sourceOf(saved), placeOf(middle));
      } else {
        builder_.addTerrain({std::move(side), *own.sculpting,
                             hasAny(contents, Contents::Visible | Contents::Clip) ? contents : Contents::Solid,
                             map_.sourceOf(saved)});
      }
    }
  }
}

void SourceBrushReader::warnOfMissingMaterials() const {
  missing_.warnOfAll("missing-materials", "materials not found, and taken as plain solids", diagnostics_);
}

}  // namespace mapc
