#include "surfaces/surfaces.h"

#include <algorithm>

#include "geometry/tolerances.h"
#include "support/bytewise_map.h"
#include "support/parallel.h"
#include "surfaces/displacements.h"
#include "surfaces/faces.h"
#include "surfaces/lightmap_fit.h"
#include "surfaces/mesh.h"
#include "world/luxel_extents.h"
#include "world/plane_table.h"

namespace mapc {
namespace {

/// Appends one model's tree and faces to a world.
class ModelWriter {
 public:
  ModelWriter(const Level& level, const BrushModel& model, World& world, PlaneTable& planes, const Target& target)
      : level_(level),
        model_(model),
        world_(world),
        planes_(planes),
        target_(target),
        firstNode_(countOf(world.nodes)),
        firstLeaf_(countOf(world.leaves)),
        firstVertex_(countOf(world.vertices)) {}

  void write(const Tree& tree, std::vector<DraftFace> drafts, std::span<const TerrainSide> terrain, Runner& runner) {
    const int firstFace = countOf(world_.faces);
    std::vector<std::vector<SealedLoop>> sealed = seal(drafts, runner);
    while (target_.geometry.lightmapsFollowTextures && cutOversized(drafts, sealed, tree))
      sealed = seal(drafts, runner);

    addTree(tree, drafts);

    std::vector<std::vector<int>> facesOfLeaf(tree.leaves.size());
    for (size_t i = 0; i < drafts.size(); ++i) {
      for (const SealedLoop& part : sealed[i]) {
        if (!hasAny(world_.texinfos[drafts[i].texinfo].flags, SurfaceFlags::Unlisted)) {
          for (const int leaf : drafts[i].leaves) facesOfLeaf[leaf].push_back(countOf(world_.faces));
        }
        addFace(drafts[i], part, hasAny(tree.leaves[drafts[i].leaves.front()].contents, Contents::Liquid));
      }
    }
    for (int index = 0; index < countOf(terrain); ++index) addTerrainFace(terrain[index], index);
    for (int leaf = 0; leaf < countOf(facesOfLeaf); ++leaf) {
      // The engine takes the start of the list for the faces that nodes draw.
      std::stable_partition(facesOfLeaf[leaf].begin(), facesOfLeaf[leaf].end(),
                            [&](int face) { return world_.faces[face].onNode; });
      world_.leaves[firstLeaf_ + leaf].faces = {countOf(world_.leafFaces), countOf(facesOfLeaf[leaf])};
      std::ranges::copy(facesOfLeaf[leaf], std::back_inserter(world_.leafFaces));
    }
    for (const Vec3& point : pool_.points()) world_.vertices.emplace_back(point.cast<float>());
    const Bounds box = grown(model_.bounds, -target_.geometry.modelInset);
    world_.models.push_back({box.min().cast<float>(),
                             box.max().cast<float>(),
                             Vec3f::Zero(),
                             shifted(tree.root),
                             {firstFace, countOf(world_.faces) - firstFace}});
  }

 private:
  [[nodiscard]] bool isWorld() const { return firstNode_ == 0; }

  [[nodiscard]] TreeRef shifted(TreeRef ref) const {
    return ref.isLeaf() ? TreeRef::toLeaf(firstLeaf_ + ref.index()) : TreeRef::toNode(firstNode_ + ref.index());
  }

  std::vector<std::vector<SealedLoop>> seal(const std::vector<DraftFace>& drafts, Runner& runner) {
    pool_ = {};
    pool_.reserve(2 * drafts.size());
    std::vector<Loop> loops;
    loops.reserve(drafts.size());
    for (const DraftFace& draft : drafts) loops.push_back(clockwiseLoop(draft.winding));
    storedPoints_.clear();
    for (const Vec3& point : pool_.points()) storedPoints_.emplace_back(point.cast<float>());
    const JunctionFixer fixer(pool_.points());
    std::vector<std::vector<SealedLoop>> sealed(drafts.size());
    runner.forEach("junctions", countOf(drafts),
                   [&](int i) { sealed[i] = fixer.seal(loops[i], mostCornersOf(drafts[i])); });
    return sealed;
  }

