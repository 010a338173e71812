#include "pipeline/sketch.h"

#include "csg/csg.h"

namespace mapc {
namespace {

void addFace(const Winding& winding, const Side& side, World& world) {
  world.faces.push_back({.plane = countOf(world.planes),
                         .edges = {countOf(world.surfaceEdges), countOf(winding)},
                         .texinfo = side.texinfo,
                         .primitives = {}});
  world.planes.push_back({side.plane.normal.cast<float>(), static_cast<float>(side.plane.dist)});
  const int first = countOf(world.vertices);
  for (int i = 0; i < countOf(winding); ++i) {
    world.vertices.emplace_back(winding[winding.size() - 1 - i].cast<float>());
    world.surfaceEdges.push_back(countOf(world.edges));
    world.edges.push_back({first + i, first + (i + 1) % countOf(winding)});
  }
}

void addTerrain(const TerrainSide& terrain, World& world) {
  const Sculpting& shape = terrain.sculpting;
  if (terrain.side.winding.size() != 4) return;
  addFace(terrain.side.winding, terrain.side, world);
  world.faces.back().displacement = countOf(world.displacements);
  Displacement& displacement = world.displacements.emplace_back();
  displacement.start = shape.start.cast<float>();
  displacement.firstVertex = countOf(world.displacementVertices);
  displacement.power = shape.power;
  displacement.face = countOf(world.faces) - 1;
  for (size_t i = 0; i < shape.offsets.size(); ++i)
    world.displacementVertices.push_back(Displacement::Vertex::of(shape.offsets[i], shape.alphas[i]));
}

}  // namespace

World sketchOf(const Level& level, const Target& target, Runner& runner) {
  World world;
  world.family = target.family;
  world.texinfos = level.texinfos;
  for (const Material& material : level.materials) world.textures.push_back(material.texture);
  world.entities = level.entities;
  for (const Directive& directive : level.directives) {
    if (directive.entity.is("prop_static")) world.entities.push_back(directive.entity);
  }
  for (const ModelPolygons& exposed : exposePolygons(level, target.geometry, runner)) {
    const int first = countOf(world.faces);
    for (const auto* list : {&exposed.structural, &exposed.detail}) {
      for (const Polygon& polygon : *list) addFace(polygon.winding, *polygon.side, world);
    }
    if (world.models.empty()) {
      for (const TerrainSide& terrain : level.terrain) addTerrain(terrain, world);
    }
    world.models.emplace_back().faces = {first, countOf(world.faces) - first};
  }
  return world;
}

}  // namespace mapc
