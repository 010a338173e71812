// The layouts are described in docs/props.md.

#include "assets/model_mesh.h"

#include <numeric>

#include "assets/model_file.h"
#include "support/text.h"

namespace mapc {
namespace {

/// The file keeps vertices by level of detail. Its fix-ups are the runs that put them back in the order of the meshes.
std::vector<int> storedPlaces(ModelFile& file, int count) {
  std::vector<int> places;
  for (const int64_t fixup : file.list(0, 48, 12)) {
    const int first = file.number(fixup + 4);
    const int length = file.number(fixup + 8);
    ModelFile::require(first >= 0 && length >= 0 && first <= count - length && length <= count - countOf(places),
                       "a fix-up of its .vvd is damaged");
    for (int i = 0; i < length; ++i) places.push_back(first + i);
  }
  if (places.empty()) {
    places.resize(count);
    std::iota(places.begin(), places.end(), 0);
  }
  return places;
}

std::vector<ModelMesh::Vertex> readVertices(std::string_view vvd, uint32_t checksum) {
  ModelFile file(vvd);
  ModelFile::require(vvd.starts_with("IDSV") && file.number(4) == kVvdVersion, "its .vvd is of an unknown kind");
  ModelFile::require(file.get<uint32_t>(8) == checksum, "its .vvd belongs to another model");
  const int count = file.number(16);
  const std::vector<int64_t> records = file.claim(file.number(56), count, kVvdVertexSize);
  const std::vector<int64_t> tangents = file.claim(file.number(60), file.number(60) == 0 ? 0 : count, kVvdTangentSize);
  std::vector<ModelMesh::Vertex> vertices;
  vertices.reserve(count);
  for (const int place : storedPlaces(file, count)) {
    const int64_t at = records[place];
    ModelMesh::Vertex& vertex = vertices.emplace_back();
    vertex.position = file.vector(at + 16);
    // Model compilers leave NaNs in the directions of a triangle that has no area, and games draw such models.
    const auto direction = [&](int64_t field) { return Vec3f(file.get<std::array<float, 3>>(field).data()); };
    vertex.normal = direction(at + 28);
    vertex.texel = file.get<std::array<float, 2>>(at + 40);
    if (tangents.empty()) continue;
    vertex.tangent = direction(tangents[place]);
    vertex.handedness = file.get<float>(tangents[place] + 12);
  }
  return vertices;
}

/// A mesh at one level of detail.
struct StripMesh {
  int64_t record;
  Range vertices;
  ModelMesh::StripGroup place;
};

std::vector<StripMesh> findMeshes(ModelFile& file, const ModelHeader& header) {
  const auto matching = [&](int64_t record, int field, int size, size_t expected) {
    std::vector<int64_t> records = file.list(record, field, size);
    ModelFile::require(records.size() == expected, "its .vtx has other parts than its .mdl");
    return records;
  };
  std::vector<StripMesh> found;
  const std::vector<int64_t> parts = matching(0, 28, 8, header.bodyParts.size());
  for (int part = 0; part < countOf(parts); ++part) {
    const std::vector<int64_t> submodels = matching(parts[part], 0, 8, header.bodyParts[part].size());
    for (int submodel = 0; submodel < countOf(submodels); ++submodel) {
      const ModelHeader::Submodel& meshes = header.bodyParts[part][submodel];
      const std::vector<int64_t> lods = file.list(submodels[submodel], 0, 12);
      for (int lod = 0; lod < countOf(lods); ++lod) {
        const std::vector<int64_t> records = matching(lods[lod], 0, kVtxMeshSize, meshes.size());
        for (size_t i = 0; i < meshes.size(); ++i)
          found.push_back({records[i], meshes[i].vertices, {part, submodel, lod, meshes[i].material, {}, {}}});
      }
    }
  }
  return found;
}

/// No version tells the two layouts apart. But all strip groups stand together, and the strips right after them.
bool hasLongStrips(const ModelFile& file, const std::vector<StripMesh>& meshes, int version) {
  int64_t groups = 0;
  int64_t room = 0;
  for (const StripMesh& mesh : meshes) {
    const int count = file.number(mesh.record);
    if (groups == 0 && count > 0) room = file.number(mesh.record + file.number(mesh.record + 4) + 20);
    groups += count;
  }
  if (groups > 0 && room == groups * kVtxStripGroupSize) return false;
  return (groups > 0 && room == groups * (kVtxStripGroupSize + kVtxTopologySize)) || version >= 49;
}

void readStripGroup(ModelFile& file, int64_t record, Range vertices, bool isLong, ModelMesh::StripGroup& group) {
  constexpr uint8_t kIsList = 1;
  for (const int64_t vertex : file.list(record, 0, kVtxVertexSize)) {
    const int index = file.get<uint16_t>(vertex + 4);
    ModelFile::require(index < vertices.count, "its .vtx names a vertex that the mesh lacks");
    group.vertices.push_back(vertices.first + index);
  }
  const int64_t indices = record + file.number(record + 12);
  for (const int64_t strip : file.list(record, 16, kVtxStripSize + (isLong ? kVtxTopologySize : 0))) {
    const bool isList = (file.get<uint8_t>(strip + 18) & kIsList) != 0;
    ModelFile::require(isList || !isLong, "it is made of quadrilaterals, which only a film tool draws");
    std::vector<int> corners;
    for (const int64_t index : file.claim(indices + int64_t{2} * file.number(strip + 4), file.number(strip), 2)) {
      corners.push_back(file.get<uint16_t>(index));
      ModelFile::require(corners.back() < countOf(group.vertices), "its .vtx names a vertex that the strip lacks");
    }
    for (size_t i = 2; i < corners.size(); i += isList ? 3 : 1) {
      std::array triangle{corners[i - 2], corners[i - 1], corners[i]};
      // In a true strip every other triangle runs backward, and one that repeats a corner only joins two runs.
      if (!isList && i % 2 == 1) std::swap(triangle[0], triangle[1]);
      if (isList || (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0]))
        group.triangles.push_back(triangle);
    }
  }
}

}  // namespace

