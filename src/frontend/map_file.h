#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "geometry/plane.h"
#include "geometry/polytope.h"
#include "world/displacement.h"
#include "world/entity.h"
#include "world/texture.h"

// A map as it was saved, in either file format. What its textures and classes mean is up to the target.
namespace mapc {

struct MapSide {
  Plane plane;
  int texture = 0;  ///< In MapFile::textures.
  Projection texels = {};
  Projection luxels = {};        ///< Only Source lays its lightmaps apart from the texture.
  bool countsInRepeats = false;  ///< `texels` has yet to be multiplied by the texture's size.
  uint32_t smoothingGroups = 0;
  int line = 0;
  int editorId = -1;
  std::optional<Sculpting> sculpting = {};

  [[nodiscard]] Projection texelsOf(const Texture& picture) const;
};

struct MapBrush {
  std::vector<MapSide> sides;
  Bounds bounds;  ///< Of the points that defined its planes.
  int line = 0;
  int editorId = -1;
  bool isDisplacement = false;
  std::string file = {};  ///< Empty where it is in the map's own.

  /// The points that define the planes may be anywhere on them, so only this says where the brush is.
  [[nodiscard]] Polytope polytope() const;
  /// The textures and the terrain move with it.
  void transform(const Eigen::Affine3d& motion);
};

struct MapEntity {
  Entity entity;
  std::vector<MapBrush> brushes = {};
  bool hasBrushes = false;  ///< Also where all of them were hidden or unreadable.
  int outputCount = 0;      ///< So many of its pairs, the last, are outputs.
};

struct MapFile {
  enum class Format { Vmf, Map };

  struct TextureUse {
    std::string name;  ///< In lower case.
    SourceRef first;
  };

  std::string name;
  Format format = Format::Map;
  std::string game = {};  ///< As the editor noted it.
  std::vector<TextureUse> textures = {};
  std::vector<MapEntity> entities = {};  ///< Exactly one is worldspawn.
  std::unordered_map<std::string, int> textureNumbers = {};

  [[nodiscard]] const Entity& worldspawn() const;
  [[nodiscard]] SourceRef sourceOf(const MapBrush& brush) const {
    return {brush.file.empty() ? name : brush.file, brush.line, brush.editorId};
  }
  int numberOfTexture(std::string texture, int line, int editorId);
  /// Readies the brushes of another file to be added to this: they count in its textures, and say where they are from.
  void adoptBrushesOf(MapFile& other);
  /// Adds a side through three points, clockwise from outside, unless they give no new plane, which is reported.
  /// Returns false where its texture cannot be used.
  bool addSide(MapBrush& brush, const std::array<Vec3, 3>& points, MapSide side, Diagnostics& diagnostics) const;
};

inline constexpr double kDefaultLuxelSize = 16;

/// Why a brush is skipped whose editor wrote "nan" or the like in a point.
inline constexpr const char* kNonFinitePoint = "brush skipped: a point of one of its sides is not a finite number";

ProjectionAxis axisOf(const Vec3& direction, double offset);

/// The directions of a texture that is laid along the two axes that a plane is most nearly parallel to.
std::array<Vec3, 2> paraxialAxes(const Vec3& normal);

}  // namespace mapc