  /// Quake cuts liquids and sky along a grid, which can add six corners, and stops at a piece that has over 60.
  [[nodiscard]] int mostCornersOf(const DraftFace& draft) const {
    constexpr int kMostWarpedCorners = 54;
    const bool isWarped = hasAny(world_.texinfos[draft.texinfo].flags, SurfaceFlags::Warp | SurfaceFlags::Sky);
    return isWarped ? std::min(target_.limits.faceCorners, kMostWarpedCorners) : target_.limits.faceCorners;
  }

  /// As the engine will have them.
  [[nodiscard]] Winding storedCorners(const Loop& loop) const {
    Winding corners;
    corners.reserve(loop.size());
    for (const int vertex : loop) corners.emplace_back(storedPoints_[vertex].cast<double>());
    return corners;
  }

  /// Returns whether any face had to be cut.
  bool cutOversized(std::vector<DraftFace>& drafts, const std::vector<std::vector<SealedLoop>>& sealed,
                    const Tree& tree) const {
    const std::vector<std::optional<Plane>> cuts = mapInParallel(drafts.size(), [&](int i) {
      std::optional<Plane> cut;
      for (size_t part = 0; part < sealed[i].size() && !cut; ++part)
        cut = rescueCut(storedCorners(sealed[i][part].loop), world_.texinfos[drafts[i].texinfo], target_);
      return cut;
    });
    if (std::ranges::none_of(cuts, &std::optional<Plane>::has_value)) return false;
    std::vector<DraftFace> fitting;
    fitting.reserve(drafts.size());
    for (size_t i = 0; i < drafts.size(); ++i) {
      const std::optional<Plane>& cut = cuts[i];
      if (!cut) {
        fitting.push_back(std::move(drafts[i]));
        continue;
      }
      // A face so small that a cut misses it has a texture too fine for any lightmap.
      const auto [least, greatest] = distancesTo(*cut, drafts[i].winding);
      if (least > -kVertexDistance || greatest < kVertexDistance)
        throw MapError("limit", "a texture's scale or shift is beyond what a lightmap can follow",
                       level_.sourceOf(level_.brushes[drafts[i].brushes.front()]),
                       placeOf(centre(drafts[i].winding) + model_.origin));
      std::ranges::move(cutFace(drafts[i], *cut, tree, target_), std::back_inserter(fitting));
    }
    drafts = std::move(fitting);
    return true;
  }

  /// Engines pass over a leaf or node whose box is out of view, so it must hold the faces that it stands in for.
  static void widenBoxes(Tree& tree, const std::vector<DraftFace>& drafts) {
    for (const DraftFace& draft : drafts) {
      if (!draft.isBehindFence) continue;
      for (const int leaf : draft.leaves) tree.leaves[leaf].bounds.extend(boundsOf(draft.winding));
    }
    for (auto node = tree.nodes.rbegin(); node != tree.nodes.rend(); ++node) {
      for (const TreeRef child : node->children)
        node->bounds.extend(child.isLeaf() ? tree.leaves[child.index()].bounds : tree.nodes[child.index()].bounds);
    }
  }

  void addTree(Tree tree, const std::vector<DraftFace>& drafts) {
    if (std::ranges::any_of(drafts, &DraftFace::isBehindFence)) widenBoxes(tree, drafts);
    for (const Tree::Node& node : tree.nodes) {
      world_.nodes.push_back({planes_.indexOf(node.plane),
                              {shifted(node.children[kFront]), shifted(node.children[kBack])},
                              World::Box::around(node.bounds),
                              {}});
    }
    for (const Tree::Leaf& leaf : tree.leaves) {
      world_.leaves.push_back(
          {leaf.contents, leaf.cluster, leaf.area, World::Leaf::kSees3dSky, World::Box::around(leaf.bounds), {}, {}});
      if (leaf.area >= countOf(world_.areas)) world_.areas.resize(leaf.area + 1, {{1, 0}});
    }
  }

