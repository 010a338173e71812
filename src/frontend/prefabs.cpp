#include "frontend/prefabs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "assets/search_paths.h"
#include "assets/tool_textures.h"
#include "frontend/entity_keys.h"
#include "frontend/map_syntax.h"
#include "geometry/polytope.h"
#include "support/files.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// Nothing where the entity has no such key, or a wrong one, which is reported.
std::optional<Eigen::Affine3d> placementOf(const Entity& entity, Diagnostics& diagnostics) {
  const EntityKeys keys(entity, diagnostics);
  Vec3 scale = Vec3::Ones();
  const std::optional<size_t> count = parseNumbers(entity.value("_external_map_scale"), {scale.data(), 3});
  if (count == 1U) scale.setConstant(scale.x());
  if (!count || count == 2U || scale.cwiseAbs().minCoeff() < 1e-6) {
    diagnostics.error("bad-number", "_external_map_scale takes one number or three, and none of them 0", entity.source,
                      placeOf(entity.origin()));
    return std::nullopt;
  }
  const Vec3 angles = keys.vector("_external_map_angles").value_or(Vec3::Zero());
  const Eigen::Matrix3d turn =
      gridRotationOf(angles != Vec3::Zero() ? angles : Vec3(0, keys.number("_external_map_angle"), 0));
  return Eigen::Translation3d(keys.vector("origin").value_or(Vec3::Zero())) * Eigen::Affine3d(turn) *
         Eigen::Scaling(scale);
}

bool isOriginBrush(const MapBrush& brush, const MapFile& map) {
  if (brush.sides.empty()) return false;
  const std::string texture = textureOfMaterial(map.textures[brush.sides.front().texture].name, Family::GoldSrc);
  return roleOfTexture(texture, Family::GoldSrc).contents == Contents::Origin;
}

}  // namespace

Eigen::Matrix3d gridRotationOf(const Vec3& angles) {
  const Eigen::Array33d turn = rotationOf(angles);
  return ((turn - turn.round()).abs() < 1e-14).select(turn.round() + 0.0, turn);
}
Vec3 pivotOf(const MapEntity& read, const MapFile& map) {
  for (const MapBrush& brush : read.brushes) {
    if (!isOriginBrush(brush, map)) continue;
    if (const Polytope solid = brush.polytope(); !solid.empty()) return solid.bounds().center();
  }
  return read.entity.origin();
}

void placeExternalMaps(MapFile& map, Diagnostics& diagnostics) {
  CaselessFinder finder;
  std::map<fs::path, std::optional<MapFile>> prefabs;  // Nothing where it could not be read.
  size_t bytes = 0;
  for (MapEntity& read : map.entities) {
    Entity& entity = read.entity;
    if (!entity.is("misc_external_map")) continue;
    const std::string name(entity.value("_external_map"));
    const std::string className(entity.value("_external_map_classname"));
    const std::optional<fs::path> file = finder.findFile(fs::absolute(map.name).parent_path(), name);
    if (!file || className.empty() || equalIgnoringCase(className, "worldspawn")) {
      diagnostics.error("bad-prefab",
                        file ? "misc_external_map has no _external_map_classname of its own"
                             : fmt::format("misc_external_map names '{}', which was not found", name),
                        entity.source, placeOf(entity.origin()));
      continue;
    }
    const std::optional<Eigen::Affine3d> placement = placementOf(entity, diagnostics);
    if (!placement) continue;
    const auto [known, isNew] = prefabs.try_emplace(*file);
    try {
      if (isNew) known->second = parseMap(readFile(*file), file->string(), diagnostics);
    } catch (const MapError& error) {
      diagnostics.add(error.diagnostic());
    }
    if (!known->second) continue;
    const MapFile& prefab = *known->second;
    for (const MapEntity& part : prefab.entities) {
      for (MapBrush brush : part.brushes) {
        bytes += sizeof(brush) + brush.sides.size() * sizeof(MapSide);
        requireAtMost(bytes, kMostPlacedBytes, "bytes of prefabs", entity.source);
        // Messages about it point at the entity, which is what can be selected in this map.
        std::tie(brush.line, brush.editorId) = std::pair(entity.source.line, entity.source.editorId);
        for (MapSide& side : brush.sides)
          side.texture = map.numberOfTexture(prefab.textures[side.texture].name, brush.line, brush.editorId);
        brush.transform(*placement);
        read.brushes.push_back(std::move(brush));
      }
    }
    read.hasBrushes = true;
    entity.set("classname", className);
    std::erase_if(entity.pairs, [](const Entity::Pair& pair) {
      return equalIgnoringCase(pair.key, "origin") || lowerCase(pair.key).starts_with("_external_map");
    });
  }
}

void applyTransformKeys(MapFile& map, Diagnostics& diagnostics) {
  for (MapEntity& read : map.entities) {
    // "scale", "x y z" or "scale x y z".
    std::array<double, 4> numbers{};
    const std::optional<size_t> count = parseNumbers(read.entity.value("zhlt_transform"), numbers);
    if (count == 0U) continue;
    const double scale = count == 3U ? 1 : numbers[0];
    if (!count || count == 2U || std::abs(scale) < 1e-6) {
      diagnostics.error("bad-number", "zhlt_transform takes \"scale\", \"x y z\" or \"scale x y z\"",
                        read.entity.source);
      continue;
    }
    const Vec3 pivot = pivotOf(read, map);
    const Eigen::Affine3d motion = Eigen::Translation3d(pivot + Vec3(numbers.data() + (count == 3U ? 0 : 1))) *
                                   Eigen::Scaling(scale) * Eigen::Translation3d(-pivot);
    for (MapBrush& brush : read.brushes) {
      // The entity stays where it is, and its model moves away from it.
      if (!isOriginBrush(brush, map)) brush.transform(motion);
    }
    read.entity.erase("zhlt_transform");
  }
}

}  // namespace mapc
