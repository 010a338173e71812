#include "frontend/wad_level.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "frontend/brush_reader.h"
#include "frontend/entity_keys.h"
#include "frontend/light_keys.h"
#include "frontend/message_places.h"
#include "frontend/prefabs.h"
#include "frontend/source_level.h"
#include "support/text.h"
#include "support/vectors.h"
#include "world/miptex.h"

namespace mapc {
namespace {

bool isCompilerKey(const std::string& key) { return key.starts_with('_') || key.starts_with("zhlt_"); }

/// Quake draws the characters from 128 on in gold, and its tools let \b switch to those and back.
std::string withGoldText(std::string_view text) {
  std::string result;
  for (int gold = 0; !text.empty();) {
    const bool isSwitch = text.starts_with("\\b");
    if (!isSwitch) result += static_cast<char>(text.front() | gold);
    gold ^= isSwitch ? 0x80 : 0;
    text.remove_prefix(isSwitch ? 2 : 1);
  }
  return result;
}

/// Gives an entity's keys the form that the classic tools leave them in, which games have come to rely on.
void finishKeys(Entity& entity, Family family) {
  if (family == Family::Quake) {
    for (Entity::Pair& pair : entity.pairs) pair.value = withGoldText(pair.value);
    return;
  }
  // A door with an empty name would wait to be triggered, and a multi_manager fires equal delays in this order.
  std::erase_if(entity.pairs, [](const Entity::Pair& pair) { return pair.value.empty(); });
  std::ranges::reverse(entity.pairs);
}

/// The part of a map that region and antiregion brushes leave to be built.
struct Region {
  std::optional<Bounds> kept;
  std::vector<Brush> cut;

  [[nodiscard]] bool holds(const Vec3& point) const {
    return (!kept || kept->contains(point)) &&
           std::ranges::none_of(cut, [&](const Brush& brush) { return brush.contains(point, 0); });
  }
  void trim(std::vector<Brush>& brushes) const {
    if (kept) std::erase_if(brushes, [&](const Brush& brush) { return !kept->intersects(brush.bounds); });
  }
};

class WadLevelReader {
 public:
  WadLevelReader(MapFile& map, TextureShelf& shelf, const Target& target, Diagnostics& diagnostics)
      : map_(map),
        shelf_(shelf),
        target_(target),
        diagnostics_(diagnostics),
        builder_(map.name, target, diagnostics),
        brushes_(map, builder_, shelf, target, diagnostics) {}

  Level read() && {
    for (const MapEntity& read : map_.entities) {
      checkKeys(read.entity);
      if (read.entity.is("info_hullshape")) brushes_.addHullShape(read);
      if (read.entity.is("info_compile_parameters")) brushes_.takeParameters(read.entity);
    }
    // The world comes first, as it says which part of the map is wanted.
    std::vector<Brush> world;
    std::vector<const MapEntity*> others;
    for (const MapEntity& read : map_.entities) {
      if (brushes_.rulesOf(read.entity).joinsWorld()) {
        addToWorld(read, world);
      } else if (!read.entity.is("info_hullshape")) {
        others.push_back(&read);
      }
    }
    region_.trim(world);
    if (region_.kept) std::ranges::move(brushes_.wallsAround(*region_.kept), std::back_inserter(world));
    builder_.addToWorld(std::move(world));
    // The first entity with a model is the one that it is lit for.
    std::stable_partition(others.begin(), others.end(),
                          [](const MapEntity* read) { return read->entity.value("zhlt_usemodel").empty(); });
    for (const MapEntity* read : others) addEntity(*read);
    return finish();
  }

 private:
  void checkKeys(const Entity& entity) {
    for (const Entity::Pair& pair : entity.pairs) {
      const std::string key = lowerCase(pair.key);
      if (isCompilerKey(key) && !isKnownKey(target_.family, key)) unknownKeys_.add(key, entity.source);
    }
  }