  Loop clockwiseLoop(const Winding& winding) {
    Loop loop = pool_.loopOf(winding);
    std::ranges::reverse(loop);
    return loop;
  }

  /// An edge serves at most two faces, which run along it in opposite directions. Software renderers also need both
  /// to be under water, or neither.
  Range addEdges(const Loop& loop, bool share, bool isUnderWater = false) {
    auto& unpaired = unpaired_[isUnderWater ? 1 : 0];
    const Range range{countOf(world_.surfaceEdges), countOf(loop)};
    for (size_t i = 0; i < loop.size(); ++i) {
      const int from = firstVertex_ + loop[i];
      const int to = firstVertex_ + loop[(i + 1) % loop.size()];
      if (const auto twin = share ? unpaired.find({to, from}) : unpaired.end(); twin != unpaired.end()) {
        world_.surfaceEdges.push_back(-twin->second);
        unpaired.erase(twin);
        continue;
      }
      if (share) unpaired[{from, to}] = countOf(world_.edges);
      world_.surfaceEdges.push_back(countOf(world_.edges));
      world_.edges.push_back({from, to});
    }
    return range;
  }

  World::Face faceOf(const DraftFace& draft, const Plane& plane, Range edges) {
    World::Face face;
    face.plane = planes_.indexOf(plane);
    face.backOfPlane = face.plane % 2 == 1;
    face.edges = edges;
    face.texinfo = draft.texinfo;
    face.smoothingGroups = draft.side->smoothingGroups;
    face.group = draft.group;
    face.noDynamicShadows = draft.side->noDynamicShadows;
    return face;
  }

  int originalFaceOf(const DraftFace& draft, const Loop& part) {
    const Side& side = *draft.side;
    const auto [entry, isNew] = originalFaces_.try_emplace(&side, countOf(world_.originalFaces));
    if (isNew) {
      const Loop whole = clockwiseLoop(side.winding);
      world_.originalFaces.push_back(faceOf(draft, side.plane, addEdges(whole.empty() ? part : whole, false)));
    }
    return entry->second;
  }

  void measure(World::Face& face, const Loop& loop) const {
    Winding corners;
    for (const int vertex : loop) corners.push_back(pool_.points()[vertex]);
    face.area = static_cast<float>(area(corners));
    const Texinfo& texinfo = world_.texinfos[face.texinfo];
    if (!texinfo.isLit()) return;
    for (size_t axis = 0; axis < 2; ++axis) {
      // A corner that rounding left a hair past a luxel line does not call for another row.
      constexpr double kSlack = 1.0 / 32;
      const auto [least, greatest] =
          distancesTo({texinfo.luxels[axis].vector(), -texinfo.luxels[axis].offset}, corners);
      face.luxelMin[axis] = static_cast<int>(std::floor(least + kSlack));
      face.luxelSpan[axis] = std::max(1, static_cast<int>(std::ceil(greatest - kSlack)) - face.luxelMin[axis]);
    }
  }

  void measureAsEngine(World::Face& face, const Loop& loop) {
    const Winding corners = storedCorners(loop);
    const Texinfo texinfo = unambiguous(world_.texinfos[face.texinfo], corners, target_);
    if (texinfo.texels != world_.texinfos[face.texinfo].texels) {
      const auto [entry, isNew] = shiftedTexinfos_.try_emplace(texinfo, countOf(world_.texinfos));
      if (isNew) world_.texinfos.push_back(texinfo);
      face.texinfo = entry->second;
    }
    if (texinfo.isLit()) setLuxelExtents(face, texinfo.texels, corners);
  }

