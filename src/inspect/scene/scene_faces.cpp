#include "inspect/scene/scene_faces.h"

#include "inspect/face_look.h"
#include "inspect/face_polygons.h"
#include "world/patched_names.h"
#include "world/terrain_mesh.h"

namespace mapc {
namespace {

using Kind = Scene::Material::Kind;

constexpr float kToolOpacity = 0.35F;
/// Of glass and water whose material does not say.
constexpr float kGuessedOpacity = 0.5F;

/// The kind and opacity of a face's material.
std::pair<Kind, float> blendOf(const World& world, const Texinfo& texinfo, const MaterialPictures& pictures,
                               const Entity& entity) {
  const FaceLook look = lookOf(world, texinfo, entity);
  if (look.kind == FaceLook::Kind::Sky) return {Kind::Sky, 1};
  if (look.kind == FaceLook::Kind::Tool) return {Kind::Tool, kToolOpacity};
  if (look.kind == FaceLook::Kind::Additive) return {Kind::Additive, look.opacity};
  if (look.kind == FaceLook::Kind::Translucent) return {Kind::Translucent, look.opacity * pictures.opacity};
  const bool isClear = hasAny(texinfo.flags, SurfaceFlags::Translucent | SurfaceFlags::Warp);
  if (world.family == Family::Source && isClear && !pictures.isFound) return {Kind::Translucent, kGuessedOpacity};
  return {kindOf(pictures.alpha), pictures.opacity};
}

class FaceAdder {
 public:
  FaceAdder(const World& world, PictureShelf& pictures, Scene& scene)
      : world_(world), scene_(scene), pictures_(pictures.ofWorld()) {
    int corners = 0;
    for (const World::Face& face : world.faces)
      firstCorners_.push_back(std::exchange(corners, corners + face.edges.count));
    const auto isNormal = [&](int normal) { return normal >= 0 && normal < countOf(world.normals); };
    hasNormals_ = countOf(world.cornerNormals) == corners && std::ranges::all_of(world.cornerNormals, isNormal);
  }

  void add(int index, const Entity& entity) {
    const World::Face& face = world_.faces[index];
    if (face.edges.count < 3 || world_.texinfos[face.texinfo].texture < 0) return;
    face.displacement < 0 ? addFlat(index) : addTerrain(face);
    scene_.closePart({.material = materialOf(world_.texinfos[face.texinfo], entity), .face = index});
  }

 private:
  int materialOf(const Texinfo& texinfo, const Entity& entity) {
    const std::string& stored = world_.textures[texinfo.texture].name;
    const auto [kind, opacity] = blendOf(world_, texinfo, pictures_[texinfo.texture], entity);
    const auto [entry, isNew] = materials_.try_emplace({texinfo.texture, kind, opacity}, countOf(scene_.materials));
    if (isNew) {
      scene_.materials.push_back(
          {world_.family == Family::Source ? originalMaterialName(stored) : stored, kind, pictures_[texinfo.texture]});
      scene_.materials.back().pictures.opacity = opacity;
    }
    return entry->second;
  }

  [[nodiscard]] Vec2f textureAt(const World::Face& face, const Vec3& point) const {
    const Texinfo& texinfo = world_.texinfos[face.texinfo];
    const Texture& texture = world_.textures[texinfo.texture];
    return {texinfo.texels[0].at(point) / std::max(texture.width, 1),
            texinfo.texels[1].at(point) / std::max(texture.height, 1)};
  }

  void addFlat(int index) {
    const World::Face& face = world_.faces[index];
    const Projection& luxels = world_.texinfos[face.texinfo].luxels;
    int corner = firstCorners_[index] + face.edges.count;
    for (const Vec3& point : world_.windingOf(face)) {
      scene_.vertices.push_back(
          {point.cast<float>(),
           hasNormals_ ? world_.normals[world_.cornerNormals[--corner]] : world_.planes[face.plane].normal,
           textureAt(face, point),
           Vec2f(luxels[0].at(point) - face.luxelMin[0], luxels[1].at(point) - face.luxelMin[1])});
    }
    for (int i = 2; i < face.edges.count; ++i) scene_.triangles.push_back({0, i - 1, i});
  }

  void addTerrain(const World::Face& face) {
    const TerrainMesh mesh(world_, world_.displacements[face.displacement]);
    std::vector<Vec3> normals(mesh.points.size(), Vec3::Zero());
    for (int triangle = 0; triangle < countOf(mesh.triangles()); ++triangle) {
      const Vec3 facing = areaVector(mesh.windingOf(triangle));
      for (const int vertex : mesh.triangles()[triangle]) normals[vertex] += facing;
      scene_.triangles.push_back(mesh.triangles()[triangle]);
    }
    const int side = sideOfPower(mesh.power);
    for (int i = 0; i < countOf(mesh.points); ++i) {
      const auto [row, column] = std::div(i, side);
      const double across = column / (side - 1.0);
      const double along = row / (side - 1.0);
      scene_.vertices.push_back({mesh.points[i].cast<float>(), normals[i].cast<float>(),
                                 textureAt(face, pointOn(mesh.quad, across, along)),
                                 Vec2f(across * face.luxelSpan[0], along * face.luxelSpan[1]), mesh.alphas[i] / 255});
    }
  }

  const World& world_;
  Scene& scene_;
  std::vector<MaterialPictures> pictures_;
  std::vector<int> firstCorners_;  ///< Per face, in the world's cornerNormals.
  bool hasNormals_;
  std::map<std::tuple<int, Kind, float>, int> materials_;
};

}  // namespace

void addBrushModels(const World& world, PictureShelf& pictures, Scene& scene) {
  FaceAdder faces(world, pictures, scene);
  const std::vector<const Entity*> entities = world.modelEntities();
  const std::vector<Eigen::Isometry3d> placements = placementsOf(world);
  for (size_t model = 0; model < world.models.size(); ++model) {
    const Entity* entity = entities[model];
    if (entity == nullptr) continue;
    const int first = countOf(scene.parts);
    for (int face = world.models[model].faces.first; face < world.models[model].faces.end(); ++face)
      faces.add(face, *entity);
    Scene::Instance instance{.mesh = countOf(scene.meshes), .entity = static_cast<int>(entity - world.entities.data())};
    instance.placement = placements[model];
    scene.meshes.push_back({{first, countOf(scene.parts) - first}});
    scene.instances.push_back(instance);
  }
}

}  // namespace mapc