  /// Groups that ask the same of the light are one, so that their faces can merge.
  int groupOf(const Entity& entity) {
    Entity group{{}, entity.source};
    for (const Entity::Pair& pair : entity.pairs) {
      const std::string key = lowerCase(pair.key);
      if (isLightKey(target_.family, key) || key == "_noambient") group.pairs.push_back({key, pair.value});
    }
    if (entity.is("worldspawn") || (group.pairs.empty() && !brushes_.rulesOf(entity).isSeeThrough())) return kNoGroup;
    std::ranges::sort(group.pairs, {}, &Entity::Pair::key);
    group.set("classname", lowerCase(entity.className()));
    const auto same = std::ranges::find(groups_, group.pairs, &Entity::pairs);
    if (same != groups_.end()) return static_cast<int>(same - groups_.begin());
    if (groups_.size() == std::numeric_limits<int16_t>::max())
      throw MapError("limit", "too many groups have light keys of their own", entity.source);
    groups_.push_back(std::move(group));
    return countOf(groups_) - 1;
  }

  void addToWorld(const MapEntity& read, std::vector<Brush>& world) {
    EntityBrushes found = brushes_.brushesOf(read);
    const int group = groupOf(read.entity);
    for (Brush& brush : found.solids) brush.group = group;
    std::ranges::move(found.solids, std::back_inserter(world));
    for (const Brush& marker : found.regions) region_.kept = region_.kept.value_or(Bounds()).extend(marker.bounds);
    for (const Brush& marker : found.antiregions) region_.cut.push_back(world.emplace_back(marker));
    for (const auto* markers : {&found.regions, &found.antiregions}) {
      for (const Brush& marker : *markers) {
        diagnostics_.warn("cordon", "a region brush is in the map, so only part of it is built",
                          {marker.file.empty() ? map_.name : marker.file, marker.line, marker.editorId},
                          placeOf(marker.bounds.center()));
      }
    }
  }

  /// Quake's rotating entities turn about their target, and need a box that holds them at any angle.
  std::optional<Bounds> placeRotator(Entity& entity, const std::vector<Brush>& brushes) {
    const auto pivot = std::ranges::find_if(map_.entities, [&](const MapEntity& other) {
      return !entity.value("target").empty() && other.entity.value("targetname") == entity.value("target");
    });
    if (pivot == map_.entities.end()) {
      diagnostics_.warn("no-pivot", fmt::format("{} has no target to turn about", entity.className()), entity.source,
                        placeOf(boundsOf(brushes).center()));
    }
    const Vec3 origin = pivot == map_.entities.end() ? Vec3::Zero() : pivot->entity.origin();
    entity.set("origin", textOf(origin));
    const Bounds about = boundsOf(brushes).translated(-origin);
    return grown(Bounds(origin), about.min().cwiseAbs().cwiseMax(about.max().cwiseAbs()).norm());
  }

  std::optional<Bounds> statedBounds(const Entity& entity) {
    std::array<double, 6> numbers{};
    std::optional<Bounds> bounds;
    if (parseNumbers(entity.value("zhlt_minsmaxs"), numbers) == 6U)
      bounds.emplace(Vec3(numbers.data()), Vec3(numbers.data() + 3));
    return EntityKeys(entity, diagnostics_).checked("zhlt_minsmaxs", bounds, "six numbers");
  }

  void addEntity(const MapEntity& read) {
    Entity entity = read.entity;
    const std::string className = lowerCase(entity.className());
    if (map_.format == MapFile::Format::Vmf && className != "func_ladder" && isSourceOnlyClass(className)) {
      leftOut_.add(className, entity.source);
      return;
    }
    const bool isQuake = target_.family == Family::Quake;
    EntityBrushes found = brushes_.brushesOf(read);
    const bool borrowsModel = !isQuake && !entity.value("zhlt_usemodel").empty();
    if (borrowsModel) {
      if (const std::optional<Vec3> origin = takeOriginBrushes(found.solids)) entity.set("origin", textOf(*origin));
    }
    if (borrowsModel || !read.hasBrushes || entity.number("_omitbrushes").value_or(0) != 0) {
      if (entity.vector("origin") && !region_.holds(entity.origin())) return;
      checkRange(entity);
      builder_.addPointEntity(std::move(entity));
      return;
    }
    if (region_.kept && !region_.kept->intersects(boundsOf(found.solids))) return;
    ModelPlacement placement{!isQuake, found.boundingBox ? found.boundingBox : statedBounds(entity)};
    const auto isOrigin = [](const Brush& brush) { return brush.contents == Contents::Origin; };
    if (isQuake && className.starts_with("rotate_") && !found.solids.empty() &&
        std::ranges::none_of(found.solids, isOrigin))
      placement = {true, placeRotator(entity, found.solids)};
    builder_.addBrushEntity(std::move(entity), std::move(found.solids), placement);
  }

