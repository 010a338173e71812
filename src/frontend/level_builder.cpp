#include "frontend/level_builder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frontend/entity_keys.h"
#include "frontend/light_extras.h"
#include "frontend/message_places.h"
#include "geometry/tolerances.h"
#include "support/vectors.h"
#include "world/plane_welding.h"

namespace mapc {
namespace {

/// Whether a brush is so thin that its two faces count as touching. It would be drawn, and stop nothing.
bool isSliver(const Brush& brush) {
  return std::ranges::any_of(brush.sides, [&](const Side& base) {
    return std::ranges::all_of(
        brush.sides, [&](const Side& side) { return distancesTo(base.plane, side.winding).first > -kContactDistance; });
  });
}

}  // namespace

double projectionCosine(const Projection& projection, const Plane& plane) {
  return std::abs(projection[0].vector().normalized().cross(projection[1].vector().normalized()).dot(plane.normal));
}

std::string textOf(const Vec3& point) { return fmt::format("{:g}", fmt::join(placeOf(point), " ")); }

Bounds boundsOf(const std::vector<Brush>& brushes) {
  Bounds bounds;
  for (const Brush& brush : brushes) bounds.extend(brush.bounds);
  return bounds;
}

std::optional<Vec3> takeOriginBrushes(std::vector<Brush>& brushes) {
  const auto isOrigin = [](const Brush& brush) { return hasAny(brush.contents, Contents::Origin); };
  const auto marker = std::ranges::find_if(brushes, isOrigin);
  if (marker == brushes.end()) return std::nullopt;
  Vec3 middle = marker->bounds.center();
  std::erase_if(brushes, isOrigin);
  return middle;
}

LevelBuilder::LevelBuilder(std::string file, const Target& target, Diagnostics& diagnostics)
    : target_(target), diagnostics_(diagnostics), models_(1) {
  level_.file = std::move(file);
  level_.entities.emplace_back();
}

int LevelBuilder::addMaterial(Material material) {
  level_.materials.push_back(std::move(material));
  return countOf(level_.materials) - 1;
}

int LevelBuilder::addTexinfo(Texinfo texinfo) {
  for (Projection* projection : {&texinfo.texels, &texinfo.luxels}) {
    for (ProjectionAxis& axis : *projection) {
      for (float& component : axis.direction) component += 0.0F;  // -0 would hash apart from 0
      axis.offset += 0.0F;
    }
  }
  const auto [entry, isNew] = texinfos_.try_emplace(texinfo, countOf(level_.texinfos));
  if (isNew) level_.texinfos.push_back(texinfo);
  return entry->second;
}

Brush LevelBuilder::brushOf(const MapBrush& saved, const std::function<Texinfo(const MapSide&)>& texinfoOf) {
  Brush brush{.sides = {}, .bounds = saved.bounds, .line = saved.line, .editorId = saved.editorId, .file = saved.file};
  brush.sides.reserve(saved.sides.size());
  for (const MapSide& side : saved.sides)
    brush.sides.push_back({side.plane, {}, {}, addTexinfo(texinfoOf(side)), side.smoothingGroups, side.editorId});
  if (!shape(brush)) brush.sides.clear();
  if (!saved.isDisplacement && isSliver(brush)) {
    diagnostics_.warn("bad-brush", fmt::format("brush skipped: it is under {} units thick", kContactDistance),
                      level_.sourceOf(brush), placeOf(brush.bounds.center()));
    brush.sides.clear();
  }
  return brush;
}

bool LevelBuilder::shape(Brush& brush) {
  // At first the bounds are those of the points in the file: near enough to fly to.
  const Diagnostics::Place place = brush.bounds.isEmpty() ? Diagnostics::Place() : placeOf(brush.bounds.center());
  brush.cutSides();
  const double reach = std::max(-brush.bounds.min().minCoeff(), brush.bounds.max().maxCoeff());
  if (brush.sides.size() < 4 || reach > kWorldExtent / 2) {
    const bool isOpen = !brush.sides.empty() && reach > kWorldExtent / 2;
    diagnostics_.warn("bad-brush", isOpen ? "brush skipped: its sides do not close" : "brush skipped: it has no volume",
                      level_.sourceOf(brush), place);
    return false;
  }
  if (reach <= target_.limits.coordinate + kWeldDistance) return true;
  // The game misbehaves out there, but nothing breaks until the file's boxes do.
  const bool fits = reach < target_.limits.storedCoordinate;
  diagnostics_.add(
      {fits ? Severity::Warning : Severity::Error, "out-of-range",
       fmt::format("the brush reaches {:g} units from the origin; the limit is {:g}", reach, target_.limits.coordinate),
       level_.sourceOf(brush), placeOf(brush.bounds.center())});
  return fits;
}

void LevelBuilder::setWorldspawn(Entity worldspawn) {
  level_.revision = static_cast<int>(std::clamp(worldspawn.number("mapversion").value_or(0), 0.0, 1e9));
  level_.entities.front() = std::move(worldspawn);
}

void LevelBuilder::addToWorld(std::vector<Brush> brushes) {
  for (const Brush& brush : brushes) {
    if (hasAny(brush.contents, Contents::Origin)) {
      diagnostics_.warn("stray-origin", "origin brush skipped: only a brush entity can have one",
                        level_.sourceOf(brush), placeOf(brush.bounds.center()));
    }
  }
  takeOriginBrushes(brushes);
  appendMoved(models_.front().brushes, std::move(brushes));
}

void LevelBuilder::makeRelative(Brush& brush, const Vec3& origin) {
  brush.bounds.translate(-origin);
  for (Side& side : brush.sides) {
    side.plane.dist -= side.plane.normal.dot(origin);
    for (Vec3& point : side.winding) point -= origin;
    for (int* number : {&side.texinfo, &side.innerTexinfo}) {
      if (*number < 0) continue;
      Texinfo texinfo = level_.texinfos[*number];
      for (ProjectionAxis& axis : texinfo.texels) axis.offset = static_cast<float>(axis.at(origin));
      for (ProjectionAxis& axis : texinfo.luxels) axis.offset = static_cast<float>(axis.at(origin));
      *number = addTexinfo(texinfo);
    }
  }
}

bool LevelBuilder::checkBrushes(const Entity& entity, const std::vector<Brush>& brushes) {
  if (brushes.empty())
    diagnostics_.warn("empty-entity", fmt::format("{} skipped: none of its brushes is left", entity.className()),
                      entity.source);
  return !brushes.empty();
}

void LevelBuilder::addBrushEntity(Entity entity, std::vector<Brush> brushes, const ModelPlacement& placement) {
  if (entity.is(kImportanceClass)) {
    for (const Brush& brush : brushes) importantBoxes_.push_back(brush.bounds);
    return;
  }
  const std::optional<Vec3> marked = takeOriginBrushes(brushes);
  if (marked) entity.set("origin", textOf(*marked));
  if (!checkBrushes(entity, brushes)) return;
  const Vec3 origin = marked || placement.followsOriginKey
                          ? EntityKeys(entity, diagnostics_).vector("origin").value_or(Vec3::Zero())
                          : Vec3::Zero();
  if (origin != Vec3::Zero()) addOccupant(entity);
  for (Brush& brush : brushes) {
    if (origin != Vec3::Zero()) makeRelative(brush, origin);
    // Detail means nothing outside the world, and only a brush that shapes the tree gives its leaves contents.
    if (!hasAny(brush.contents, Contents::Clip)) brush.contents = without(brush.contents, Contents::Detail);
  }
  entity.set("model", fmt::format("*{}", models_.size()));
  models_.push_back({std::move(brushes), origin, countOf(level_.entities)});
  if (placement.bounds) models_.back().bounds = placement.bounds->translated(-origin);
  level_.entities.push_back(std::move(entity));
}

void LevelBuilder::addPointEntity(Entity entity) {
  addOccupant(entity);
  level_.entities.push_back(std::move(entity));
}

void LevelBuilder::addPlacelessEntity(Entity entity) { level_.entities.push_back(std::move(entity)); }

void LevelBuilder::addDirective(Directive directive) { level_.directives.push_back(std::move(directive)); }

void LevelBuilder::addTerrain(TerrainSide side) { level_.terrain.push_back(std::move(side)); }

void LevelBuilder::addOccupant(const Entity& entity) {
  const std::optional<Vec3> origin = EntityKeys(entity, diagnostics_).vector("origin");
  if (origin && entity.number("_nofill").value_or(0) == 0)
    level_.occupants.push_back(
        {*origin, std::string(entity.className()), entity.source, target_.family == Family::Quake});
}

void LevelBuilder::checkText(Entity& entity) {
  for (Entity::Pair& pair : entity.pairs) {
    // A NUL would end the whole entity lump.
    std::erase_if(pair.key, [](char c) { return c == '\0' || c == '"'; });
    std::erase_if(pair.value, [](char c) { return c == '\0' || c == '\r'; });
    for (std::string* text : {&pair.key, &pair.value}) {
      // Engines look for the entity's end after they have taken the quotes off. Xash3D reads \" as a quote.
      const bool endsEntity = text->starts_with('}');
      const bool hidesQuote = target_.family == Family::GoldSrc && text->ends_with('\\');
      if (!endsEntity && !hidesQuote) continue;
      diagnostics_.warn("misread-value",
                        fmt::format("games would misread \"{:.60}\" and stop, so it gains a space", *text),
                        entity.source, placeOfOrigin(entity));
      *text = fmt::format("{}{}{}", endsEntity ? " " : "", *text, hidesQuote ? " " : "");
    }
    if (std::max(countOf(pair.key), countOf(pair.value)) <= target_.limits.valueLength) continue;
    diagnostics_.warn(
        "long-value",
        fmt::format("{:.60} has over {} bytes, which the game may not read", pair.key, target_.limits.valueLength),
        entity.source);
  }
}

Level LevelBuilder::finish() && {
  for (size_t i = 0; i < importantBoxes_.size(); ++i) {
    level_.entities.front().set(
        fmt::format("{}{}", kImportanceKey, i + 1),
        fmt::format("{} {}", textOf(importantBoxes_[i].min()), textOf(importantBoxes_[i].max())));
  }
  for (Entity& entity : level_.entities) checkText(entity);
  for (PendingModel& model : models_) {
    for (const int moved : weldPlanes(model.brushes)) {
      if (!shape(model.brushes[moved])) model.brushes[moved].sides.clear();
    }
    std::erase_if(model.brushes, [](const Brush& brush) { return brush.sides.empty(); });
    const Bounds bounds = boundsOf(model.brushes);
    level_.models.push_back({{countOf(level_.brushes), countOf(model.brushes)},
                             model.origin,
                             model.entity,
                             model.bounds.value_or(bounds.isEmpty() ? Bounds(Vec3::Zero()) : bounds)});
    appendMoved(level_.brushes, std::move(model.brushes));
  }
  if (level_.models.front().brushes.count == 0 && !diagnostics_.hasErrors()) {
    diagnostics_.error("no-brushes", "the world has no brushes", {level_.file});
  }
  return std::move(level_);
}

}  // namespace mapc
