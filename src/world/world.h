#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "support/indices.h"
#include "world/bit_matrix.h"
#include "world/displacement.h"
#include "world/entity.h"
#include "world/family.h"
#include "world/fittings.h"
#include "world/lighting.h"
#include "world/tree.h"

namespace mapc {

/// A compiled map, whichever compiler made it. Its parts name each other by position, as in the file.
struct World {
  /// Planes 2k and 2k + 1 are opposites.
  struct StoredPlane {
    Vec3f normal;
    float dist = 0;
    int type = 0;  ///< 0 to 2: exactly along x, y or z; 3 to 5: nearest to them.
  };

  /// Whole units, as nodes and leaves store their boxes.
  struct Box {
    std::array<int, 3> min{};
    std::array<int, 3> max{};

    static Box around(const Bounds& bounds);
    [[nodiscard]] Bounds bounds() const;
  };

  struct Face {
    int plane = 0;  ///< The plane that it really faces.
    bool backOfPlane = false;
    bool onNode = false;
    Range edges;  ///< In surfaceEdges, clockwise from the front.
    int texinfo = 0;
    int displacement = -1;
    int fogVolume = -1;
    float area = 0;
    std::array<int, 2> luxelMin{};
    std::array<int, 2> luxelSpan{};  ///< One less than the number of luxels each way.
    int originalFace = -1;
    Range primitives;
    bool noDynamicShadows = false;
    uint32_t smoothingGroups = 0;
    int group = kNoGroup;  ///< In `groups`.

    [[nodiscard]] int luxelCount() const { return (luxelSpan[0] + 1) * (luxelSpan[1] + 1); }
  };

  /// Triangles that stand in for a face that cannot be drawn as a fan.
  struct Primitive {
    int type = 0;
    Range indices;
    Range vertices;
  };

  struct Node {
    int plane = 0;
    std::array<TreeRef, 2> children;
    Box box;
    Range faces;
    int area = 0;
  };

  struct Leaf {
    static constexpr int kSees3dSky = 1;
    static constexpr int kRadialVis = 2;  ///< What is beyond the fog was taken out of its PVS.
    static constexpr int kSees2dSky = 4;

    Contents contents = Contents::Solid;
    int cluster = 0;
    int area = 0;
    int flags = 0;
    Box box;
    Range faces;    ///< In leafFaces.
    Range brushes;  ///< In leafBrushes.
    int water = -1;
    std::array<uint8_t, 4> sounds{};  ///< How loud Quake plays water, wind, slime and lava here.
  };

  struct Model {
    Vec3f min = Vec3f::Zero();
    Vec3f max = Vec3f::Zero();
    Vec3f origin = Vec3f::Zero();
    TreeRef root;
    Range faces;
    std::array<TreeRef, kMostClipHulls> hulls{{{-1}, {-1}, {-1}}};  ///< In clipNodes.
  };

  /// A node of a tree that a box moves through as a point. Leaf kHullOpen is empty, and kHullSolid solid.
  struct ClipNode {
    int plane = 0;
    std::array<TreeRef, 2> children;
  };

  struct Brush {
    Range sides;
    Contents contents = Contents::Solid;
  };

  struct BrushSide {
    int plane = 0;
    int texinfo = 0;
    int displacement = 0;
    bool bevel = false;  ///< Only there to stop boxes.
    bool thin = false;
  };

  struct Area {
    Range portals;
  };

  struct GameLump {
    uint32_t id = 0;
    int flags = 0;
    int version = 0;
    std::string bytes;

    bool operator==(const GameLump&) const = default;
  };

  /// Enough of a brush to tell whether it has changed, and to say where it was.
  struct BrushPrint {
    uint32_t hash = 0;
    std::array<float, 3> place{};
  };

  /// A lump that passes through mapc unread.
  struct RawLump {
    int version = 0;
    std::string bytes;
  };

  Family family = Family::Source;
  int version = 0;
  bool lumpVersionFirst = false;
  int revision = 0;

