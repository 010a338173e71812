#include "radiosity/prop_shadows.h"

#include <algorithm>

#include "support/indices.h"
#include "world/bit_matrix.h"

namespace mapc {
namespace {

/// A model's normals are smoother than its triangles, which would shadow the vertices beside them.
constexpr float kOwnSurface = 4;
/// A ray goes on this far past a hit, so that it does not find the same triangle again.
constexpr float kStep = 0.05F;
constexpr int kMostHitsPassed = 24;

/// The flat projection that gives a triangle's corners their texels.
Projection projectionOf(const Winding& corners, const std::array<Vec2f, 3>& coordinates, const Texture& picture) {
  Eigen::Matrix3d edges;
  edges << (corners[1] - corners[0]).transpose(), (corners[2] - corners[0]).transpose(),
      areaVector(corners).transpose();
  const Eigen::Matrix3d solve = edges.inverse();
  Projection projection;
  for (int axis = 0; axis < 2; ++axis) {
    const auto texel = [&](int corner) {
      return double{coordinates[corner][axis]} * (axis == 0 ? picture.width : picture.height);
    };
    const Vec3 gradient = solve * Vec3(texel(1) - texel(0), texel(2) - texel(0), 0);
    Vec3f::Map(projection[axis].direction.data()) = gradient.cast<float>();
    projection[axis].offset = static_cast<float>(texel(0) - gradient.dot(corners[0]));
  }
  return projection;
}

}  // namespace

PropShadows::PropShadows(const LightPlan& plan, int tag, RayScene& rays, Screens& screens)
    : plan_(&plan), firstTriangles_{rays.triangleCount()} {
  std::vector<Bounds> boxes(plan.props.size());
  std::vector<Vec3f> placed;
  for (int index = 0; index < countOf(plan.props); ++index) {
    if (const PlacedProp& prop = plan.props[index]; prop.shape >= 0) {
      const PropShape& shape = plan.shapes[prop.shape];
      placed.clear();
      for (const Vec3f& vertex : shape.vertices)
        boxes[index].extend(placed.emplace_back(prop.placement * vertex).cast<double>());
      const int first = rays.addVertices(placed);
      for (const PropShape::Triangle& triangle : shape.triangles) {
        const auto [a, b, c] = triangle.corners;
        if (triangle.stencil < 0) {
          rays.addTriangle({first + a, first + b, first + c}, tag);
          continue;
        }
        const Winding corners{placed[a].cast<double>(), placed[b].cast<double>(), placed[c].cast<double>()};
        if (!(area(corners) > 0)) continue;
        const Texture& stencil = plan.stencils[triangle.stencil];
        const std::array coordinates{shape.coordinates[a], shape.coordinates[b], shape.coordinates[c]};
        screens.add(corners, {{.falls = Shadow::Falls::Everywhere, .stopsBounce = true},
                              tag,
                              &stencil,
                              projectionOf(corners, coordinates, stencil),
                              index,
                              prop.shadowsItself ? kOwnSurface : Falloff::kNever});
      }
    }
    firstTriangles_.push_back(rays.triangleCount());
  }
  boxes_ = BoundsTree(boxes);
}

bool PropShadows::touches(const Bounds& box) const {
  return boxes_.anyTouching(box, [](int) { return true; });
}

int PropShadows::ownerOf(int triangle) const {
  return static_cast<int>(std::ranges::upper_bound(firstTriangles_, triangle) - firstTriangles_.begin()) - 1;
}

Rgb PropShadows::reflectivityOf(int triangle) const {
  const int owner = ownerOf(triangle);
  const PlacedProp& prop = plan_->props[owner];
  return prop.bounces ? plan_->shapes[prop.shape].triangles[triangle - firstTriangles_[owner]].reflectivity
                      : Rgb::Zero();
}

bool PropShadows::passes(int prop, const RayPacket& packet, int lane, float distance) const {
  if (!owns(packet.triangle[lane])) return false;
  const int owner = ownerOf(packet.triangle[lane]);
  const PlacedProp& hit = plan_->props[owner];
  const bool isHull = plan_->shapes[hit.shape].isHull;
  return owner == prop ? isHull || !hit.shadowsItself || distance < kOwnSurface : isHull && !packet.hitFront(lane);
}

void PropShadows::intersectFrom(int prop, const RayScene& rays, RayPacket& packet, LaneMask lanes) const {
  const RayPacket::Lanes lengths = packet.far;
  rays.intersect(packet, lanes);
  RayPacket onward;
  for (int hits = 0; hits < kMostHitsPassed; ++hits) {
    forEachBitOfWord(std::exchange(lanes, 0), [&](int lane) {
      if (!passes(prop, packet, lane, packet.far[lane])) return;
      packet.far[lane] += kStep;
      onward.set(lane, packet.hitPoint(lane), packet.directionOf(lane),
                 std::max(lengths[lane] - packet.far[lane], 0.0F));
      lanes |= 1U << lane;
    });
    if (lanes == 0) return;
    rays.intersect(onward, lanes);
    forEachBitOfWord(lanes, [&](int lane) {
      packet.far[lane] += onward.far[lane];
      packet.triangle[lane] = onward.triangle[lane];
      packet.hitU[lane] = onward.hitU[lane];
      packet.hitV[lane] = onward.hitV[lane];
      for (int axis = 0; axis < 3; ++axis) packet.hitNormal[axis][lane] = onward.hitNormal[axis][lane];
    });
  }
}

}  // namespace mapc
