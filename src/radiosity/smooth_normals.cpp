#include "radiosity/smooth_normals.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// A face at a vertex.
struct Corner {
  int face;
  float weight;
  Vec3 middle;
};

std::vector<std::vector<Corner>> cornersAtVertices(const World& world, const LightPlan& plan) {
  std::vector<std::vector<Corner>> corners(world.vertices.size());
  for (int index = 0; index < countOf(world.faces); ++index) {
    const World::Face& face = world.faces[index];
    const Smoothing& smoothing = plan.faces[index].smoothing;
    if (std::min(smoothing.cosConvex, smoothing.cosConcave) >= 1 || !world.texinfos[face.texinfo].isLit() ||
        face.edges.count < 3)
      continue;
    const Winding winding = world.windingOf(face);
    const double size = plan.smoothsByArea ? area(winding) : 1;
    const Vec3 middle = centre(winding);
    const size_t count = winding.size();
    for (size_t i = 0; i < count; ++i) {
      const Vec3 back = winding[(i + count - 1) % count] - winding[i];
      const Vec3 on = winding[(i + 1) % count] - winding[i];
      corners[world.startOf(face.edges.of(world.surfaceEdges)[count - 1 - i])].push_back(
          {index, static_cast<float>(size * std::atan2(back.cross(on).norm(), back.dot(on))), middle});
    }
  }
  return corners;
}

}  // namespace

bool smoothTogether(const World& world, const LightPlan& plan, int face, int other, const Vec3& otherMiddle) {
  const FaceRules& a = plan.faces[face];
  const FaceRules& b = plan.faces[other];
  if (a.reception.model != b.reception.model || a.smoothing.group != b.smoothing.group) return false;
  const Plane plane = world.plane(world.faces[face].plane);
  const bool isConcave = plane.distanceTo(otherMiddle) > kNarrowestOpening;
  const float least = isConcave ? std::max(a.smoothing.cosConcave, b.smoothing.cosConcave)
                                : std::max(a.smoothing.cosConvex, b.smoothing.cosConvex);
  return least < 1 && plane.normal.dot(world.plane(world.faces[other].plane).normal) >= least - 1e-5;
}

std::vector<Vec3f> cornerNormalsOf(const World& world, const LightPlan& plan) {
  std::vector<Vec3f> normals;
  for (const int index : world.cornerNormals) normals.push_back(world.normals[index]);
  if (!normals.empty()) return normals;

  const std::vector<std::vector<Corner>> corners = cornersAtVertices(world, plan);
  for (int index = 0; index < countOf(world.faces); ++index) {
    const World::Face& face = world.faces[index];
    const Vec3f& flat = world.planes[face.plane].normal;
    for (const int edge : face.edges.of(world.surfaceEdges)) {
      Vec3f sum = Vec3f::Zero();
      for (const Corner& other : corners[world.startOf(edge)]) {
        if (other.face == index || smoothTogether(world, plan, index, other.face, other.middle))
          sum += other.weight * world.planes[world.faces[other.face].plane].normal;
      }
      normals.push_back(sum.dot(flat) > 0.01F * sum.norm() ? sum.normalized() : flat);
    }
  }
  return normals;
}

}  // namespace mapc