  std::vector<Entity> entities;
  /// The compiler keys of the func_group and func_detail entities whose brushes went into the world.
  std::vector<Entity> groups;
  std::vector<Texture> textures;
  std::vector<Texinfo> texinfos;
  std::vector<StoredPlane> planes;
  std::vector<Vec3f> vertices;
  std::vector<std::array<int, 2>> edges;
  std::vector<int> surfaceEdges;  ///< An edge, negated where it runs backward.
  std::vector<Face> faces;
  std::vector<Face> originalFaces;            ///< The brush sides that faces were cut from.
  std::vector<int> faceSideIds;               ///< Per face, the editor id of its side.
  std::vector<std::vector<int>> faceBrushes;  ///< Per face; only in a world that was just built.
  std::vector<Vec3f> normals;
  std::vector<int> cornerNormals;  ///< One per corner of each face, in order.
  std::vector<Primitive> primitives;
  std::vector<int> primitiveIndices;
  std::vector<Node> nodes;
  std::vector<Leaf> leaves;
  std::vector<int> leafFaces;
  std::vector<int> leafBrushes;
  std::vector<Model> models;
  std::vector<ClipNode> clipNodes;
  std::vector<Brush> brushes;  ///< Only Source keeps any.
  std::vector<BrushSide> brushSides;
  std::vector<Area> areas;
  std::vector<AreaPortal> areaPortals;
  std::vector<Vec3f> areaPortalVertices;
  std::vector<Occluder> occluders;
  std::vector<WaterVolume> waters;
  std::vector<int> waterDistances;  ///< Per leaf, to the nearest water that it sees.
  std::vector<Cubemap> cubemaps;
  std::vector<Overlay> overlays;
  std::vector<std::array<float, 2>> overlayFades;     ///< Per overlay, squared distances.
  std::vector<std::array<uint8_t, 4>> overlayLevels;  ///< Per overlay, the least and greatest CPU and GPU settings.
  std::vector<Overlay> waterOverlays;

  std::vector<Displacement> displacements;
  std::vector<Displacement::Vertex> displacementVertices;
  std::vector<int> displacementTags;
  std::vector<Multiblend> multiblends;
  std::string displacementLuxels;  ///< Where each luxel lies on the triangles.
  std::string displacementHulls;
  std::string physics;
  Visibility visibility;
  std::array<Lighting, 2> lightings{};
  std::vector<GameLump> gameLumps;
  std::string pakfile;        ///< A zip.
  bool isCompressed = false;  ///< Its lumps are stored with LZMA.
  std::map<int, RawLump> otherLumps;
  std::map<std::string, std::string> namedLumps;  ///< Those of the BSPX extension, which pass through unread.
  /// Per model, what it was built from, where the format keeps no brushes. Empty in another compiler's map.
  std::vector<std::vector<BrushPrint>> brushPrints;

  [[nodiscard]] Lighting& lighting(DynamicRange range) { return lightings[static_cast<size_t>(range)]; }
  [[nodiscard]] const Lighting& lighting(DynamicRange range) const { return lightings[static_cast<size_t>(range)]; }

  /// A map that leaked has no inside, and so only the placeholder area.
  [[nodiscard]] bool isSealed() const { return areas.size() > 1; }
  /// In either range.
  [[nodiscard]] bool isBaked() const { return lightings.front().isBaked() || lightings.back().isBaked(); }
  [[nodiscard]] int clusterCount() const;
  [[nodiscard]] Plane plane(int index) const {
    const Vec3 normal = planes[index].normal.cast<double>();
    // In floats a normal that is a hair off an axis has a 1, which a cut would take to mean that it is on the axis.
    return {normal.cwiseAbs().maxCoeff() == 1 ? normal.normalized() : normal, planes[index].dist};
  }
  /// The vertex at which a surface edge starts.
  [[nodiscard]] int startOf(int surfaceEdge) const { return edges[std::abs(surfaceEdge)][surfaceEdge < 0 ? 1 : 0]; }
  [[nodiscard]] Winding windingOf(const Face& face) const;
  [[nodiscard]] Polytope polytopeOf(const Brush& brush) const;
  /// The tree of a model. Its nodes and leaves keep their numbers, so it lists those of other models too.
  [[nodiscard]] Tree treeOf(const Model& model) const;
  [[nodiscard]] bool isSolidInHull(TreeRef hull, const Vec3& point) const;
  /// The brushes that a model's leaves list, ascending.
  [[nodiscard]] std::vector<int> brushesOf(const Model& model) const;
  /// Per model, the entity that uses it, or null.
  [[nodiscard]] std::vector<const Entity*> modelEntities() const;
  /// Per texinfo, whether some face is drawn with it.
  [[nodiscard]] std::vector<bool> drawnTexinfos() const;
};

}  // namespace mapc
