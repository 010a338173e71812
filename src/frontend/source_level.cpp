#include "frontend/source_level.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/message_places.h"
#include "frontend/side_entities.h"
#include "frontend/source_brushes.h"
#include "support/text.h"

namespace mapc {
namespace {

/// What a class of entity means to the compiler.
enum class Role {
  Ordinary,
  Group,
  Detail,
  Prop,
  Directive,
  Cubemap,
  Overlay,
  WaterOverlay,
  AreaPortal,
  Occluder,
  Ladder,
  Ignored
};

constexpr std::array<std::pair<std::string_view, Role>, 22> kRoles{{
    {"func_group", Role::Group},
    {"func_detail", Role::Detail},
    {"func_detail_wall", Role::Detail},
    {"func_detail_fence", Role::Detail},
    {"prop_static", Role::Prop},
    {"prop_detail", Role::Prop},
    {"prop_detail_sprite", Role::Prop},
    {"info_lighting", Role::Prop},
    {"func_detail_blocker", Role::Directive},
    {"func_viscluster", Role::Directive},
    {"info_no_dynamic_shadow", Role::Directive},
    {"env_cubemap", Role::Cubemap},
    {"info_overlay", Role::Overlay},
    {"overlaydata", Role::WaterOverlay},
    {"func_areaportal", Role::AreaPortal},
    {"func_areaportalwindow", Role::AreaPortal},
    {"func_areaportal_oneway", Role::AreaPortal},
    {"func_occluder", Role::Occluder},
    {"func_ladder", Role::Ladder},
    {"info_overlay_transition", Role::Ignored},
    {"func_instance", Role::Ignored},
    {"func_instance_parms", Role::Ignored},
}};

Role roleOf(std::string_view className) {
  const auto* found = std::ranges::find(kRoles, className, &std::pair<std::string_view, Role>::first);
  return found == kRoles.end() ? Role::Ordinary : found->second;
}

/// The offset that marks a texinfo as an overlay's.
constexpr float kOverlayOffset = -99999;

class SourceReader {
 public:
  SourceReader(const MapFile& map, SearchPaths& content, const Target& target, Diagnostics& diagnostics)
      : target_(target),
        diagnostics_(diagnostics),
        builder_(map.name, target, diagnostics),
        reader_(map, builder_, content, target, diagnostics) {}

  void add(const MapEntity& read) {
    Entity entity = read.entity;
    const std::string className = lowerCase(entity.className());
    const Role role = roleOf(className);
    if (className == "worldspawn" || role == Role::Group || role == Role::Detail) {
      builder_.addToWorld(reader_.brushesOf(read, role == Role::Detail ? Contents::Detail : Contents::Empty));
      reader_.addTerrainOf(read);
      if (className == "worldspawn") builder_.setWorldspawn(std::move(entity));
      return;
    }
    refuseTerrain(read);
    hasWaterControl_ |= className == "water_lod_control";
    switch (role) {
      case Role::Prop:
        // A prop may be all that keeps a room from being filled in.
        builder_.addOccupant(entity);
        [[fallthrough]];
      case Role::Directive:
        return builder_.addDirective({entity, reader_.brushesOf(read)});
      case Role::Cubemap:
        return cubemaps_.push_back(readCubemap(entity, diagnostics_));
      case Role::Overlay:
      case Role::WaterOverlay:
        return addOverlay(std::move(entity), role == Role::WaterOverlay);
      case Role::AreaPortal:
        return addAreaPortal(std::move(entity), read);
      case Role::Occluder:
        entity.set("occludernumber", std::to_string(occluders_++));
        entity.set("model", "");
        builder_.addDirective({entity, reader_.brushesOf(read)});
        return builder_.addPlacelessEntity(std::move(entity));
      case Role::Ladder:
        return addLadder(std::move(entity), read);
      case Role::Ordinary:
        return addOrdinary(std::move(entity), read, className);
      default:
        return;
    }
  }

  Level finish() && {
    reader_.warnOfMissingMaterials();
    if (reader_.hasWater() && !hasWaterControl_) {
      builder_.addPlacelessEntity({{{"classname", "water_lod_control"},
                                    {"cheapwaterstartdistance", "1000"},
                                    {"cheapwaterenddistance", "2000"}}});
    }
    Level level = std::move(builder_).finish();
    level.overlays = std::move(overlays_);
    level.cubemaps = std::move(cubemaps_);
    markNamedSides(level);
    return level;
  }

 private:
  void refuseTerrain(const MapEntity& read) {
    for (const MapBrush& brush : read.brushes) {
      if (!brush.isDisplacement) continue;
      diagnostics_.error("bad-displacement",
                         fmt::format("a displacement is part of a {}, and the game has them only in the world",
                                     read.entity.className()),
                         {read.entity.source.file, brush.line, brush.editorId}, placeOfBrush(brush));
    }
  }

  void addOrdinary(Entity entity, const MapEntity& read, std::string_view className) {
    if (!read.hasBrushes) return builder_.addPointEntity(std::move(entity));
    if (className == "func_detail_illusionary" || className == "func_illusionary_visblocker")
      entity.set("classname", "func_illusionary");
    std::vector<Brush> brushes = reader_.brushesOf(read, className == "func_water" ? Contents::Water : Contents::Empty);
    builder_.addBrushEntity(std::move(entity), std::move(brushes));
  }