  void checkRange(const Entity& entity) {
    // The game never sends a light anywhere.
    if (entity.origin().cwiseAbs().maxCoeff() <= target_.limits.entityCoordinate ||
        entity.className().starts_with("light"))
      return;
    diagnostics_.warn(
        "out-of-range",
        fmt::format("{} is over {:g} units from the origin, where the game shows things in the wrong place",
                    entity.className(), target_.limits.entityCoordinate),
        entity.source, placeOf(entity.origin()));
  }

  void lendModels(std::vector<Entity>& entities) {
    for (Entity& entity : entities) {
      const std::string name(entity.value("zhlt_usemodel"));
      if (name.empty() || target_.family != Family::GoldSrc) continue;
      const auto lender = std::ranges::find_if(entities, [&](const Entity& other) {
        return other.value("targetname") == name && other.value("zhlt_usemodel").empty();
      });
      if (lender != entities.end()) {
        entity.set("model", lender->value("model"));
      } else if (equalIgnoringCase(name, "null")) {
        entity.erase("model");
      } else {
        diagnostics_.error(
            "no-model",
            fmt::format("zhlt_usemodel names '{}', and no entity with a model of its own is called that", name),
            entity.source, placeOfOrigin(entity));
      }
    }
  }

  /// A set at a time, so that a gap is reported at a brush that shows the set.
  std::vector<Texture> otherFrames() {
    std::map<std::string, std::vector<std::string>> sets;
    for (const std::string& name : brushes_.pictureNames()) sets[frameSetOf(name)].push_back(name);
    sets.erase("");
    std::map<std::string, SourceRef> firstUses;
    for (const auto& [name, first] : map_.textures) {
      const std::string stored = textureOfMaterial(name, target_.family).substr(0, target_.limits.textureNameLength);
      firstUses.emplace(frameSetOf(stored), first);
    }
    std::vector<Texture> frames;
    for (const auto& [set, names] : sets) appendMoved(frames, shelf_.otherFrames(names, firstUses[set]));
    return frames;
  }

  Level finish() {
    Entity worldspawn = map_.worldspawn();
    std::vector<Texture> frames = otherFrames();
    // The paths on the designer's machine are nobody else's business.
    worldspawn.erase("_wad");
    worldspawn.erase("wad");
    if (const std::string needed = shelf_.referencedWads(); !needed.empty()) worldspawn.set("wad", needed);
    builder_.setWorldspawn(std::move(worldspawn));
    shelf_.reportMissing();
    leftOut_.warnOfEach("left-out", fmt::format("left out, as {} has none", target_.name), diagnostics_);
    unknownKeys_.warnOfEach("unknown-key", "mapc does not act on this key", diagnostics_);

    Level level = std::move(builder_).finish();
    level.frames = std::move(frames);
    level.groups = std::move(groups_);
    level.hullShapes = brushes_.hullShapes();
    lendModels(level.entities);
    for (Entity& entity : level.entities) finishKeys(entity, target_.family);
    std::erase_if(level.occupants, [&](const Occupant& occupant) { return !region_.holds(occupant.origin); });
    return level;
  }

  MapFile& map_;
  TextureShelf& shelf_;
  const Target& target_;
  Diagnostics& diagnostics_;
  LevelBuilder builder_;
  BrushReader brushes_;
  std::vector<Entity> groups_;
  Region region_;
  Omissions leftOut_;
  Omissions unknownKeys_;
};

}  // namespace

Level readWadLevel(MapFile map, TextureShelf& shelf, const Target& target, Diagnostics& diagnostics) {
  const size_t firstMessage = diagnostics.all().size();
  if (target.family == Family::GoldSrc) applyTransformKeys(map, diagnostics);
  Level level = WadLevelReader(map, shelf, target, diagnostics).read();
  addMissingPlaces(map, firstMessage, diagnostics);
  return level;
}

}  // namespace mapc
