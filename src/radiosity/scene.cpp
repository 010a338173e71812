// Rays are traced against the faces themselves, so that a hit says at once whose light it finds. What casts a
// shadow without being drawn is added from the brushes' sides.

#include "radiosity/scene.h"

#include <algorithm>

#include "geometry/tolerances.h"

namespace mapc {
bool ShadowBrush::buries(const Vec3f& point) const {
  if (!bounds.contains(point)) return false;
  const Eigen::Vector4f extended = point.homogeneous();
  return std::ranges::all_of(planes, [&](const Eigen::Vector4f& plane) { return plane.dot(extended) <= kMargin; });
}

LitScene::LitScene(const World& source)
    : world(source), tree(source.treeOf(source.models.front())), beyond_(source.isSealed() ? kBlack : kSky) {
  const std::vector<const Entity*> entities = world.modelEntities();
  std::vector<Bounds> boxes;
  for (int model = 0; model < countOf(world.models); ++model) {
    if (castsShadows(model, entities[model]))
      addShadowBrushes(world.models[model], placementOf(model, entities[model]), boxes);
  }
  brushTree_ = BoundsTree(boxes);

  std::vector<int> firstCorners{0};
  for (const World::Face& face : world.faces) firstCorners.push_back(firstCorners.back() + face.edges.count);
  receivers.reserve(world.faces.size());
  for (int model = 0; model < countOf(world.models); ++model) addFaces(model, entities[model], firstCorners);
  rays.commit();
  findClusters();

  boxes.clear();
  for (const Receiver& receiver : receivers) boxes.push_back(receiver.bounds);
  receiverTree_ = BoundsTree(boxes);
}

void LitScene::addShadowBrushes(const World::Model& model, const Eigen::Isometry3d& placement,
                                std::vector<Bounds>& boxes) {
  for (const int index : world.brushesOf(model)) {
    const World::Brush& brush = world.brushes[index];
    if (!hasAny(brush.contents, Contents::CastsShadow)) continue;
    std::vector<Plane> planes;
    std::vector<bool> isDrawn;
    for (const World::BrushSide& side : brush.sides.of(world.brushSides)) {
      if (side.bevel) continue;
      planes.push_back(world.plane(side.plane).moved(placement));
      isDrawn.push_back(!hasAny(world.texinfos[side.texinfo].flags, SurfaceFlags::NoDraw));
    }

    Bounds bounds;
    ShadowBrush& shadow = brushes_.emplace_back();
    std::vector<Winding> facets = facetsOf(planes);
    for (size_t i = 0; i < planes.size(); ++i) {
      const Vec3f normal = planes[i].normal.cast<float>();
      shadow.planes.emplace_back(normal.x(), normal.y(), normal.z(), static_cast<float>(-planes[i].dist));
      bounds.extend(boundsOf(facets[i]));
      if (isDrawn[i]) continue;
      bool isExposed = false;
      tree.forEachLeafFacing(facets[i], planes[i].normal,
                             [&](int leaf, const Winding&) { isExposed |= !tree.leaves[leaf].isSolid(); });
      // It is sunk a little, so that a drawn face on the same plane is hit first.
      for (Vec3& point : facets[i]) point -= kContactDistance * planes[i].normal;
      if (isExposed) rays.add(facets[i], kBlack);
    }
    boxes.push_back(bounds.isEmpty() ? bounds : grown(bounds, ShadowBrush::kMargin));
    shadow.bounds = boxes.back().cast<float>();
  }
}

void LitScene::addFaces(int model, const Entity* entity, const std::vector<int>& firstCorners) {
  const Eigen::Isometry3d placement = placementOf(model, entity);
  const bool isCaster = castsShadows(model, entity);
  const double minLight =
      entity != nullptr ? std::clamp(entity->number("_minlight").value_or(0), 0.0, 1e3) * 128 / 255 : 0;
  const Range faces = world.models[model].faces;
  for (int index = faces.first; index < faces.end(); ++index) {
    const World::Face& face = world.faces[index];
    const Texinfo& texinfo = world.texinfos[face.texinfo];
    if (face.edges.count < 3) continue;
    Winding winding;
    int tag = hasAny(texinfo.flags, SurfaceFlags::Sky) ? kSky : kBlack;
    if (texinfo.isLit()) {
      const Range corners{firstCorners[index], world.cornerNormals.empty() ? 0 : face.edges.count};
      tag = countOf(receivers);
      receivers.emplace_back(world, index, placement, corners.of(world.cornerNormals)).minLight =
          static_cast<float>(minLight);
      winding = receivers.back().winding;
    } else {
      winding = world.windingOf(face);
      for (Vec3& point : winding) point = placement * point;
    }
    // A face does not say what its brush was made of; what is just behind it does.
    if (isCaster &&
        isBuried((centre(winding) - ShadowBrush::kMargin / 2 * world.plane(face.plane).moved(placement).normal)
                     .cast<float>()) &&
        !hasAny(texinfo.flags, SurfaceFlags::Translucent)) {
      rays.add(winding, tag);
    }
  }
}

void LitScene::findClusters() {
  std::vector<Receiver*> receiverOfFace(world.faces.size(), nullptr);
  for (Receiver& receiver : receivers) {
    receiverOfFace[receiver.face] = &receiver;
    if (receiver.face < world.models.front().faces.end()) continue;
    // The faces of brush entities are in none of the world's leaves.
    tree.forEachLeafFacing(receiver.winding, receiver.normal.cast<double>(), [&](int leaf, const Winding&) {
      if (tree.leaves[leaf].cluster >= 0) receiver.clusters.push_back(tree.leaves[leaf].cluster);
    });
  }
  for (const World::Leaf& leaf : world.leaves) {
    if (leaf.cluster < 0) continue;
    for (const int face : leaf.faces.of(world.leafFaces)) {
      if (receiverOfFace[face] != nullptr) receiverOfFace[face]->clusters.push_back(leaf.cluster);
      if (hasAny(world.texinfos[world.faces[face].texinfo].flags, SurfaceFlags::Sky))
        skyClusters.push_back(leaf.cluster);
    }
  }
}

std::vector<const ShadowBrush*> LitScene::brushesTouching(const Bounds& box) const {
  std::vector<const ShadowBrush*> found;
  brushTree_.forEachTouching(box, [&](int index) { found.push_back(&brushes_[index]); });
  return found;
}

bool LitScene::isBuried(const Vec3f& point) const {
  const Vec3 exact = point.cast<double>();
  bool buried = false;
  brushTree_.forEach([&](const Bounds& box) { return !buried && box.contains(exact); },
                     [&](int index) { buried = brushes_[index].buries(point); });
  return buried;
}

}  // namespace mapc
