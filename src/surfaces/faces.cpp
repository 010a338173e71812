#include "surfaces/faces.h"

#include <fmt/format.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "geometry/tolerances.h"
#include "support/parallel.h"
#include "surfaces/lightmap_fit.h"

namespace mapc {
namespace {

/// At a steeper angle than this, what is within kContactDistance of a plane is too narrow to be seen.
constexpr double kShallowCosine = 0.95;

void putOnNode(DraftFace& face, const Tree& tree, int node) {
  const Plane& plane = tree.nodes[node].plane;
  face.plane = face.plane.normal.dot(plane.normal) > 0 ? plane : plane.flipped();
  face.node = node;
}

/// Beside a shallow crease, a strip of one slope is all but on the plane of the other, which the tree may have taken
/// for both. Where only faces on nodes are drawn, the strip goes on that one.
void placeStrip(DraftFace& face, const Tree& tree) {
  if (face.node != kOnNoNode || width(face.winding) < kNarrowestOpening) return;
  for (TreeRef at = tree.root; !at.isLeaf();) {
    const Tree::Node& node = tree.nodes[at.index()];
    const auto [least, greatest] = distancesTo(node.plane, face.winding);
    if (std::max(-least, greatest) <= kContactDistance &&
        std::abs(face.plane.normal.dot(node.plane.normal)) >= kShallowCosine)
      return putOnNode(face, tree, at.index());
    at = node.children[greatest > -least ? kFront : kBack];
  }
}

/// Cuts a face by the nodes above the one that it lies on.
void placeOnNodes(const Tree& tree, TreeRef at, DraftFace face, std::vector<DraftFace>& faces) {
  while (!at.isLeaf()) {
    const Tree::Node& node = tree.nodes[at.index()];
    if (liesOn(face.winding, face.plane.normal, node.plane)) {
      putOnNode(face, tree, at.index());
      break;
    }
    const auto [least, greatest] = distancesTo(node.plane, face.winding);
    if (least > -kContactDistance || greatest < kContactDistance) {
      at = node.children[greatest > -least ? kFront : kBack];
      continue;
    }
    SplitWinding parts = split(std::move(face.winding), node.plane);
    face.winding = std::move(parts.front);
    placeOnNodes(tree, node.children[kFront], face, faces);
    face.winding = std::move(parts.back);
    at = node.children[kBack];
  }
  faces.push_back(std::move(face));
}

/// Faces may merge where this is equal.
auto likeness(const DraftFace& face) {
  return std::tuple(face.node, face.node == kOnNoNode ? face.side->planeId : PlaneId{}, face.plane.isCanonical(),
                    face.texinfo, face.side->smoothingGroups, face.group, face.seam, face.side->overlaySet,
                    face.side->noDynamicShadows);
}

/// The sky is not drawn by its projection, so the first of each material serves for all, and more faces can merge.
void shareSkyTexinfos(const Level& level, std::vector<DraftFace>& faces) {
  std::vector<int> first(level.materials.size(), countOf(level.texinfos));
  for (const DraftFace& face : faces) {
    int& ofMaterial = first[level.texinfos[face.texinfo].texture];
    ofMaterial = std::min(ofMaterial, face.texinfo);
  }
  for (DraftFace& face : faces) {
    const Texinfo& own = level.texinfos[face.texinfo];
    if (hasAny(own.flags, SurfaceFlags::Sky)) face.texinfo = first[own.texture];
  }
}

std::vector<DraftFace> merged(std::span<DraftFace* const> alike) {
  std::vector<DraftFace> done;
  std::vector<Bounds> reaches;
  for (DraftFace* fragment : alike) {
    DraftFace& face = *fragment;
    keepCorners(face.winding);
    if (face.winding.empty()) continue;
    Bounds bounds = boundsOf(face.winding);
    // Each merge makes a new face, which may fit a neighbour that neither part did.
    for (size_t i = done.size(); i-- > 0;) {
      if (!reaches[i].intersects(bounds)) continue;
      std::optional<Winding> both = joined(done[i].winding, face.winding, face.plane.normal);
      if (!both) continue;
      face.winding = std::move(*both);
      face.side = done[i].side;
      std::ranges::copy(done[i].brushes, std::back_inserter(face.brushes));
      bounds = boundsOf(face.winding);
      done.erase(done.begin() + static_cast<std::ptrdiff_t>(i));
      reaches.erase(reaches.begin() + static_cast<std::ptrdiff_t>(i));
      i = done.size();
    }
    std::ranges::sort(face.brushes);
    face.brushes.erase(std::unique(face.brushes.begin(), face.brushes.end()), face.brushes.end());
    reaches.push_back(grown(bounds, kCollinearDistance));
    done.push_back(std::move(face));
  }
  return done;
}

std::vector<DraftFace> halvesOf(const DraftFace& face, const Plane& plane) {
  SplitWinding parts = split(face.winding, plane);
  std::vector<DraftFace> halves;
  for (Winding* part : {&parts.back, &parts.front}) {
    if (!part->empty()) halves.emplace_back(face).winding = std::move(*part);
  }
  return halves;
}

void subdivide(DraftFace face, const Texinfo& texinfo, const Target& target, std::vector<DraftFace>& pieces) {
  const std::optional<Plane> cut = texinfo.isLit() ? lightmapCut(face.winding, texinfo.luxels, target) : std::nullopt;
  std::vector<DraftFace> halves = cut ? halvesOf(face, *cut) : std::vector<DraftFace>();
  if (halves.size() < 2) {
    pieces.push_back(std::move(face));
    return;
  }
  for (DraftFace& half : halves) subdivide(std::move(half), texinfo, target, pieces);
}

bool isFence(const Tree& tree, int leaf) { return hasAny(tree.leaves[leaf].contents, Contents::Grate); }

/// A fence's leaves are solid to the engine, which draws nothing that only they list. So the open leaves round them
/// list their faces too, and one of the same cluster, which is in every PVS that they are in.
void addLeavesRoundFences(DraftFace& face, const Tree& tree) {
  const auto isShut = [&](int leaf) { return isFence(tree, leaf) || !tree.leaves[leaf].isOpen(); };
  std::set<int> leaves(face.leaves.begin(), face.leaves.end());
  for (const int fence : face.leaves) {
    if (!isFence(tree, fence)) continue;
    face.isBehindFence = true;
    std::vector<int> round;
    for (int reach = 2; round.empty() && reach <= 2048; reach *= 4) {
      round = tree.leavesTouching(Wireframe(grown(tree.leaves[fence].bounds, reach)));
      std::erase_if(round, isShut);
    }
    leaves.insert(round.begin(), round.end());
    const auto isOfCluster = [&](int leaf) {
      return leaf >= 0 && leaf < countOf(tree.leaves) && tree.leaves[leaf].cluster == tree.leaves[fence].cluster;
    };
    for (const int step : {-1, 1}) {
      int other = fence;
      while (isOfCluster(other) && isShut(other)) other += step;
      if (isOfCluster(other) && std::ranges::none_of(round, isOfCluster)) leaves.insert(other);
    }
  }
  face.leaves.assign(leaves.begin(), leaves.end());
}

void findLeaves(DraftFace& face, const Tree& tree, const GeometryRules& rules) {
  face.leaves.clear();
  // What is left in a leaf of such a tree is buried, or is a hair that pokes past a plane.
  if (rules.isAllInTree && face.node == kOnNoNode) return;
  TreeRef from = tree.root;
  if (face.node != kOnNoNode)
    from = tree.nodes[face.node].children[face.plane == tree.nodes[face.node].plane ? kFront : kBack];
  tree.forEachLeafFacing(from, face.winding, face.plane.normal, [&](int leaf, const Winding&) {
    if (tree.leaves[leaf].isOpen()) face.leaves.push_back(leaf);
  });
  if (face.leaves.empty()) {
    // The leaf before it need not be below its node, and Source draws a node's faces only from leaves that are.
    if (!rules.isAllInTree) face.node = kOnNoNode;
    if (const int leaf = tree.leafBefore(face.winding, face.plane.normal); tree.leaves[leaf].isOpen())
      face.leaves.push_back(leaf);
  }
  if (rules.isAllInTree && std::ranges::any_of(face.leaves, [&](int leaf) { return isFence(tree, leaf); }))
    addLeavesRoundFences(face, tree);
}

void keepSeen(std::vector<DraftFace>& faces, const Tree& tree, const Target& target) {
  for (DraftFace& face : faces) findLeaves(face, tree, target.geometry);
  std::erase_if(faces, [](const DraftFace& face) { return face.leaves.empty(); });
}

/// Refuses a side whose lightmaps alone would pass the limit on faces, before they are made.
void checkLightmapSize(const Level& level, const Polygon& polygon, const Target& target) {
  const Texinfo& texinfo = level.texinfos[polygon.side->texinfo];
  double pieces = 1;
  for (const ProjectionAxis& axis : texinfo.luxels) {
    const auto [least, greatest] = distancesTo({axis.vector(), 0}, polygon.winding);
    pieces *= std::max(1.0, (greatest - least) / target.limits.lightmapSpan);
  }
  if (texinfo.isLit() && !(pieces <= target.limits.faces)) {
    const BrushModel& model =
        *std::ranges::find_if(level.models, [&](const BrushModel& each) { return polygon.brush < each.brushes.end(); });
    throw MapError("limit",
                   fmt::format("side {}'s lightmap scale is so fine that it needs more faces than a map can have",
                               polygon.side->editorId),
                   level.sourceOf(level.brushes[polygon.brush]), placeOf(centre(polygon.winding) + model.origin));
  }
}

bool isDrawn(const Polygon& polygon, const Level& level) {
  return !hasAny(level.flagsOf(*polygon.side), SurfaceFlags::NoDraw) && polygon.use != Polygon::Use::OnlySplits &&
         !hasAny(level.brushes[polygon.brush].contents, Contents::AreaPortal);
}

void addFragments(const Polygon& polygon, const Level& level, const Tree& tree, const GeometryRules& rules,
                  std::vector<DraftFace>& fragments) {
  const Side& side = *polygon.side;
  const Brush& brush = level.brushes[polygon.brush];
  const auto faceOf = [&](Winding winding, const Plane& plane, int texinfo) {
    return DraftFace{std::move(winding), plane, &side, texinfo, kOnNoNode, {polygon.brush}, brush.group, polygon.seam};
  };
  if (brush.isDetail() && !rules.isAllInTree) {
    fragments.push_back(faceOf(polygon.winding, side.plane, side.texinfo));
    return;
  }
  placeOnNodes(tree, tree.root, faceOf(polygon.winding, side.plane, side.texinfo), fragments);
  if (side.innerTexinfo < 0 && (!brush.isMirrored || hasAny(level.flagsOf(side), SurfaceFlags::OneSided))) return;
  placeOnNodes(tree, tree.root,
               faceOf({polygon.winding.rbegin(), polygon.winding.rend()}, side.plane.flipped(),
                      side.innerTexinfo >= 0 ? side.innerTexinfo : side.texinfo),
               fragments);
}

/// The fragments that may merge with each other.
std::vector<std::vector<DraftFace*>> groupsOf(std::vector<DraftFace>& fragments) {
  auto order = mapInParallel(fragments.size(), [&](int index) { return std::pair(likeness(fragments[index]), index); });
  tbb::parallel_sort(order);
  std::vector<std::vector<DraftFace*>> groups;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || order[i].first != order[i - 1].first) groups.emplace_back();
    groups.back().push_back(&fragments[order[i].second]);
  }
  return groups;
}

}  // namespace