  void addTriangles(World::Face& face, const std::vector<int>& triangles) {
    // Engines draw these for the world only. Past the limits a face stays a fan, which at worst sparkles.
    if (triangles.empty() || !isWorld() || countOf(world_.primitives) == target_.limits.primitives ||
        countOf(world_.primitiveIndices) + countOf(triangles) > target_.limits.primitiveIndices) {
      return;
    }
    face.primitives = {countOf(world_.primitives), 1};
    world_.primitives.push_back({0, {countOf(world_.primitiveIndices), countOf(triangles)}, {}});
    std::ranges::copy(triangles, std::back_inserter(world_.primitiveIndices));
  }

  void addFace(const DraftFace& draft, const SealedLoop& part, bool isUnderWater) {
    World::Face face = faceOf(draft, draft.plane, addEdges(part.loop, true, isUnderWater));
    if (target_.geometry.originalFaces) face.originalFace = originalFaceOf(draft, part.loop);
    face.onNode = draft.node != kOnNoNode;
    target_.geometry.lightmapsFollowTextures ? measureAsEngine(face, part.loop) : measure(face, part.loop);
    addTriangles(face, part.triangles);
    if (face.onNode) {
      Range& run = world_.nodes[firstNode_ + draft.node].faces;
      if (run.count++ == 0) run.first = countOf(world_.faces);
    }
    world_.faces.push_back(face);
    world_.faceSideIds.push_back(draft.side->editorId);
    world_.faceBrushes.push_back(draft.brushes);
  }

  /// It keeps its four corners, whatever vertices lie along its edges, and no leaf lists it.
  void addTerrainFace(const TerrainSide& terrain, int number) {
    const Side& side = terrain.side;
    const Loop loop = clockwiseLoop(side.winding);
    if (loop.size() != 4)
      throw MapError("bad-displacement", "two corners of the displacement are in one place", terrain.source,
                     placeOf(centre(side.winding)));
    addFace({side.winding, side.plane, &side, side.texinfo, kOnNoNode, {}}, {loop, {}}, false);
    World::Face& face = world_.faces.back();
    face.displacement = world_.originalFaces[face.originalFace].displacement = number;
    fitTerrainLightmap(face, terrain, world_.texinfos[face.texinfo]);
  }

  const Level& level_;
  const BrushModel& model_;
  World& world_;
  PlaneTable& planes_;
  const Target& target_;
  int firstNode_;
  int firstLeaf_;
  int firstVertex_;
  VertexPool pool_;
  std::vector<Vec3f> storedPoints_;  ///< Kept, because GCC 12 drops a vector's cast to floats and straight back.
  std::array<BytewiseMap<std::array<int, 2>, int>, 2> unpaired_;
  BytewiseMap<Texinfo, int> shiftedTexinfos_;
  std::unordered_map<const Side*, int> originalFaces_;
};

}  // namespace

World buildSurfaces(const Level& level, const std::vector<ModelPolygons>& polygons, const std::vector<Tree>& trees,
                    const Target& target, Runner& runner) {
  World world;
  world.family = target.family;
  world.revision = level.revision;
  world.entities = level.entities;
  world.texinfos = level.texinfos;
  for (const Material& material : level.materials) world.textures.push_back(material.texture);
  // Number 0 of each of these stands for "none".
  world.vertices.emplace_back(Vec3f::Zero());
  world.edges.push_back({0, 0});
  world.leaves.emplace_back();
  world.areas.emplace_back();

  PlaneTable planes(world.planes);
  for (size_t model = 0; model < trees.size(); ++model) {
    ModelWriter(level, level.models[model], world, planes, target)
        .write(trees[model], makeFaces(level, polygons[model], trees[model], target),
               model == 0 ? level.terrain : std::span<const TerrainSide>(), runner);
  }
  return world;
}

}  // namespace mapc