ModelMesh parseModelMesh(const ModelHeader& header, std::string_view vvd, std::string_view vtx) {
  ModelMesh model;
  model.vertices = readVertices(vvd, header.checksum);
  ModelFile file(vtx);
  ModelFile::require(file.number(0) == kVtxVersion, "its .vtx is of an unknown kind");
  ModelFile::require(file.get<uint32_t>(16) == header.checksum, "its .vtx belongs to another model");
  model.lodCount = file.number(20);
  const std::vector<StripMesh> meshes = findMeshes(file, header);
  model.hasLongStrips = hasLongStrips(file, meshes, header.version);
  const int groupSize = kVtxStripGroupSize + (model.hasLongStrips ? kVtxTopologySize : 0);
  for (const StripMesh& mesh : meshes) {
    ModelFile::require(mesh.vertices.end() <= countOf(model.vertices), "its .vvd has too few vertices");
    for (const int64_t group : file.list(mesh.record, 0, groupSize))
      readStripGroup(file, group, mesh.vertices, model.hasLongStrips, model.groups.emplace_back(mesh.place));
  }
  return model;
}

std::vector<std::string> replacementTexturesOf(std::string_view vtx) {
  ModelFile file(vtx);
  std::vector<std::string> textures;
  if (vtx.size() < sizeof(int32_t) || file.number(0) != kVtxVersion) return textures;
  for (const int64_t lod : file.list(0, 20, 8)) {
    for (const int64_t replacement : file.list(lod, 0, 6)) textures.push_back(contentPath(file.text(replacement, 2)));
  }
  return textures;
}

ModelMesh loadModelMesh(std::string_view name, const ModelHeader& header, SearchPaths& content) {
  return loadModelMesh(header,
                       [&](std::string_view extension) { return content.read(modelFileName(name, extension)); });
}

ModelMesh loadModelMesh(const ModelHeader& header,
                        const std::function<std::optional<std::string>(std::string_view)>& read) {
  const std::optional<std::string> vvd = read(".vvd");
  std::optional<std::string> vtx = read(".dx90.vtx");
  if (!vtx) vtx = read(".vtx");
  if (!vvd || !vtx) throw MapError("bad-asset", vvd ? "its .dx90.vtx is missing" : "its .vvd is missing");
  return parseModelMesh(header, *vvd, *vtx);
}

}  // namespace mapc
