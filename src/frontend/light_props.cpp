#include "frontend/light_props.h"

#include <fmt/format.h>

#include "assets/studio_model.h"
#include "frontend/light_numbers.h"
#include "geometry/polytope.h"
#include "geometry/tolerances.h"
#include "support/indices.h"
#include "support/text.h"
#include "world/texels.h"

namespace mapc {
namespace {

/// Numbered as zhlt_shadowmode has them.
enum class ShadowMode { Boxes, Masked, Solid };

Texture stencilOf(const StudioTexture& skin) {
  Texture stencil;
  stencil.width = skin.width;
  stencil.height = skin.height;
  for (const bool isHole : skin.holes) stencil.mips.push_back(static_cast<char>(isHole ? kHoleIndex : 0));
  return stencil;
}

/// The flat projection that gives a triangle's corners their texels.
Projection projectionOf(const StudioMesh::Triangle& triangle, const Winding& corners, const StudioTexture& skin) {
  Eigen::Matrix3d edges;
  edges << (corners[1] - corners[0]).transpose(), (corners[2] - corners[0]).transpose(),
      areaVector(corners).transpose();
  const Eigen::Matrix3d solve = edges.inverse();
  Projection projection;
  for (int axis = 0; axis < 2; ++axis) {
    const auto texel = [&](int corner) {
      return double{triangle.coordinates[corner][axis]} * (axis == 0 ? skin.width : skin.height);
    };
    const Vec3 gradient = solve * Vec3(texel(1) - texel(0), texel(2) - texel(0), 0);
    Vec3f::Map(projection[axis].direction.data()) = gradient.cast<float>();
    projection[axis].offset = static_cast<float>(texel(0) - gradient.dot(corners[0]));
  }
  return projection;
}

void addMesh(const StudioMesh& mesh, ShadowMode mode, LightPlan& plan) {
  std::vector<int> stencilOfSkin;
  for (const StudioTexture& skin : mesh.textures) {
    const bool isMasked = mode == ShadowMode::Masked && !skin.holes.empty();
    stencilOfSkin.push_back(isMasked ? countOf(plan.stencils) : -1);
    if (isMasked) plan.stencils.push_back(stencilOf(skin));
  }
  for (const StudioMesh::Triangle& triangle : mesh.triangles) {
    const StudioTexture& skin = mesh.textures[triangle.texture];
    Winding corners;
    for (const Vec3f& corner : triangle.corners) corners.emplace_back(corner.cast<double>());
    if (skin.isAdditive || !(area(corners) > 0)) continue;
    if (mode == ShadowMode::Boxes) {
      const Polytope box(grown(boundsOf(corners), kContactDistance));
      for (const Polytope::Facet& side : box.facets()) plan.props.push_back({side.winding});
    } else {
      plan.props.push_back({corners, stencilOfSkin[triangle.texture], projectionOf(triangle, corners, skin)});
    }
  }
}

}  // namespace

bool castsModelShadow(const Entity& entity) {
  constexpr int kNoShadowFlag = 4;
  if (entity.value("model").empty() || entity.brushModel()) return false;
  if (!entity.is("env_static")) return entity.number("zhlt_studioshadow").value_or(0) != 0;
  return (parseInteger(entity.value("spawnflags")).value_or(0) & kNoShadowFlag) == 0;
}

void addModelShadows(const std::vector<Entity>& entities, SearchPaths& content, LightPlan& plan,
                     Diagnostics& diagnostics) {
  for (const Entity& entity : entities) {
    if (!castsModelShadow(entity)) continue;
    const double mode = std::clamp(LightNumbers(entity, diagnostics).number("zhlt_shadowmode", 1), 0.0, 2.0);
    try {
      addMesh(loadStudioModel(content, entity.value("model"), StudioPose::of(entity)),
              static_cast<ShadowMode>(static_cast<int>(mode)), plan);
    } catch (const MapError& error) {
      const Diagnostic& cause = error.diagnostic();
      diagnostics.warn(cause.code, fmt::format("{} casts no shadow: {}", entity.value("model"), cause.message),
                       entity.source, placeOf(entity.origin()));
    }
  }
}

}  // namespace mapc
