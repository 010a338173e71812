#include "inspect/export/gltf_level.h"

#include <fmt/format.h>

#include <numeric>

#include "assets/shadow_pictures.h"
#include "inspect/export/axes.h"
#include "inspect/image_files.h"

namespace mapc {
namespace {

using Json = nlohmann::json;
using Kind = Scene::Material::Kind;

Json keysOf(const Entity& entity) {
  Json keys = Json::object();
  // Outputs repeat their keys.
  for (const auto& [key, value] : entity.pairs)
    keys[key] = keys.contains(key) ? keys[key].get<std::string>() + '\n' + value : value;
  return keys;
}

class LevelAdder : LevelParts {
 public:
  LevelAdder(const LevelParts& level, GlbBuilder& glb) : LevelParts(level), glb_(glb) {}

  void addPictures(Runner& runner) {
    struct Use {
      const Picture* picture;
      std::string name;
      bool isNormals;
      std::string png = {};
    };
    std::vector<Use> uses;
    for (const Scene::Part& part : scene.parts) {
      const auto& [name, kind, look] = scene.materials[part.material];
      const auto use = [&, &material = name](const Picture* picture, const char* suffix, bool isNormals) {
        if (picture != nullptr && textures_.try_emplace({picture, isNormals}).second)
          uses.push_back({picture, material + suffix, isNormals});
      };
      if (!isExported(scene, part)) continue;
      use(look.isFound ? look.base.get() : nullptr, "", false);
      use(look.second.get(), " second", false);
      use(look.isSelfShadowed ? nullptr : look.normals.get(), " normals", true);
    }
    runner.forEach("", countOf(uses), [&](int i) {
      Picture picture = *uses[i].picture;
      // glTF's green is up the picture.
      for (std::array<uint8_t, 4>& pixel : picture.pixels) pixel[1] = uses[i].isNormals ? 255 - pixel[1] : pixel[1];
      uses[i].png = pngOf(picture);
    });
    for (const Use& use : uses)
      textures_[{use.picture, use.isNormals}] = glb_.addTexture(use.name, use.png, GlbBuilder::Wrap::Repeat);
  }

