#include "frontend/region.h"

#include <fmt/format.h>

#include "frontend/instance_motion.h"
#include "frontend/level_builder.h"
#include "geometry/polytope.h"

namespace mapc {
namespace {

MapBrush wallOf(const Bounds& box, int texture) {
  MapBrush wall{{}, box};
  const Polytope solid(box);
  for (const Polytope::Facet& facet : solid.facets()) {
    const auto [across, down] = paraxialAxes(facet.plane.normal);
    wall.sides.push_back({facet.plane,
                          texture,
                          {axisOf(across, 0), axisOf(down, 0)},
                          {axisOf(across / kDefaultLuxelSize, 0), axisOf(down / kDefaultLuxelSize, 0)}});
  }
  return wall;
}

/// Quake draws its sky with a texture, so only a map that has one can be given more.
std::string wallTextureOf(const MapFile& map, bool isForSource) {
  if (isForSource && map.format == MapFile::Format::Vmf) return "tools/toolsskybox";
  const auto sky =
      std::ranges::find_if(map.textures, [](const auto& texture) { return texture.name.starts_with("sky"); });
  return sky != map.textures.end() ? sky->name : isForSource ? "sky" : "null";
}

}  // namespace

std::array<Bounds, 6> wallBoxesAround(const Bounds& box) {
  constexpr double kThickness = 16;
  std::array<Bounds, 6> walls;
  walls.fill(grown(box, kThickness));
  for (int axis = 0; axis < 3; ++axis) {
    const size_t low = 2 * static_cast<size_t>(axis);
    walls[low].max()[axis] = box.min()[axis];
    walls[low + 1].min()[axis] = box.max()[axis];
  }
  return walls;
}

void keepInside(MapFile& map, const std::vector<Bounds>& boxes) {
  const auto isOutside = [&](const MapBrush& brush) {
    const Bounds own = brush.polytope().bounds();
    return std::ranges::none_of(boxes,
                                [&](const Bounds& box) { return (box.intersection(own).sizes().array() > 0).all(); });
  };
  for (MapEntity& read : map.entities) {
    if (isWorkedIntoWorld(read.entity)) std::erase_if(read.brushes, isOutside);
  }
  std::erase_if(map.entities, [&](const MapEntity& read) {
    if (read.entity.is("worldspawn")) return false;
    const Vec3 origin = read.entity.vector("BasisOrigin").value_or(read.entity.origin());
    if (read.hasBrushes && (origin == Vec3::Zero() || isWorkedIntoWorld(read.entity)))
      return std::ranges::all_of(read.brushes, isOutside);
    return std::ranges::none_of(boxes, [&](const Bounds& box) { return box.contains(origin); });
  });
}

void cutToRegion(MapFile& map, const Bounds& region, bool isForSource, Diagnostics& diagnostics) {
  // An entity of the map stands in open space, and the middle of the box may not.
  std::optional<Vec3> open;
  const Bounds inner = grown(region, -2);
  for (const MapEntity& read : map.entities) {
    const std::optional<Vec3> origin = read.hasBrushes ? std::nullopt : read.entity.vector("origin");
    const auto distance = [&](const Vec3& point) { return (point - region.center()).norm(); };
    if (origin && inner.contains(*origin) && (!open || distance(*origin) < distance(*open))) open = origin;
  }
  const std::string place = textOf(open.value_or(region.center()));
  for (MapEntity& read : map.entities) {
    if (read.entity.is("light_environment") && read.entity.value("target").empty()) read.entity.set("origin", place);
    // An origin brush outside would be a leak.
    if (read.hasBrushes && read.entity.vector("origin") == std::nullopt) read.entity.set("_nofill", "1");
  }
  keepInside(map, {region});
  std::erase_if(map.entities, [&](const MapEntity& read) {
    return read.entity.vector("origin") && !read.hasBrushes && !inner.contains(read.entity.origin());
  });
  if (std::ranges::none_of(map.entities,
                           [](const MapEntity& read) { return read.entity.className().starts_with("info_player_"); }))
    map.entities.push_back({{{{"classname", "info_player_start"}, {"origin", place}}, {map.name}}});

  const int texture = map.numberOfTexture(wallTextureOf(map, isForSource), 0, -1);
  std::vector<MapBrush>& world =
      std::ranges::find_if(map.entities, [](const MapEntity& read) { return read.entity.is("worldspawn"); })->brushes;
  for (const Bounds& wall : wallBoxesAround(region)) world.push_back(wallOf(wall, texture));
  diagnostics.note("region",
                   fmt::format("only the box from {} to {} is built", textOf(region.min()), textOf(region.max())));
}

}  // namespace mapc
