#include "frontend/level_builder.h"

#include <fmt/format.h>

#include "frontend/brush_shapes.h"
#include "frontend/entity_keys.h"

namespace mapc {
namespace {

/// A lightmap that is projected at a more glancing angle than this has luxels over ten times too long.
constexpr double kLeastProjectionCosine = 0.1;

/// Lays the lightmap along the two axes that the plane is most nearly parallel to.
void squareUp(Projection& luxels, const Plane& plane) {
  const double density = std::max({luxels[0].vector().norm(), luxels[1].vector().norm(), 1.0 / 1024});
  const int axis = plane.dominantAxis();
  luxels = {};
  luxels[0].direction[axis == 0 ? 1 : 0] = static_cast<float>(density);
  luxels[1].direction[axis == 2 ? 1 : 2] = static_cast<float>(-density);
}

}  // namespace

LevelBuilder::LevelBuilder(std::string file, const Target& target, Diagnostics& diagnostics)
    : target_(target), diagnostics_(diagnostics), models_(1) {
  level_.file = std::move(file);
  level_.entities.emplace_back();
}

int LevelBuilder::addMaterial(Material material) {
  level_.materials.push_back(std::move(material));
  return countOf(level_.materials) - 1;
}

int LevelBuilder::addTexinfo(Texinfo texinfo, const Plane& plane) {
  const Vec3 along = texinfo.luxels[0].vector().normalized().cross(texinfo.luxels[1].vector().normalized());
  if (!(std::abs(along.dot(plane.normal)) >= kLeastProjectionCosine)) squareUp(texinfo.luxels, plane);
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

Contents LevelBuilder::contentsOf(const Brush& brush) const {
  const Material& first = level_.materialOf(brush.sides.front());
  Contents contents = first.contents;
  if (hasAny(contents, Contents::Clip)) contents |= Contents::Detail;
  if (!hasAny(contents, Contents::Visible | Contents::Clip)) contents |= Contents::Solid;
  if (hasAny(first.flags, SurfaceFlags::Hint | SurfaceFlags::Skip)) contents = Contents::Empty;
  for (const Side& side : brush.sides) {
    const Contents seeThrough = level_.materialOf(side).contents & Contents::SeeThrough;
    if (seeThrough != Contents::Empty)
      contents = without(contents, Contents::Solid) | seeThrough | Contents::Translucent;
  }
  return contents;
}

void LevelBuilder::shape(std::vector<Brush>& brushes) {
  std::vector<Brush> sound;
  sound.reserve(brushes.size());
  for (Brush& brush : brushes) {
    if (!brush.sides.empty()) brush.contents = contentsOf(brush);
    if (shapeBrush(brush, level_, target_, diagnostics_)) sound.push_back(std::move(brush));
  }
  brushes = std::move(sound);
}

void LevelBuilder::addToWorld(std::vector<Brush> brushes, Contents extra) {
  shape(brushes);
  for (Brush& brush : brushes) {
    if (hasAny(brush.contents, Contents::Origin)) {
      diagnostics_.warn("stray-origin", "origin brush skipped: only a brush entity can have one",
                        level_.sourceOf(brush), placeOf(brush.bounds.center()));
      continue;
    }
    if (brush.contents != Contents::Empty) brush.contents |= extra;
    models_.front().brushes.push_back(std::move(brush));
  }
}

void LevelBuilder::addWorld(Entity worldspawn, std::vector<Brush> brushes) {
  hasWorld_ = true;
  worldspawn.set("classname", "worldspawn");
  level_.revision = static_cast<int>(std::clamp(worldspawn.number("mapversion").value_or(0), 0.0, 1e9));
  level_.entities.front() = std::move(worldspawn);
  addToWorld(std::move(brushes), Contents::Empty);
}

void LevelBuilder::addDetail(std::vector<Brush> brushes) { addToWorld(std::move(brushes), Contents::Detail); }

void LevelBuilder::makeRelative(Brush& brush, const Vec3& origin) {
  brush.bounds.translate(-origin);
  for (Side& side : brush.sides) {
    side.plane.dist -= side.plane.normal.dot(origin);
    for (Vec3& point : side.winding) point -= origin;
    Texinfo texinfo = level_.texinfos[side.texinfo];
    for (ProjectionAxis& axis : texinfo.texels) axis.offset = static_cast<float>(axis.at(origin));
    for (ProjectionAxis& axis : texinfo.luxels) axis.offset = static_cast<float>(axis.at(origin));
    side.texinfo = addTexinfo(texinfo, side.plane);
  }
}

void LevelBuilder::addBrushEntity(Entity entity, std::vector<Brush> brushes) {
  shape(brushes);
  const auto isOrigin = [](const Brush& brush) { return hasAny(brush.contents, Contents::Origin); };
  if (const auto marker = std::ranges::find_if(brushes, isOrigin); marker != brushes.end()) {
    entity.set("origin", fmt::format("{:g}", fmt::join(placeOf(marker->bounds.center()), " ")));
    std::erase_if(brushes, isOrigin);
  }
  if (brushes.empty()) {
    diagnostics_.warn("empty-entity", fmt::format("{} skipped: none of its brushes is left", entity.className()),
                      entity.source);
    return;
  }
  const Vec3 origin = EntityKeys(entity, diagnostics_).vector("origin").value_or(Vec3::Zero());
  if (origin != Vec3::Zero()) addOccupant(entity);
  for (Brush& brush : brushes) {
    if (origin != Vec3::Zero()) makeRelative(brush, origin);
    // Detail means nothing outside the world, and only a brush that shapes the tree gives its leaves contents.
    if (!hasAny(brush.contents, Contents::Clip)) brush.contents = without(brush.contents, Contents::Detail);
  }
  entity.set("model", fmt::format("*{}", models_.size()));
  models_.push_back({std::move(brushes), origin, countOf(level_.entities)});
  level_.entities.push_back(std::move(entity));
}

void LevelBuilder::addPointEntity(Entity entity) {
  addOccupant(entity);
  level_.entities.push_back(std::move(entity));
}

void LevelBuilder::addOccupant(const Entity& entity) {
  if (const std::optional<Vec3> origin = EntityKeys(entity, diagnostics_).vector("origin")) {
    level_.occupants.push_back({*origin, std::string(entity.className()), entity.source});
  }
}

Level LevelBuilder::finish() && {
  for (PendingModel& model : models_) {
    for (const int moved : weldPlanes(model.brushes)) {
      Brush& brush = model.brushes[moved];
      if (!shapeBrush(brush, level_, target_, diagnostics_)) brush.sides.clear();
    }
    std::erase_if(model.brushes, [](const Brush& brush) { return brush.sides.empty(); });
    level_.models.push_back({{countOf(level_.brushes), countOf(model.brushes)}, model.origin, model.entity});
    std::ranges::move(model.brushes, std::back_inserter(level_.brushes));
  }
  if (level_.models.front().brushes.count == 0 && !diagnostics_.hasErrors()) {
    diagnostics_.error("no-brushes", "the world has no brushes", {level_.file});
  }
  return std::move(level_);
}

}  // namespace mapc
