#include "pipeline/face_origins.h"

#include "geometry/bounds_tree.h"
#include "geometry/edges.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Planes are welded, and vertices stored as floats.
constexpr double kSlack = 0.25;

struct Candidate {
  const Side* side;
  SourceRef brush;
  bool isTerrain;
};

std::vector<Candidate> sidesOf(const Level& level, size_t model) {
  std::vector<Candidate> sides;
  for (const Brush& brush : level.models[model].brushes.of(level.brushes)) {
    for (const Side& side : brush.sides) sides.push_back({&side, level.sourceOf(brush), false});
  }
  if (model > 0) return sides;
  for (const TerrainSide& terrain : level.terrain) sides.push_back({&terrain.side, terrain.source, true});
  return sides;
}

bool holds(const Side& side, const Vec3& point) {
  return distanceBeyondEdges(side.winding, side.plane.normal, point) <= kSlack &&
         std::abs(side.plane.distanceTo(point)) <= kSlack;
}

/// Greater for the likelier of sides in one place; 0 for one that the face cannot be from.
int likenessOf(const Candidate& candidate, const Level& level, const World& world, int index) {
  const World::Face& face = world.faces[index];
  const Side& side = *candidate.side;
  const double facing = side.plane.normal.dot(world.plane(face.plane).normal);
  if (candidate.isTerrain != (face.displacement >= 0) || std::abs(facing) < 0.99) return 0;
  const int texture = world.texinfos[face.texinfo].texture;
  const bool hasId =
      index < countOf(world.faceSideIds) && world.faceSideIds[index] == static_cast<uint16_t>(side.editorId);
  const bool hasTexture =
      texture >= 0 && equalIgnoringCase(world.textures[texture].name, level.materialOf(side).texture.name);
  // A liquid is seen from behind its sides too.
  return 1 + (hasId ? 4 : 0) + (facing > 0 ? 2 : 0) + (hasTexture ? 1 : 0);
}

}  // namespace

std::vector<FaceOrigin> faceOriginsOf(const World& world, const Level& level) {
  std::vector<FaceOrigin> origins(world.faces.size());
  for (size_t model = 0; model < world.models.size() && model < level.models.size(); ++model) {
    const std::vector<Candidate> sides = sidesOf(level, model);
    std::vector<Bounds> boxes;
    for (const Candidate& candidate : sides) boxes.push_back(grown(boundsOf(candidate.side->winding), kSlack));
    const BoundsTree tree(boxes);
    for (int face = world.models[model].faces.first; face < world.models[model].faces.end(); ++face) {
      const Vec3 middle = centre(world.windingOf(world.faces[face]));
      int best = 0;
      for (const int number : tree.touching(Bounds(middle))) {
        const Candidate& candidate = sides[number];
        const int likeness = holds(*candidate.side, middle) ? likenessOf(candidate, level, world, face) : 0;
        if (likeness > best)
          std::tie(best, origins[face]) = std::pair(likeness, FaceOrigin{candidate.brush, candidate.side->editorId});
      }
    }
  }
  return origins;
}

}  // namespace mapc
