#include "lumps/world_check.h"

#include <fmt/format.h>

#include <algorithm>

namespace mapc {
namespace {

/// Far above any engine's, and low enough that products of them fit an int.
constexpr int kLargestLuxelSpan = 4096;
constexpr int kDeepestTree = 2048;

void demand(bool holds, const char* what) {
  if (!holds) throw MapError("damaged-file", fmt::format("{} is out of range", what));
}

template <class List>
void checkIndex(int index, const List& list, const char* what) {
  demand(index >= 0 && index < countOf(list), what);
}

template <class List>
void checkRange(Range range, const List& list, const char* what) {
  demand(range.count == 0 || (range.count > 0 && range.first >= 0 && range.first <= countOf(list) - range.count), what);
}

void checkFaces(const World& world) {
  for (const World::StoredPlane& plane : world.planes)
    demand(plane.normal.allFinite() && std::isfinite(plane.dist), "a plane");
  for (const Vec3f& vertex : world.vertices) demand(vertex.allFinite(), "a vertex");
  for (const auto& edge : world.edges) {
    for (const int vertex : edge) checkIndex(vertex, world.vertices, "an edge's vertex");
  }
  for (const int edge : world.surfaceEdges)
    demand(edge > -countOf(world.edges) && edge < countOf(world.edges), "a face's edge");
  // The texinfos of overlays are the only ones that may name no texture.
  for (const Texinfo& texinfo : world.texinfos)
    demand(texinfo.texture >= -1 && texinfo.texture < countOf(world.textures), "a texinfo's texture");
  int64_t corners = 0;
  for (const World::Face& face : world.faces) {
    checkIndex(face.plane, world.planes, "a face's plane");
    checkIndex(face.texinfo, world.texinfos, "a face's texinfo");
    checkIndex(world.texinfos[face.texinfo].texture, world.textures, "a face's texture");
    checkRange(face.edges, world.surfaceEdges, "a face's list of edges");
    checkRange(face.primitives, world.primitives, "a face's list of primitives");
    for (const int span : face.luxelSpan)
      demand(span >= 0 && (span <= kLargestLuxelSpan || !world.texinfos[face.texinfo].isLit()), "a lightmap's size");
    demand(face.group >= kNoGroup && face.group < countOf(world.groups), "a face's group");
    corners += face.edges.count;
  }
  demand(world.cornerNormals.empty() || countOf(world.cornerNormals) >= corners, "the list of normals");
  for (const int normal : world.cornerNormals) checkIndex(normal, world.normals, "a corner's normal");
  for (const World::Primitive& primitive : world.primitives)
    checkRange(primitive.indices, world.primitiveIndices, "a primitive");
}

void checkSubtree(const World& world, TreeRef at, int depth, std::vector<bool>& visited) {
  if (at.isLeaf()) {
    checkIndex(at.index(), world.leaves, "a node's leaf");
    return;
  }
  checkIndex(at.index(), world.nodes, "a node's child");
  demand(!visited[at.index()] && depth < kDeepestTree, "the tree's depth");
  visited[at.index()] = true;
  for (const TreeRef child : world.nodes[at.index()].children) checkSubtree(world, child, depth + 1, visited);
}

void checkTrees(const World& world) {
  demand(!world.models.empty() && !world.entities.empty(), "the world itself");
  for (const World::Model& model : world.models) {
    std::vector<bool> visited(world.nodes.size());
    checkSubtree(world, model.root, 0, visited);
    checkRange(model.faces, world.faces, "a model's list of faces");
  }
  const auto checkHull = [&](TreeRef at) { demand(at.isLeaf() || at.index() < countOf(world.clipNodes), "a hull"); };
  for (const World::Model& model : world.models) std::ranges::for_each(model.hulls, checkHull);
  for (const World::ClipNode& node : world.clipNodes) {
    checkIndex(node.plane, world.planes, "a clip node's plane");
    std::ranges::for_each(node.children, checkHull);
  }
  for (const World::Node& node : world.nodes) {
    checkIndex(node.plane, world.planes, "a node's plane");
    checkRange(node.faces, world.faces, "a node's list of faces");
    // One that no model leads to is still written back.
    for (const TreeRef child : node.children)
      demand(child.index() < (child.isLeaf() ? countOf(world.leaves) : countOf(world.nodes)), "a node's child");
  }
  for (const World::Leaf& leaf : world.leaves) {
    checkRange(leaf.faces, world.leafFaces, "a leaf's list of faces");
    checkRange(leaf.brushes, world.leafBrushes, "a leaf's list of brushes");
    demand(leaf.cluster >= kNoCluster && (world.visibility.empty() || leaf.cluster < world.visibility.pvs.rows()),
           "a leaf's cluster");
  }
  for (const int face : world.leafFaces) checkIndex(face, world.faces, "a leaf's face");
  for (const int brush : world.leafBrushes) checkIndex(brush, world.brushes, "a leaf's brush");
  for (const World::Brush& brush : world.brushes) checkRange(brush.sides, world.brushSides, "a brush's list of sides");
  for (const World::BrushSide& side : world.brushSides) {
    checkIndex(side.plane, world.planes, "a brush side's plane");
    checkIndex(side.texinfo, world.texinfos, "a brush side's texinfo");
    checkIndex(world.texinfos[side.texinfo].texture, world.textures, "a brush side's texture");
  }
}

void checkDisplacements(const World& world) {
  for (const World::Face& face : world.faces)
    demand(face.displacement >= -1 && face.displacement < countOf(world.displacements), "a face's displacement");
  for (const Displacement& displacement : world.displacements) {
    demand(displacement.power >= kLeastPower && displacement.power <= kGreatestPower && displacement.start.allFinite(),
           "a displacement's size");
    checkIndex(displacement.face, world.faces, "a displacement's face");
    demand(world.faces[displacement.face].edges.count == 4, "the number of a displacement's corners");
    checkRange({displacement.firstVertex, verticesOfPower(displacement.power)}, world.displacementVertices,
               "a displacement's list of vertices");
    checkRange({displacement.firstTag, trianglesOfPower(displacement.power)}, world.displacementTags,
               "a displacement's list of tags");
    for (const auto& edge : displacement.edges) {
      for (const Displacement::EdgeNeighbour& neighbour : edge) {
        if (neighbour.index != Displacement::kNoNeighbour)
          checkIndex(neighbour.index, world.displacements, "a displacement's neighbour");
      }
    }
    for (const Displacement::CornerNeighbours& corner : displacement.corners) {
      checkRange({0, corner.count}, corner.indices, "the number of a displacement's neighbours");
      for (int i = 0; i < corner.count; ++i)
        checkIndex(corner.indices[i], world.displacements, "a displacement's neighbour");
    }
  }
  for (const Displacement::Vertex& vertex : world.displacementVertices)
    demand(vertex.direction.allFinite() && std::isfinite(vertex.distance), "a displacement's vertex");
}

void checkFittings(const World& world) {
  for (const World::Area& area : world.areas) checkRange(area.portals, world.areaPortals, "an area's list of portals");
  for (const AreaPortal& portal : world.areaPortals) {
    checkIndex(portal.plane, world.planes, "an areaportal's plane");
    checkRange(portal.vertices, world.areaPortalVertices, "an areaportal's list of vertices");
  }
  for (const Occluder& occluder : world.occluders) {
    for (const Occluder::Polygon& polygon : occluder.polygons) {
      checkIndex(polygon.plane, world.planes, "an occluder's plane");
      for (const int vertex : polygon.vertices) checkIndex(vertex, world.vertices, "an occluder's vertex");
    }
  }
  for (const World::Leaf& leaf : world.leaves)
    demand(leaf.water >= -1 && leaf.water < countOf(world.waters), "a leaf's water");
  for (const WaterVolume& water : world.waters)
    demand(water.texinfo >= -1 && water.texinfo < countOf(world.texinfos), "a water's texinfo");
  for (const auto* overlays : {&world.overlays, &world.waterOverlays}) {
    for (const Overlay& overlay : *overlays) {
      checkIndex(overlay.texinfo, world.texinfos, "an overlay's texinfo");
      for (const int face : overlay.faces) checkIndex(face, world.faces, "an overlay's face");
    }
  }
}

void checkLightmaps(const World& world, const Lighting& lighting) {
  for (size_t i = 0; i < lighting.faces.size() && !lighting.luxels.empty(); ++i) {
    const World::Face& face = world.faces[i];
    const Texinfo& texinfo = world.texinfos[face.texinfo];
    if (lighting.faces[i].firstLuxel < 0 || !texinfo.isLit()) continue;
    const int count = face.luxelCount() * texinfo.mapsPerStyle() * lighting.faces[i].styleCount();
    checkRange({lighting.faces[i].firstLuxel, count}, lighting.luxels, "a face's lightmap");
  }
}

}  // namespace

void checkReferences(const World& world) {
  checkFaces(world);
  checkTrees(world);
  checkDisplacements(world);
  checkFittings(world);
  for (const Lighting& lighting : world.lightings) checkLightmaps(world, lighting);
}

}  // namespace mapc