  std::vector<int> addNodes() {
    std::vector<bool> hasNode(world.entities.size());
    for (size_t index = 0; index < scene.instances.size(); ++index) {
      const Scene::Instance& instance = scene.instances[index];
      const Scene::Mesh& mesh = scene.meshes[instance.mesh];
      Json extras = Json::object();
      if (scene.isProp(instance)) extras = {{"model", mesh.model}, {"light", gltfCubeOf(light.props[index])}};
      if (instance.entity >= 0) hasNode[instance.entity] = true;
      tinygltf::Node& node = addNode(instance.entity, instance.placement, std::move(extras));
      if (!mesh.isStandIn) node.mesh = meshOf(instance, node.name);
    }
    for (int index = 0; index < countOf(world.entities); ++index) {
      const Entity& entity = world.entities[index];
      if (hasNode[index] || !entity.vector("origin")) continue;
      const Vec3 angles = entity.vector("angles").value_or(Vec3(0, entity.number("angle").value_or(0), 0));
      addNode(index, Eigen::Translation3d(entity.origin()) * Eigen::Affine3d(rotationOf(angles)), Json::object());
    }
    std::vector<int> nodes(glb_.model.nodes.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    return nodes;
  }

 private:
  tinygltf::Node& addNode(int entity, const Eigen::Affine3d& placement, Json extras) {
    tinygltf::Node& node = glb_.model.nodes.emplace_back();
    if (entity >= 0) {
      const Entity& keys = world.entities[entity];
      extras["entity"] = keysOf(keys);
      node.name = keys.value("targetname").empty() ? keys.className() : keys.value("targetname");
    } else {
      node.name = std::filesystem::path(extras["model"].get<std::string>()).stem().string();
    }
    node.name = utf8Of(node.name);
    node.extras = extrasOf(extras);
    const Vec3 place = gltfAxes() * placement.translation() * metresPerUnit;
    // Any entity's angles may be too large to mean anything.
    const Eigen::Matrix3d rotation =
        placement.linear().allFinite() ? placement.rotation() : Eigen::Matrix3d::Identity();
    const Eigen::Quaterniond turn(gltfAxes() * rotation * gltfAxes().transpose());
    node.translation = {place.x(), place.y(), place.z()};
    node.rotation = {turn.x(), turn.y(), turn.z(), turn.w()};
    node.scale.assign(3, placement.linear().allFinite() ? static_cast<float>(placement.linear().col(0).norm()) : 1);
    return node;
  }

  [[nodiscard]] int textureOf(const std::shared_ptr<const Picture>& picture, bool isNormals) const {
    const auto found = textures_.find({picture.get(), isNormals});
    return found == textures_.end() ? -1 : found->second;
  }

  int materialOf(int source, int page) {
    const auto [entry, isNew] = materials_.try_emplace({source, page}, countOf(glb_.model.materials));
    if (!isNew) return entry->second;
    const auto& [name, kind, look] = scene.materials[source];
    tinygltf::Material& material = glb_.model.materials.emplace_back();
    material.name = utf8Of(page > 0 ? fmt::format("{} (lightmap {})", name, page) : name);
    material.doubleSided = look.isTwoSided;
    material.alphaMode = kind == Kind::Opaque ? "OPAQUE" : kind == Kind::CutOut ? "MASK" : "BLEND";
    if (kind == Kind::CutOut) material.alphaCutoff = look.cutOff;
    const Rgb colour = look.isFound ? Rgb::Ones() : colourOf(look.base->pixels.front());
    material.pbrMetallicRoughness.baseColorFactor = {colour[0], colour[1], colour[2], look.opacity};
    material.pbrMetallicRoughness.baseColorTexture.index = textureOf(look.base, false);
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.normalTexture.index = textureOf(look.normals, true);
    Json extras = Json::object();
    if (kind == Kind::Additive) extras["additive"] = true;
    if (look.second) extras["secondTexture"] = textureOf(look.second, false);
    if (page >= 0) {
      extras["lightmap"] = page;
      material.occlusionTexture.index = occlusionTextures[page];
      material.occlusionTexture.texCoord = 1;
    }
    material.extras = extrasOf(extras);
    return entry->second;
  }

  tinygltf::Primitive primitiveOf(int material, int page, std::span<const Scene::Part* const> parts) {
    const Eigen::Matrix3f axes = gltfAxes().cast<float>();
    std::map<std::string, std::vector<float>> attributes;
    const auto put = [&](const char* name, const auto& values) {
      std::vector<float>& numbers = attributes[name];
      numbers.insert(numbers.end(), values.begin(), values.end());
    };
    std::vector<uint32_t> indices;
    int vertices = 0;
    for (const Scene::Part* part : parts) {
      for (const std::array<int, 3>& triangle : part->triangles.of(scene.triangles)) {
        for (const int corner : triangle) indices.push_back(vertices + corner);
      }
      vertices += part->vertices.count;
      for (const Scene::Vertex& vertex : part->vertices.of(scene.vertices)) {
        put("POSITION", Vec3f(axes * vertex.position * metresPerUnit));
        put("NORMAL", Vec3f(axes * vertex.normal));
        put("TEXCOORD_0", vertex.texture);
        if (page >= 0) put("TEXCOORD_1", layout.coordinatesOf(part->face, vertex.luxel));
        if (scene.materials[material].pictures.second) put("_BLEND", std::array{vertex.blend});
      }
    }
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = materialOf(material, page);
    primitive.indices = glb_.addIndices(indices);
    for (const auto& [name, numbers] : attributes)
      primitive.attributes[name] = glb_.addAttribute(numbers, countOf(numbers) / vertices);
    return primitive;
  }

  /// -1 where nothing of it is exported.
  int meshOf(const Scene::Instance& instance, const std::string& name) {
    const auto [entry, isNew] = meshes_.try_emplace(instance.mesh, -1);
    if (!isNew) return entry->second;
    std::map<std::pair<int, int>, std::vector<const Scene::Part*>> batches;
    for (const Scene::Part& part : scene.partsOf(instance)) {
      if (isExported(scene, part))
        batches[{part.material, part.face < 0 ? -1 : layout.atlas.places[part.face].page}].push_back(&part);
    }
    if (batches.empty()) return -1;
    tinygltf::Mesh mesh;
    mesh.name = name;
    for (const auto& [key, parts] : batches) mesh.primitives.push_back(primitiveOf(key.first, key.second, parts));
    glb_.model.meshes.push_back(std::move(mesh));
    return entry->second = countOf(glb_.model.meshes) - 1;
  }

  GlbBuilder& glb_;
  std::map<std::pair<const Picture*, bool>, int> textures_;  ///< By picture, and whether it holds normals.
  std::map<std::pair<int, int>, int> materials_;             ///< By the scene's material and the atlas.
  std::map<int, int> meshes_;
};

}  // namespace

Json gltfCubeOf(const AmbientCube& cube) {
  Json colours = Json::array();
  for (int side = 0; side < 6; ++side) {
    const Vec3 normal = gltfAxes().row(side / 2) * (side % 2 == 0 ? 1 : -1);
    const Eigen::Array3d colour = (cube.facing(normal.cast<float>()).cast<double>() * 1e5).round() / 1e5;
    colours.push_back({colour[0], colour[1], colour[2]});
  }
  return colours;
}

std::vector<int> addLevel(const LevelParts& level, Runner& runner, GlbBuilder& glb) {
  LevelAdder adder(level, glb);
  adder.addPictures(runner);
  return adder.addNodes();
}

}  // namespace mapc
