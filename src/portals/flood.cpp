#include "portals/flood.h"

#include <algorithm>

#include "geometry/tolerances.h"
#include "portals/leaf_graph.h"
#include "support/parallel.h"

namespace mapc {
namespace {

/// From the occupant that is nearest to the void.
Leak traceLeak(const LeafGraph& graph, std::span<const Occupant* const> outside) {
  const std::vector<LeafGraph::Reach> fromVoid = graph.flood({graph.voidCell()});
  const auto cellOf = [&](const Occupant* each) { return graph.cellAt(each->point()).value_or(graph.voidCell()); };
  const Occupant& occupant =
      *std::ranges::min(outside, {}, [&](const Occupant* each) { return fromVoid[cellOf(each)].steps; });
  const int cell = cellOf(&occupant);
  std::vector<Vec3> trail = LeafGraph::trailFrom(occupant.origin, cell, fromVoid);
  if (trail.size() == 1) trail.emplace_back(occupant.origin + 256 * Vec3::UnitZ());  // editors want a line to draw
  std::ranges::reverse(trail);
  return {&occupant, std::move(trail)};
}

}  // namespace

Interior floodInterior(const Tree& tree, const std::vector<Occupant>& occupants, FloodLog& log, double lift) {
  const LeafGraph graph(tree, kNarrowestOpening);
  std::vector<int> spaceOfLeaf = graph.groups([](int, int) { return true; });
  const int outside = spaceOfLeaf.back();
  spaceOfLeaf.pop_back();
  for (size_t leaf = 0; leaf < spaceOfLeaf.size(); ++leaf) {
    int& space = spaceOfLeaf[leaf];
    space = tree.leaves[leaf].isSolid() ? Spaces::kSolid
            : space == outside          ? Spaces::kOutside
                                        : Spaces::kOutside + 1 + space;
  }
  FloodRecord& record = log.emplace_back(FloodRecord{Spaces::of(tree, spaceOfLeaf), lift, {}});
  Spaces::Seeds seeds = record.spaces.seedsOf(occupants, lift);
  record.seeded = std::move(seeds.spaces);

  Interior interior;
  interior.unplaced = std::move(seeds.unplaced);
  if (!seeds.outside.empty()) interior.leak = traceLeak(graph, seeds.outside);
  for (const int space : spaceOfLeaf) {
    interior.isInside.push_back(std::ranges::binary_search(record.seeded, space));
    interior.isOutside.push_back(space == Spaces::kOutside);
  }
  return interior;
}

void keepPolygonsFacing(const Interior& interior, const Tree& tree, std::vector<Polygon>& polygons) {
  eraseInParallel(polygons, [&](const Polygon& polygon) {
    const Vec3& normal = polygon.side->plane.normal;
    if (width(polygon.winding) >= kVertexDistance && interior.isInside[tree.leafBefore(polygon.winding, normal)])
      return false;
    double inside = 0;
    tree.forEachLeafFacing(polygon.winding, normal, [&](int leaf, const Winding& piece) {
      if (interior.isInside[leaf]) inside = std::max(inside, width(piece));
    });
    // An outer polygon may overhang into the map by a hair; a polygon that is itself that thin has to stay.
    return inside < std::min(kContactDistance, width(polygon.winding) / 4) || inside == 0;
  });
}

}  // namespace mapc