  void addOverlay(Entity entity, bool isOnWater) {
    const std::string material = contentPath(entity.value("material"));
    if (material.empty())
      return diagnostics_.warn("bad-overlay", "overlay skipped: it has no material", entity.source,
                               placeOf(entity.origin()));
    PlannedOverlay& planned = overlays_.emplace_back(readOverlay(entity, diagnostics_));
    constexpr ProjectionAxis kNone{{}, kOverlayOffset};
    planned.overlay.texinfo = builder_.addTexinfo(
        {{kNone, kNone}, {kNone, kNone}, SurfaceFlags::None, reader_.materialNamed(material, entity.source)});
    planned.isOnWater = isOnWater;
    planned.overlay.id = isOnWater ? target_.limits.overlays + 1 + waterOverlays_++ : plainOverlays_++;
    if (isOnWater || entity.value("targetname").empty()) return;
    entity.set("classname", "info_overlay_accessor");
    entity.set("OverlayID", std::to_string(planned.overlay.id));
    builder_.addPointEntity(std::move(entity));
  }

  void addAreaPortal(Entity entity, const MapEntity& read) {
    std::vector<Brush> brushes = reader_.brushesOf(read);
    takeOriginBrushes(brushes);
    if (!builder_.checkBrushes(entity, brushes)) return;
    entity.set("portalnumber", std::to_string(++areaPortals_));
    for (Brush& brush : brushes)
      std::tie(brush.contents, brush.areaPortal) = std::pair(Contents::AreaPortal, areaPortals_);
    builder_.addToWorld(std::move(brushes));
    builder_.addPlacelessEntity(std::move(entity));
  }

  void addLadder(Entity entity, const MapEntity& read) {
    std::vector<Brush> brushes = reader_.brushesOf(read, Contents::Ladder);
    if (!builder_.checkBrushes(entity, brushes)) return;
    if (target_.laddersAreEntities) return addLadderEntity(std::move(entity), std::move(brushes));
    const Bounds bounds = boundsOf(brushes);
    setComponents(entity, "mins", bounds.min(), 2);
    setComponents(entity, "maxs", bounds.max(), 2);
    entity.set("classname", "info_ladder");
    builder_.addToWorld(std::move(brushes));
    builder_.addPlacelessEntity(std::move(entity));
  }

  /// It is climbed from its largest side with a ladder's material, and by the teams that the material lets.
  void addLadderEntity(Entity entity, std::vector<Brush> brushes) {
    const auto contentsOf = [&](const Side& side) {
      return builder_.material(builder_.texinfo(side.texinfo).texture).contents;
    };
    const auto rank = [&](const Side& side) {
      return std::tuple(hasAny(contentsOf(side), Contents::Ladder),
                        !hasAny(builder_.texinfo(side.texinfo).flags, SurfaceFlags::NoDraw), area(side.winding));
    };
    const Side* rungs = &brushes.front().sides.front();
    for (const Brush& brush : brushes) {
      for (const Side& side : brush.sides) rungs = rank(side) > rank(*rungs) ? &side : rungs;
    }
    const bool isForFirst = hasAny(contentsOf(*rungs), Contents::Team1);
    entity.set("classname", "func_simpleladder");
    entity.set("team", isForFirst == hasAny(contentsOf(*rungs), Contents::Team2) ? "0" : isForFirst ? "1" : "2");
    setComponents(entity, "normal", rungs->plane.normal, 6);
    builder_.addBrushEntity(std::move(entity), std::move(brushes));
  }

  static void setComponents(Entity& entity, std::string_view key, const Vec3& vector, int decimals) {
    for (int axis = 0; axis < 3; ++axis)
      entity.set(fmt::format("{}.{}", key, "xyz"[axis]), fmt::format("{:.{}f}", vector[axis] + 0.0, decimals));
  }

  const Target& target_;
  Diagnostics& diagnostics_;
  LevelBuilder builder_;
  SourceBrushReader reader_;
  std::vector<PlannedOverlay> overlays_;
  std::vector<PlannedCubemap> cubemaps_;
  int plainOverlays_ = 0;
  int waterOverlays_ = 0;
  int areaPortals_ = 0;
  int occluders_ = 0;
  bool hasWaterControl_ = false;
};

}  // namespace

bool isSourceOnlyClass(std::string_view className) {
  const Role role = roleOf(className);
  return role != Role::Ordinary && role != Role::Group && role != Role::Detail;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a large map is freed as soon as it has been read
Level readSourceLevel(MapFile map, SearchPaths& content, const Target& target, Diagnostics& diagnostics) {
  const size_t firstMessage = diagnostics.all().size();
  SourceReader reader(map, content, target, diagnostics);
  for (const MapEntity& read : map.entities) reader.add(read);
  Level level = std::move(reader).finish();
  addMissingPlaces(map, firstMessage, diagnostics);
  return level;
}

}  // namespace mapc
