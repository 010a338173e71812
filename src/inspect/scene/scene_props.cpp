#include "inspect/scene/scene_props.h"

#include <fmt/format.h>

#include <set>

#include "lumps/prop_lumps.h"
#include "props/model_shelf.h"
#include "support/text.h"

namespace mapc {
namespace {

class PropAdder {
 public:
  PropAdder(const World& world, PictureShelf& pictures, SearchPaths& content, Scene& scene, Diagnostics& diagnostics)
      : pictures_(pictures), scene_(scene), models_(world.pakfile, content, diagnostics) {}

  /// Where the model is missing, only a static prop gets a box; an entity has its own marker.
  void add(const StaticProp& prop, Scene::Instance instance) {
    const bool isFound = models_.meshOf(prop.model) != nullptr;
    if (!isFound) missing.insert(prop.model);
    if ((!isFound && instance.staticProp < 0) || !prop.transform().matrix().allFinite() || prop.scale <= 0) return;
    const auto [entry, isNew] = meshes_.try_emplace({prop.model, isFound ? prop.skin : 0}, countOf(scene_.meshes));
    if (isNew) {
      const int first = countOf(scene_.parts);
      isFound ? addModel(prop) : addBox();
      scene_.meshes.push_back({{first, countOf(scene_.parts) - first},
                               prop.model.empty() ? "?" : prop.model,
                               isFound ? models_.headerOf(prop.model)->checksum : 0,
                               !isFound});
    }
    instance.mesh = entry->second;
    instance.placement = prop.transform();
    instance.leaves = prop.leaves;
    scene_.instances.push_back(std::move(instance));
  }

  std::set<std::string> missing;

 private:
  int materialNamed(const std::string& name) {
    const auto [entry, isNew] = materials_.try_emplace(name, countOf(scene_.materials));
    if (isNew) {
      const MaterialPictures pictures = pictures_.ofMaterial(name);
      scene_.materials.push_back({name, kindOf(pictures.alpha), pictures});
    }
    return entry->second;
  }

  int materialOf(const ModelHeader& header, const std::string& texture) {
    for (const std::string& folder : header.textureFolders) {
      if (pictures_.read(fmt::format("materials/{}{}.vmt", folder, texture))) return materialNamed(folder + texture);
    }
    return materialNamed(texture);
  }

  void addModel(const StaticProp& prop) {
    const ModelHeader& header = *models_.headerOf(prop.model);
    const ModelMesh& mesh = *models_.meshOf(prop.model);
    for (int index = 0; index < countOf(mesh.groups); ++index) {
      const ModelMesh::StripGroup& group = mesh.groups[index];
      if (group.lod != 0 || group.submodel != 0 || group.triangles.empty()) continue;
      const int material = materialOf(header, header.textureOf(group.material, prop.skin));
      for (const int number : group.vertices) {
        const ModelMesh::Vertex& vertex = mesh.vertices[number];
        scene_.vertices.push_back({vertex.position, vertex.normal, Vec2f(vertex.texel.data()), Vec2f::Zero()});
      }
      for (const auto& [a, b, c] : group.triangles) scene_.triangles.push_back({a, c, b});
      scene_.closePart({.material = material, .stripGroup = index});
    }
  }

  void addBox() {
    const Polytope box(Bounds(Vec3(-8, -8, 0), Vec3(8, 8, 16)));
    int first = 0;
    for (const Polytope::Facet& side : box.facets()) {
      for (const Vec3& corner : side.winding)
        scene_.vertices.push_back(
            {corner.cast<float>(), side.plane.normal.cast<float>(), Vec2f::Zero(), Vec2f::Zero()});
      scene_.triangles.insert(scene_.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
      first += 4;
    }
    scene_.closePart({.material = materialNamed("(the model was not found)")});
  }

  PictureShelf& pictures_;
  Scene& scene_;
  ModelShelf models_;
  std::map<std::pair<std::string, int>, int> meshes_;
  std::map<std::string, int> materials_;
};

}  // namespace

void addPropModels(const World& world, PictureShelf& pictures, SearchPaths& content, Scene& scene,
                   Diagnostics& diagnostics) {
  PropAdder props(world, pictures, content, scene, diagnostics);
  try {
    int number = 0;
    for (const StaticProp& prop : readStaticProps(world)) props.add(prop, {.staticProp = number++});
    for (int index = 0; index < countOf(world.entities); ++index) {
      const Entity& entity = world.entities[index];
      StaticProp prop;
      prop.model = contentPath(entity.value("model"));
      if (!entity.className().starts_with("prop_") || !prop.model.ends_with(".mdl")) continue;
      prop.origin = entity.origin().cast<float>();
      prop.angles = entity.vector("angles").value_or(Vec3::Zero()).cast<float>();
      prop.skin = parseInteger(entity.value("skin")).value_or(0);
      props.add(prop, {.entity = index});
    }
  } catch (const MapError& error) {
    diagnostics.warn("bad-asset", fmt::format("some props are left out: {}", error.what()));
  }
  if (!props.missing.empty()) {
    diagnostics.warn("missing-model", fmt::format("{} of the props' models cannot be drawn, such as '{}'",
                                                  props.missing.size(), *props.missing.begin()));
  }
}

}  // namespace mapc
