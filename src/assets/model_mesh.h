#pragma once

#include <array>
#include <functional>

#include "assets/model_header.h"

namespace mapc {

/// What a Source model draws, at rest: its .vvd and its .vtx.
struct ModelMesh {
  struct Vertex {
    Vec3f position = Vec3f::Zero();
    Vec3f normal = Vec3f::UnitZ();
    std::array<float, 2> texel{};
    Vec3f tangent = Vec3f::UnitX();
    float handedness = 1;
  };

  /// What the game draws in one call, and what it takes baked light for.
  struct StripGroup {
    int bodyPart = 0;
    int submodel = 0;
    int lod = 0;
    int material = 0;                           ///< A place in each of the header's skins.
    std::vector<int> vertices;                  ///< In ModelMesh::vertices.
    std::vector<std::array<int, 3>> triangles;  ///< In `vertices`, clockwise from the front.
  };

  std::vector<Vertex> vertices;
  std::vector<StripGroup> groups;  ///< By body part, submodel, level of detail and mesh, as a .vhv has them.
  int lodCount = 1;
  bool hasLongStrips = false;  ///< The .vtx has the longer records that came with Alien Swarm.
};

/// Throws MapError where a file is damaged or belongs to another model.
ModelMesh parseModelMesh(const ModelHeader& header, std::string_view vvd, std::string_view vtx);

/// The textures that levels of detail draw in place of the header's. None where the bytes are no .vtx.
std::vector<std::string> replacementTexturesOf(std::string_view vtx);

/// `read` gives the model's file with an extension. Throws MapError where a file is missing, too.
ModelMesh loadModelMesh(const ModelHeader& header,
                        const std::function<std::optional<std::string>(std::string_view)>& read);

/// `name` is that of the .mdl.
ModelMesh loadModelMesh(std::string_view name, const ModelHeader& header, SearchPaths& content);

}  // namespace mapc
