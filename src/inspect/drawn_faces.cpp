#include "inspect/drawn_faces.h"

#include "geometry/bounds_tree.h"
#include "inspect/face_look.h"
#include "inspect/face_polygons.h"
#include "world/bit_matrix.h"

namespace mapc {
namespace {

/// Parts the two sides of a sheet, such as a liquid's surface, so that a ray meets the one that faces it first.
void partSheets(std::vector<FacePolygon>& polygons) {
  constexpr double kLift = 0.02;
  std::vector<Bounds> boxes;
  std::vector<Vec3> normals;
  for (const FacePolygon& polygon : polygons) {
    boxes.push_back(polygon.triangle < 0 ? grown(boundsOf(polygon.winding), kLift) : Bounds());
    normals.push_back(areaVector(polygon.winding).normalized());
  }
  const BoundsTree tree(boxes);
  for (size_t i = 0; i < polygons.size(); ++i) {
    const Plane plane = Plane::through(polygons[i].winding.front(), normals[i]);
    const auto isOtherSide = [&](int other) {
      return normals[other].dot(plane.normal) < 0 && liesOn(polygons[other].winding, normals[other], plane);
    };
    if (!tree.anyTouching(boxes[i], isOtherSide)) continue;
    for (Vec3& point : polygons[i].winding) point += kLift * plane.normal;
  }
}

}  // namespace

DrawnFaces::DrawnFaces(const World& world)
    : world_(world), models_(world.faces.size()), firstTriangles_(world.displacements.size()) {
  for (const Eigen::Isometry3d& placement : placementsOf(world)) toModels_.push_back(placement.inverse());
  for (const Displacement& displacement : world.displacements) terrains_.emplace_back(world, displacement);
  const std::vector<const Entity*> entities = world.modelEntities();
  std::vector<FacePolygon> polygons = polygonsOf(world);
  std::erase_if(polygons, [&](const FacePolygon& polygon) {
    const Texinfo& texinfo = world.texinfos[world.faces[polygon.face].texinfo];
    const FaceLook::Kind kind = lookOf(world, texinfo, *entities[polygon.model]).kind;
    return (kind != FaceLook::Kind::Solid && kind != FaceLook::Kind::Sky) ||
           hasAny(texinfo.flags, SurfaceFlags::Translucent);
  });
  partSheets(polygons);
  for (const FacePolygon& polygon : polygons) {
    const World::Face& face = world.faces[polygon.face];
    models_[polygon.face] = polygon.model;
    if (polygon.triangle == 0) firstTriangles_[face.displacement] = scene_.triangleCount();
    scene_.add(polygon.winding, polygon.face);
  }
  scene_.commit();
}

std::array<std::optional<DrawnFaces::Hit>, kPacketSize> DrawnFaces::trace(
    RayPacket& packet, LaneMask lanes, const std::function<bool(const Hit&)>& isClear) const {
  constexpr int kMostLayers = 32;
  std::array<std::optional<Hit>, kPacketSize> hits;
  for (int layer = 0; layer < kMostLayers && lanes != 0; ++layer) {
    packet.far.fill(std::numeric_limits<float>::infinity());
    scene_.intersect(packet, lanes);
    forEachBitOfWord(std::exchange(lanes, 0), [&](int lane) {
      if (packet.triangle[lane] < 0) return;
      if (packet.hitFront(lane)) {
        const Hit hit = hitOf(packet, lane);
        if (!isClear || !isClear(hit)) {
          hits[lane] = hit;
          return;
        }
      }
      const Vec3f direction = packet.directionOf(lane);
      packet.set(lane, packet.hitPoint(lane) + 0.05F * direction, direction, 0);
      lanes |= 1U << lane;
    });
  }
  return hits;
}

DrawnFaces::Hit DrawnFaces::hitOf(const RayPacket& packet, int lane) const {
  Hit hit{scene_.tagOf(packet.triangle[lane]), {}, {}, 0, packet.hitPoint(lane), packet.hitNormalOf(lane).normalized()};
  const World::Face& face = world_.faces[hit.face];
  const Texinfo& texinfo = world_.texinfos[face.texinfo];
  Vec3 flat = toModels_[models_[hit.face]] * hit.point.cast<double>();
  hit.place = {texinfo.luxels[0].at(flat), texinfo.luxels[1].at(flat)};
  if (face.displacement >= 0) {
    const TerrainMesh& mesh = terrains_[face.displacement];
    const int triangle = packet.triangle[lane] - firstTriangles_[face.displacement];
    const float u = packet.hitU[lane];
    const float v = packet.hitV[lane];
    const auto [a, b, c] = mesh.triangles()[triangle];
    hit.place = luxelPlaceOn(world_, hit.face, triangle, u, v);
    hit.blend = ((1 - u - v) * mesh.alphas[a] + u * mesh.alphas[b] + v * mesh.alphas[c]) / 255;
    // The texture is laid on the flat face, and moves with it.
    const Vec2f shares = gridSharesOf(mesh.power, triangle, u, v);
    flat = pointOn(mesh.quad, shares.x(), shares.y());
  }
  hit.texel = {texinfo.texels[0].at(flat), texinfo.texels[1].at(flat)};
  return hit;
}

Rgb DrawnFaces::lightAt(const Hit& hit, DynamicRange range) const {
  return lightOn(world_, hit.face, hit.place, range);
}

Winding DrawnFaces::rimOf(int index) const {
  const World::Face& face = world_.faces[index];
  Winding rim;
  if (face.displacement < 0) {
    for (const Vec3& corner : world_.windingOf(face)) rim.push_back(toModels_[models_[index]].inverse() * corner);
    return rim;
  }
  const TerrainMesh& mesh = terrains_[face.displacement];
  for (const int vertex : mesh.rim()) rim.push_back(mesh.points[vertex]);
  return rim;
}

}  // namespace mapc
