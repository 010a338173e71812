#pragma once

#include "inspect/material_pictures.h"
#include "world/world.h"

namespace mapc {

/// A map as triangles, for other programs to draw. It is in the map's own units and axes.
struct Scene {
  struct Material {
    /// A tool is a trigger or the like, which the game never draws.
    enum class Kind { Opaque, CutOut, Sky, Translucent, Additive, Tool };

    std::string name;
    Kind kind = Kind::Opaque;
    MaterialPictures pictures;
  };

  struct Vertex {
    Vec3f position;
    Vec3f normal;
    Vec2f texture;    ///< In repeats of the picture.
    Vec2f luxel;      ///< From the middle of its face's first luxel.
    float blend = 0;  ///< The share of the material's second picture.
  };

  /// A face, or a strip group of a model.
  struct Part {
    int material = 0;
    int face = -1;
    int stripGroup = -1;
    Range vertices = {};  ///< Those of a flat face go round its rim.
    Range triangles = {};
  };

  /// The world, a brush entity, or a model in one of its skins.
  struct Mesh {
    Range parts;
    std::string model = {};  ///< Empty for brushes.
    uint32_t checksum = 0;   ///< The model's.
    bool isStandIn = false;  ///< A box, for a model that was not found.
  };

  struct Instance {
    int mesh = 0;
    Eigen::Affine3d placement = Eigen::Affine3d::Identity();
    int entity = -1;
    int staticProp = -1;
    Bounds bounds = {};
    std::vector<int> leaves = {};  ///< Those that a static prop is listed in.
  };

  std::vector<Material> materials;
  std::vector<Vertex> vertices;
  std::vector<std::array<int, 3>> triangles;  ///< Counter-clockwise, and counted from their part's first vertex.
  std::vector<Part> parts;
  std::vector<Mesh> meshes;
  std::vector<Instance> instances;

  [[nodiscard]] std::span<const Part> partsOf(const Instance& instance) const {
    return meshes[instance.mesh].parts.of(parts);
  }
  [[nodiscard]] bool isProp(const Instance& instance) const { return !meshes[instance.mesh].model.empty(); }
  [[nodiscard]] Bounds boundsOf(const Part& part, const Instance& instance) const;

  /// Takes in the vertices and triangles that were added since the last part.
  void closePart(Part part);
};

/// The faces, terrain and props of a world. Warns of content that is damaged.
Scene sceneOf(const World& world, PictureShelf& pictures, SearchPaths& content, Diagnostics& diagnostics);

Scene::Material::Kind kindOf(MaterialPictures::Alpha alpha);

}  // namespace mapc
