#include "surfaces/faces.h"

#include <algorithm>
#include <tuple>

#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// Cuts a polygon by the nodes above the one that it lies on.
void placeOnNodes(const Tree& tree, TreeRef at, Winding winding, const Polygon& polygon,
                  std::vector<DraftFace>& faces) {
  const Plane& own = polygon.side->plane;
  if (at.isLeaf()) {
    faces.push_back({std::move(winding), own, polygon.side, polygon.side->texinfo, kOnNoNode, {polygon.brush}});
    return;
  }
  const Tree::Node& node = tree.nodes[at.index()];
  if (liesOn(winding, own.normal, node.plane)) {
    const Plane plane = own.normal.dot(node.plane.normal) > 0 ? node.plane : node.plane.flipped();
    faces.push_back({std::move(winding), plane, polygon.side, polygon.side->texinfo, at.index(), {polygon.brush}});
    return;
  }
  const auto [least, greatest] = distancesTo(node.plane, winding);
  if (least > -kContactDistance || greatest < kContactDistance) {
    placeOnNodes(tree, node.children[greatest > -least ? kFront : kBack], std::move(winding), polygon, faces);
    return;
  }
  SplitWinding parts = split(std::move(winding), node.plane);
  placeOnNodes(tree, node.children[kFront], std::move(parts.front), polygon, faces);
  placeOnNodes(tree, node.children[kBack], std::move(parts.back), polygon, faces);
}

/// Faces may merge where this is equal.
auto likeness(const DraftFace& face) {
  return std::tuple(face.node, face.node == kOnNoNode ? face.side->planeId : PlaneId{}, face.plane.isCanonical(),
                    face.texinfo, face.side->smoothingGroups);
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

std::vector<DraftFace> merged(std::span<DraftFace> alike) {
  std::vector<DraftFace> done;
  std::vector<Bounds> reaches;
  for (DraftFace& face : alike) {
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

/// Cuts a face into as few pieces as its lightmap allows, on luxel lines where that takes no more.
void subdivide(DraftFace face, const Projection& luxels, double span, std::vector<DraftFace>& pieces) {
  for (const ProjectionAxis& axis : luxels) {
    const auto [least, greatest] = distancesTo({axis.vector(), -axis.offset}, face.winding);
    const double count = std::ceil((greatest - least) / span - 1e-5);
    if (count <= 1) continue;
    // Cutting near the middle keeps the recursion shallow.
    const double before = std::floor(count / 2);
    const double even = least + (greatest - least) * before / count;
    const double cut = std::min(std::max(std::round(even), greatest - (count - before) * span), least + before * span);
    const double density = axis.vector().norm();
    SplitWinding parts = split(std::move(face.winding), {axis.vector() / density, (cut - axis.offset) / density});
    for (Winding* part : {&parts.back, &parts.front}) {
      face.winding = std::move(*part);
      if (!face.winding.empty()) subdivide(face, luxels, span, pieces);
    }
    return;
  }
  pieces.push_back(std::move(face));
}

void findLeaves(DraftFace& face, const Tree& tree) {
  TreeRef from = tree.root;
  if (face.node != kOnNoNode)
    from = tree.nodes[face.node].children[face.plane == tree.nodes[face.node].plane ? kFront : kBack];
  tree.forEachLeafFacing(from, face.winding, face.plane.normal, [&](int leaf, const Winding&) {
    if (!tree.leaves[leaf].isSolid()) face.leaves.push_back(leaf);
  });
  if (!face.leaves.empty()) return;
  // The leaf before it need not be below its node, and the engine draws a node's faces only from leaves that are.
  face.node = kOnNoNode;
  if (const int leaf = tree.leafBefore(face.winding, face.plane.normal); !tree.leaves[leaf].isSolid())
    face.leaves.push_back(leaf);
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
    throw MapError("limit", "a side's lightmap scale is so fine that it needs more faces than a map can have",
                   level.sourceOf(level.brushes[polygon.brush]), placeOf(centre(polygon.winding)));
  }
}

}  // namespace

std::vector<DraftFace> makeFaces(const Level& level, const ModelPolygons& polygons, const Tree& tree,
                                 const Target& target, Runner& runner) {
  std::vector<DraftFace> fragments;
  for (const Polygon& polygon : polygons.detail) {
    checkLightmapSize(level, polygon, target);
    fragments.push_back(
        {polygon.winding, polygon.side->plane, polygon.side, polygon.side->texinfo, kOnNoNode, {polygon.brush}});
  }
  for (const Polygon& polygon : polygons.structural) {
    if (hasAny(level.flagsOf(*polygon.side), SurfaceFlags::NoDraw)) continue;
    checkLightmapSize(level, polygon, target);
    placeOnNodes(tree, tree.root, polygon.winding, polygon, fragments);
  }
  shareSkyTexinfos(level, fragments);
  std::ranges::stable_sort(fragments, {}, likeness);

  std::vector<std::span<DraftFace>> groups;
  for (auto first = fragments.begin(); first != fragments.end();) {
    const auto last =
        std::find_if(first, fragments.end(), [&](const DraftFace& face) { return likeness(face) != likeness(*first); });
    groups.emplace_back(first, last);
    first = last;
  }

  std::vector<std::vector<DraftFace>> finished(groups.size());
  runner.forEach("faces", countOf(groups), [&](int group) {
    for (DraftFace& face : merged(groups[group])) {
      const Texinfo& texinfo = level.texinfos[face.texinfo];
      if (texinfo.isLit()) {
        subdivide(std::move(face), texinfo.luxels, target.limits.lightmapSpan, finished[group]);
      } else {
        finished[group].push_back(std::move(face));
      }
    }
    for (DraftFace& face : finished[group]) findLeaves(face, tree);
    std::erase_if(finished[group], [](const DraftFace& face) { return face.leaves.empty(); });
  });

  std::vector<DraftFace> faces;
  for (std::vector<DraftFace>& group : finished) std::ranges::move(group, std::back_inserter(faces));
  std::stable_partition(faces.begin(), faces.end(), [](const DraftFace& face) { return face.node == kOnNoNode; });
  return faces;
}

}  // namespace mapc