std::vector<DraftFace> cutFace(const DraftFace& face, const Plane& plane, const Tree& tree, const Target& target) {
  std::vector<DraftFace> halves = halvesOf(face, plane);
  keepSeen(halves, tree, target);
  return halves;
}

std::vector<DraftFace> makeFaces(const Level& level, const ModelPolygons& polygons, const Tree& tree,
                                 const Target& target) {
  std::vector<const Polygon*> drawn;
  for (const auto* list : {&polygons.detail, &polygons.structural}) {
    for (const Polygon& polygon : *list) {
      if (!isDrawn(polygon, level)) continue;
      checkLightmapSize(level, polygon, target);
      drawn.push_back(&polygon);
    }
  }
  std::vector<DraftFace> fragments =
      gatherInParallel<DraftFace>(drawn.size(), [&](int index, std::vector<DraftFace>& found) {
        addFragments(*drawn[index], level, tree, target.geometry, found);
      });
  if (target.geometry.isAllInTree) {
    for (DraftFace& fragment : fragments) placeStrip(fragment, tree);
  }
  if (target.geometry.sharesSkyTexinfos) shareSkyTexinfos(level, fragments);

  const std::vector<std::vector<DraftFace*>> groups = groupsOf(fragments);
  std::vector<DraftFace> faces =
      gatherInParallel<DraftFace>(groups.size(), [&](int group, std::vector<DraftFace>& found) {
        std::vector<DraftFace> pieces;
        for (DraftFace& face : merged(groups[group])) {
          const Texinfo& texinfo = level.texinfos[face.texinfo];
          subdivide(std::move(face), texinfo, target, pieces);
        }
        keepSeen(pieces, tree, target);
        std::ranges::move(pieces, std::back_inserter(found));
      });
  const auto isOnNoNode = [](const DraftFace& face) { return face.node == kOnNoNode; };
  if (!std::ranges::is_partitioned(faces, isOnNoNode)) std::stable_partition(faces.begin(), faces.end(), isOnNoNode);
  return faces;
}

}  // namespace mapc
