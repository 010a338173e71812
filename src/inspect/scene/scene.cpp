#include "inspect/scene/scene.h"

#include "inspect/scene/scene_faces.h"
#include "inspect/scene/scene_props.h"

namespace mapc {

Bounds Scene::boundsOf(const Part& part, const Instance& instance) const {
  Eigen::AlignedBox3f box;
  for (const Vertex& vertex : part.vertices.of(vertices)) box.extend(vertex.position);
  return box.isEmpty() ? Bounds() : box.cast<double>().transformed(instance.placement);
}

void Scene::closePart(Part part) {
  const Part last = parts.empty() ? Part() : parts.back();
  part.vertices = {last.vertices.end(), countOf(vertices) - last.vertices.end()};
  part.triangles = {last.triangles.end(), countOf(triangles) - last.triangles.end()};
  // A damaged map may hold any number, and other programs refuse a whole file for one.
  for (Vertex& vertex : std::span(vertices).subspan(part.vertices.first)) {
    if (!vertex.position.allFinite()) vertex.position.setZero();
    if (!vertex.texture.allFinite()) vertex.texture.setZero();
    if (!vertex.luxel.allFinite()) vertex.luxel.setZero();
    vertex.blend = std::fmin(std::fmax(vertex.blend, 0.0F), 1.0F);
    vertex.normal = std::isnormal(vertex.normal.squaredNorm()) ? vertex.normal.normalized() : Vec3f::UnitZ();
  }
  parts.push_back(part);
}

Scene::Material::Kind kindOf(MaterialPictures::Alpha alpha) {
  using enum Scene::Material::Kind;
  return std::array{Opaque, CutOut, Translucent, Additive}.at(static_cast<size_t>(alpha));
}

Scene sceneOf(const World& world, PictureShelf& pictures, SearchPaths& content, Diagnostics& diagnostics) {
  Scene scene;
  addBrushModels(world, pictures, scene);
  if (world.family == Family::Source) addPropModels(world, pictures, content, scene, diagnostics);
  for (Scene::Instance& instance : scene.instances) {
    for (const Scene::Part& part : scene.partsOf(instance)) instance.bounds.extend(scene.boundsOf(part, instance));
  }
  return scene;
}

}  // namespace mapc
