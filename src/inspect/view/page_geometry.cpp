#include <fmt/format.h>

#include "assets/shadow_pictures.h"
#include "inspect/view/page_parts.h"

namespace mapc::page {
namespace {

using Json = nlohmann::json;

static_assert(sizeof(Scene::Vertex) == 11 * sizeof(float), "viewer/src/surfaces.js reads vertices as they are");

/// The side of a square with a luxel's area on the face.
double luxelSizeOf(const World& world, const World::Face& face) {
  if (face.displacement >= 0)
    return std::sqrt(area(world.windingOf(face)) / std::max(face.luxelSpan[0] * face.luxelSpan[1], 1));
  const Projection& luxels = world.texinfos[face.texinfo].luxels;
  return 1 / std::sqrt(std::abs(luxels[0].vector().cross(luxels[1].vector()).dot(world.plane(face.plane).normal)));
}

void addFaces(const World& world, std::span<const FaceOrigin> origins, PageData& data) {
  std::map<std::string, int> files;
  data.manifest["files"] = Json::array();
  std::vector<std::array<double, 7>> rows;
  for (size_t index = 0; index < world.faces.size(); ++index) {
    const World::Face& face = world.faces[index];
    auto [brush, side] = index < origins.size() ? origins[index] : FaceOrigin();
    if (side < 0 && index < world.faceSideIds.size()) side = world.faceSideIds[index];
    if (!brush.file.empty() && files.try_emplace(brush.file, countOf(files)).second)
      data.manifest["files"].push_back(std::filesystem::path(brush.file).filename().string());
    rows.push_back(rowOf(side, brush.editorId, brush.file.empty() ? -1 : files[brush.file], brush.line,
                         luxelSizeOf(world, face), area(world.windingOf(face)), face.displacement >= 0));
  }
  data.addTable("faces", {"side", "brush", "file", "line", "luxelSize", "area", "isDisplacement"}, rows);
}

}  // namespace

void addGeometry(const Scene& scene, const World& world, std::span<const FaceOrigin> origins, PageData& data) {
  Json instances = Json::array();
  std::vector<std::array<double, 7>> surfaces;
  for (const Scene::Instance& instance : scene.instances) {
    for (const Scene::Part& part : scene.partsOf(instance)) {
      surfaces.push_back(rowOf(instances.size(), part.material, part.face, part.vertices.first, part.vertices.count,
                               part.triangles.first, part.triangles.count));
    }
    instances.push_back({{"placement", std::vector(instance.placement.data(), instance.placement.data() + 16)},
                         {"model", scene.meshes[instance.mesh].model},
                         {"entity", instance.entity},
                         {"staticProp", instance.staticProp}});
  }
  data.manifest["instances"] = std::move(instances);
  data.addTable("surfaces",
                {"instance", "material", "face", "firstVertex", "vertexCount", "firstTriangle", "triangleCount"},
                surfaces);
  data.add("vertices", scene.vertices);
  data.add("triangles", scene.triangles);
  addFaces(world, origins, data);
}

void addMaterials(const Scene& scene, PageData& data) {
  Json pictures = Json::array();
  std::map<const Picture*, int> numbers{{nullptr, -1}};
  const auto numberOf = [&](const Picture* picture) {
    const auto [entry, isNew] = numbers.try_emplace(picture, countOf(pictures));
    if (isNew) {
      data.add(fmt::format("picture{}", entry->second), picture->pixels);
      pictures.push_back({{"width", picture->width}, {"height", picture->height}});
    }
    return entry->second;
  };
  Json materials = Json::array();
  for (const auto& [name, kind, look] : scene.materials) {
    const bool isPlain = !look.isFound && !look.second;
    const Rgb colour = isPlain ? colourOf(look.base->pixels.front()) : Rgb::Ones();
    materials.push_back(
        {{"name", name},
         {"kind", kind},
         {"colour", {colour[0], colour[1], colour[2]}},
         {"alpha", kind == Scene::Material::Kind::CutOut ? look.cutOff : look.opacity},
         {"pictures",
          {isPlain ? -1 : numberOf(look.base.get()), numberOf(look.second.get()), numberOf(look.normals.get())}},
         {"isSelfShadowed", look.isSelfShadowed},
         {"isTwoSided", look.isTwoSided}});
  }
  data.manifest["materials"] = std::move(materials);
  data.manifest["pictures"] = std::move(pictures);
}

}  // namespace mapc::page
