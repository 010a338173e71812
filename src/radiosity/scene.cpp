// Rays are traced against the faces themselves, so that a hit says at once whose light it finds. What casts a
// shadow without being drawn is added from the brushes' sides, or from the solid leaves of a map that has no brushes.

#include "radiosity/scene.h"

#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "geometry/tolerances.h"
#include "radiosity/smooth_normals.h"
#include "radiosity/solid_cells.h"
#include "support/parallel.h"
#include "world/texels.h"

namespace mapc {
namespace {

/// The same projection for a surface that has moved.
Projection moved(Projection projection, const Eigen::Isometry3d& placement) {
  for (ProjectionAxis& axis : projection) {
    const Plane plane = Plane{axis.vector(), -axis.offset}.moved(placement);
    Vec3f::Map(axis.direction.data()) = plane.normal.cast<float>();
    axis.offset = static_cast<float>(-plane.dist);
  }
  return projection;
}

Winding moved(Winding winding, const Eigen::Isometry3d& placement) {
  for (Vec3& point : winding) point = placement * point;
  return winding;
}

}  // namespace

bool ShadowBrush::buries(const Vec3f& point) const {
  if (!bounds.contains(point)) return false;
  const Eigen::Vector4f extended = point.homogeneous();
  return std::ranges::all_of(planes, [&](const Eigen::Vector4f& plane) { return plane.dot(extended) <= kMargin; });
}

bool ShadowBrush::parts(const Vec3f& from, const Vec3f& to) const {
  float enters = 0;
  float leaves = 1;
  for (const Eigen::Vector4f& plane : planes) {
    const float start = plane.dot(from.homogeneous());
    const float end = plane.dot(to.homogeneous());
    if (start >= 0 && end >= 0) return false;
    if (start >= 0) enters = std::max(enters, start / (start - end));
    if (end >= 0) leaves = std::min(leaves, start / (start - end));
  }
  return enters < leaves;
}

bool ShadowBrush::buriesAnyOf(std::span<const Vec3f> corners) const {
  const auto clears = [&](const Eigen::Vector4f& plane) {
    return std::ranges::all_of(corners, [&](const Vec3f& point) { return plane.dot(point.homogeneous()) > kMargin; });
  };
  if (std::ranges::any_of(planes, clears)) return false;
  Winding inside;
  for (const Vec3f& point : corners) inside.emplace_back(point.cast<double>());
  for (const Eigen::Vector4f& plane : planes) keepBehind(inside, {plane.head<3>().cast<double>(), kMargin - plane[3]});
  return !inside.empty();
}

LitScene::LitScene(const World& source, const LightPlan& lightPlan)
    : world(source),
      plan(lightPlan),
      tree(source.treeOf(source.models.front())),
      terrains(LitTerrain::allOf(source)),
      beyond_(plan.voidIsSky ? kSky : kBlack) {
  std::vector<Bounds> boxes;
  for (int model = 0; model < countOf(world.models); ++model) {
    if (!plan.models[model].buries && !plan.models[model].hiddenSidesCast) continue;
    world.brushes.empty() ? addCells(model, plan.models[model], boxes) : addBrushes(model, boxes);
  }
  for (const ModelCopy& copy : plan.modelCopies) addCells(copy.shadow.model, copy.rules, boxes);
  brushTree_ = BoundsTree(std::exchange(boxes, {}));

  addFaces();
  for (int front = 0, fronts = countOf(receivers); front < fronts; ++front) {
    if ((receivers[front].rules->translucency == 0).all()) continue;
    receivers[front].twin = countOf(receivers);
    receivers.push_back(receivers[front].turnedRound());
  }
  for (const ModelCopy& copy : plan.modelCopies) addCopy(copy);
  if (!plan.props.empty()) {
    if (plan.listsLights) bareRays_.copy(rays);

    props = PropShadows(plan, kBlack, rays, screens);
  }
  findSkyboxes();
  for (const Receiver& receiver : receivers) boxes.push_back(receiver.bounds);
  tbb::parallel_invoke([&] { rays.commit(); }, [&] { screens.commit(); }, [&] { findClusters(); },
                       [&] { receiverTree_ = BoundsTree(std::move(boxes)); },
                       [&] {
                         if (!plan.props.empty()) bareRays_.commit();
                       });
}

void LitScene::addSolid(std::span<const Plane> planes, const Bounds& bounds, bool isCell, std::vector<Bounds>& boxes) {
  ShadowBrush& solid = brushes_.emplace_back();
  solid.planes.reserve(planes.size());
  for (const Plane& plane : planes) {
    const Vec3f normal = plane.normal.cast<float>();
    solid.planes.emplace_back(normal.x(), normal.y(), normal.z(), static_cast<float>(-plane.dist));
  }
  boxes.push_back(bounds.isEmpty() ? bounds : grown(bounds, ShadowBrush::kMargin));
  solid.bounds = boxes.back().cast<float>();
  solid.isCell = isCell;
}

void LitScene::addHiddenSide(Winding side, const Vec3& normal, int tag) {
  // It is sunk a little, so that a drawn face on the same plane is hit first.
  for (Vec3& point : side) point -= kContactDistance * normal;
  rays.add(side, tag);
}

void LitScene::addBrushes(int model, std::vector<Bounds>& boxes) {
  struct Solid {
    std::vector<Plane> planes;
    Bounds bounds;
    std::vector<Polytope::Facet> hidden;
  };
  const std::vector<int> brushes = world.brushesOf(world.models[model]);
  std::vector<Solid> solids = mapInParallel(brushes.size(), [&](int index) {
    const World::Brush& brush = world.brushes[brushes[index]];
    Solid solid;
    if (!hasAny(brush.contents, Contents::CastsShadow)) return solid;
    std::vector<Plane>& planes = solid.planes;
    std::vector<bool> isDrawn;
    for (const World::BrushSide& side : brush.sides.of(world.brushSides)) {
      if (side.bevel) continue;
      planes.push_back(world.plane(side.plane).moved(plan.models[model].placement));
      isDrawn.push_back(!hasAny(world.texinfos[side.texinfo].flags, SurfaceFlags::NoDraw));
    }

    std::vector<Winding> facets = facetsOf(planes);
    for (size_t i = 0; i < planes.size(); ++i) {
      solid.bounds.extend(boundsOf(facets[i]));
      if (isDrawn[i]) continue;
      bool isExposed = false;
      tree.forEachLeafFacing(facets[i], planes[i].normal,
                             [&](int leaf, const Winding&) { isExposed |= !tree.leaves[leaf].isSolid(); });
      if (isExposed) solid.hidden.push_back({planes[i], std::move(facets[i])});
    }
    return solid;
  });
  for (Solid& solid : solids) {
    for (auto& [plane, winding] : solid.hidden) addHiddenSide(std::move(winding), plane.normal, kBlack);
    if (!solid.planes.empty()) addSolid(solid.planes, solid.bounds, false, boxes);
  }
}

void LitScene::addCells(int model, const ModelRules& rules, std::vector<Bounds>& boxes) {
  const std::vector<SolidCell> cells = solidCellsOf(tree, world.models[model]);
  if (rules.hiddenSidesCast) {
    struct Piece {
      Winding winding;
      Vec3 normal;
      int leaf;
      bool isSky;
    };
    const HiddenSides hidden(world, tree, world.models[model]);
    const auto addPieces = [&](int index, std::vector<Piece>& pieces) {
      for (const Polytope::Facet& side : cells[index].shape.facets()) {
        hidden.forEachOn(side, [&](int leaf, Winding piece) {
          pieces.push_back({moved(std::move(piece), rules.placement), side.plane.moved(rules.placement).normal, leaf,
                            cells[index].isSky});
        });
      }
    };
    for (Piece& piece : gatherInParallel<Piece>(cells.size(), addPieces)) {
      addHiddenSide(std::move(piece.winding), piece.normal, piece.isSky ? kSky : kBlack);
      const int cluster = tree.leaves[piece.leaf].cluster;
      if (piece.isSky && model == 0 && cluster >= 0) skyClusters.push_back(cluster);
    }
  }
  if (!rules.buries) return;
  std::vector<Plane> planes;
  for (const SolidCell& cell : cells) {
    planes.clear();
    for (const Polytope::Facet& side : cell.shape.facets()) planes.push_back(side.plane.moved(rules.placement));
    addSolid(planes, cell.shape.bounds().transformed(Eigen::Affine3d(rules.placement)), true, boxes);
    brushes_.back().isPorous = model != 0 && !rules.hiddenSidesCast;
  }
}

void LitScene::addFaces() {
  const std::vector<Vec3f> normals = cornerNormalsOf(world, plan);
  std::vector<int> firstCorners{0};
  for (const World::Face& face : world.faces) firstCorners.push_back(firstCorners.back() + face.edges.count);
  std::vector<std::pair<int, int>> drawn;  // faces, and their models
  for (int model = 0; model < countOf(world.models); ++model) {
    for (int face = world.models[model].faces.first; face < world.models[model].faces.end(); ++face) {
      if (world.faces[face].edges.count >= 3) drawn.emplace_back(face, model);
    }
  }
  const auto receives = [&](int face) {
    const FaceRules& rules = plan.faces[face];
    return world.texinfos[world.faces[face].texinfo].isLit() && (rules.keepsLightmap || rules.shadow.stopsBounce);
  };
  receivers = gatherInParallel<Receiver>(drawn.size(), [&](int index, std::vector<Receiver>& found) {
    if (const int face = drawn[index].first; receives(face))
      found.emplace_back(world, plan, face, Range{firstCorners[face], world.faces[face].edges.count}.of(normals));
  });
  int next = 0;
  for (const auto& [face, model] : drawn) addFace(face, model, receives(face) ? next++ : -1);
}

void LitScene::addFace(int index, int model, int receiver) {
  const Eigen::Isometry3d& placement = plan.models[model].placement;
  const World::Face& face = world.faces[index];
  const Texinfo& texinfo = world.texinfos[face.texinfo];
  const int tag = receiver >= 0 ? receiver : hasAny(texinfo.flags, SurfaceFlags::Sky) ? kSky - texinfo.texture : kBlack;
  const Shadow& shadow = plan.faces[index].shadow;
  if (face.displacement >= 0) {
    addTerrain(face, shadow, tag);
  } else {
    addShadow(face, receiver >= 0 ? receivers[receiver].winding : moved(world.windingOf(face), placement), placement,
              shadow, tag);
  }
}

void LitScene::addTerrain(const World::Face& face, const Shadow& shadow, int tag) {
  LitTerrain& terrain = terrains[face.displacement];
  if (tag >= 0) receivers[tag].drapeOver(terrain);
  if (!shadow.isPlain() || !hasAny(world.displacements[face.displacement].contents, Contents::CastsShadow)) return;
  terrain.firstTriangle = rays.triangleCount();
  for (int triangle = 0; triangle < countOf(terrain.mesh.triangles()); ++triangle)
    rays.add(terrain.mesh.windingOf(triangle), tag);
}

void LitScene::addCopy(const ModelCopy& copy) {
  const Range faces = world.models[copy.shadow.model].faces;
  Shadow shadow = copy.shadow;
  for (int index = faces.first; index < faces.end(); ++index) {
    const World::Face& face = world.faces[index];
    shadow.isCutOut = plan.faces[index].shadow.isCutOut;
    addShadow(face, moved(world.windingOf(face), copy.rules.placement), copy.rules.placement, shadow, kBlack);
  }
}

void LitScene::addShadow(const World::Face& face, Winding winding, const Eigen::Isometry3d& placement,
                         const Shadow& shadow, int tag) {
  const Texinfo& texinfo = world.texinfos[face.texinfo];
  if (shadow.falls == Shadow::Falls::Nowhere && !shadow.stopsBounce) return;
  const Vec3 normal = world.plane(face.plane).moved(placement).normal;
  // A face does not say what its brush was made of; what is just behind it does.
  if (shadow.isPlain() && !world.brushes.empty() &&
      !isBuried((centre(winding) - ShadowBrush::kMargin / 2 * normal).cast<float>()))
    return;
  // The two sides of a liquid's surface are parted, so that each is hit from its own front.
  if (hasAny(texinfo.flags, SurfaceFlags::Warp) && world.brushes.empty()) {
    for (Vec3& point : winding) point += kContactDistance * normal;
  }
  if (shadow.isPlain()) {
    rays.add(winding, tag);
  } else {
    const Texture& own = world.textures[texinfo.texture];
    const Texture& picture = shadow.stencil >= 0 ? plan.stencils[shadow.stencil] : own;
    Projection texels = moved(texinfo.texels, placement);
    const Vec2f scales =
        Vec2f(picture.width, picture.height).cwiseQuotient(Vec2f(own.width, own.height).cwiseMax(1.0F));
    for (int axis = 0; axis < 2; ++axis) {
      Vec3f::Map(texels[axis].direction.data()) *= scales[axis];
      texels[axis].offset *= scales[axis];
    }
    screens.add(winding, {shadow, tag, shadow.isCutOut && hasPixels(picture) ? &picture : nullptr, texels});
  }
}

int LitScene::clusterLitFrom(const Vec3f& point) const {
  const Tree::Leaf& leaf = tree.leaves[tree.leafAt(point.cast<double>())];
  // Vis may have taken a liquid for a wall. Only a map without brushes can have been built so.
  return world.brushes.empty() && hasAny(leaf.contents, Contents::Liquid) ? kNoCluster : leaf.cluster;
}

void LitScene::findClusters() {
  std::vector<Receiver*> receiverOfFace(world.faces.size(), nullptr);
  for (Receiver& receiver : receivers) {
    if (!receiver.isBack) receiverOfFace[receiver.face] = &receiver;
  }
  const auto add = [&](Receiver& receiver, int leaf) {
    const Tree::Leaf& open = tree.leaves[leaf];
    if (open.cluster >= 0) receiver.clusters.push_back(open.cluster);
    receiver.seesAll |= world.brushes.empty() && hasAny(open.contents, Contents::Liquid);
  };
  for (int leaf = 0; leaf < countOf(world.leaves); ++leaf) {
    const int cluster = world.leaves[leaf].cluster;
    if (cluster < 0) continue;
    for (const int face : world.leaves[leaf].faces.of(world.leafFaces)) {
      if (receiverOfFace[face] != nullptr && face < world.models.front().faces.end()) add(*receiverOfFace[face], leaf);
      if (hasAny(world.texinfos[world.faces[face].texinfo].flags, SurfaceFlags::Sky)) skyClusters.push_back(cluster);
    }
  }
  tbb::parallel_for_each(receivers, [&](Receiver& receiver) {
    // The faces of brush entities, among others, are in none of the world's leaves.
    if (receiver.terrain != nullptr) {
      for (const int leaf : tree.leavesTouching(Wireframe(grown(receiver.bounds, kSampleLift)))) add(receiver, leaf);
    } else if (receiver.clusters.empty()) {
      tree.forEachLeafFacing(receiver.winding, receiver.normal.cast<double>(),
                             [&](int leaf, const Winding&) { add(receiver, leaf); });
    }
    receiver.seesAll |= !receiver.rules->canBeBuried;
  });
}

std::vector<const ShadowBrush*> LitScene::brushesTouching(const Bounds& box) const {
  std::vector<const ShadowBrush*> found;
  brushTree_.forEachTouching(box, [&](int index) { found.push_back(&brushes_[index]); });
  return found;
}

bool LitScene::isBuried(const Vec3f& point) const {
  return brushTree_.anyTouching(Bounds(point.cast<double>()), [&](int index) { return brushes_[index].buries(point); });
}

}  // namespace mapc
