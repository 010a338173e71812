#pragma once

#include <string>
#include <vector>

#include "geometry/polytope.h"
#include "support/indices.h"
#include "world/entity.h"
#include "world/texture.h"

namespace mapc {

/// Equal for all sides that lie on one plane, whichever way they face.
enum class PlaneId : int {};

struct Side {
  Plane plane;  ///< Faces out of the brush.
  PlaneId planeId{};
  Winding winding = {};
  int texinfo = 0;
  uint32_t smoothingGroups = 0;
  int editorId = -1;
};

/// A convex solid. Every side has a winding.
struct Brush {
  std::vector<Side> sides;
  Contents contents = Contents::Solid;
  Bounds bounds;
  int line = 0;
  int editorId = -1;

  [[nodiscard]] bool isDetail() const { return hasAny(contents, Contents::Detail); }
  /// Whether the point is inside, or outside by no more than `margin`.
  [[nodiscard]] bool contains(const Vec3& point, double margin) const;
  [[nodiscard]] Polytope polytope() const;
};

/// The world or one brush entity. Its brushes are relative to `origin`.
struct BrushModel {
  Range brushes;
  Vec3 origin = Vec3::Zero();
  int entity = 0;
};

/// The place of an entity, which must not see the void.
struct Occupant {
  Vec3 origin;
  std::string className;
  SourceRef source;

  /// Entities stand on floors, so the point that stands for one is a little above its origin.
  [[nodiscard]] Vec3 point() const { return origin + Vec3::UnitZ(); }
};

/// A map as its designer made it, in terms that no longer depend on the file format.
struct Level {
  std::string file;
  int revision = 0;
  std::vector<Material> materials;
  std::vector<Texinfo> texinfos;  ///< Their `texture` is a position in `materials`.
  std::vector<Brush> brushes;
  std::vector<BrushModel> models;  ///< The world first.
  std::vector<Entity> entities;    ///< Those that the game gets, worldspawn first.
  std::vector<Occupant> occupants;

  [[nodiscard]] SourceRef sourceOf(const Brush& brush) const { return {file, brush.line, brush.editorId}; }
  [[nodiscard]] SurfaceFlags flagsOf(const Side& side) const { return texinfos[side.texinfo].flags; }
  [[nodiscard]] const Material& materialOf(const Side& side) const { return materials[texinfos[side.texinfo].texture]; }
};

/// A convex part of a brush side that no other brush covers.
struct Polygon {
  Winding winding;
  const Side* side;  ///< In the Level, which outlives its polygons.
  int brush;
};

/// What can be seen of one model's brushes.
struct ModelPolygons {
  std::vector<Polygon> structural;  ///< They shape the tree.
  std::vector<Polygon> detail;
  std::vector<Polygon> hints;
};

}  // namespace mapc
