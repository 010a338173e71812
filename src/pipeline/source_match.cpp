#include "pipeline/source_match.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "collision/collision.h"
#include "geometry/edges.h"
#include "geometry/tolerances.h"
#include "pipeline/brush_prints.h"
#include "support/text.h"
#include "world/patched_names.h"

namespace mapc {
namespace {

constexpr const char* kNeedsGeometry = "needs-full-build";

class BrushMatcher {
 public:
  BrushMatcher(const Level& level, const World& world) : level_(level), world_(world), drawn_(world.drawnTexinfos()) {
    for (const Material& material : level.materials) ownNames_.push_back(originalMaterialName(material.texture.name));
    for (const Texture& texture : world.textures) builtNames_.push_back(originalMaterialName(texture.name));
    for (int face = 0; face < countOf(world.faces); ++face) facesOfTexinfo_.emplace(world.faces[face].texinfo, face);
    // Hints and areaportals are in no leaf, so nothing but their place in the list says whose they are.
    for (const World::Model& model : world.models) brushesOfModel_.push_back(world.brushesOf(model));
    for (int brush = 0; brush < countOf(world.brushes); ++brush) {
      if (isInNoLeaf(world.brushes[brush].contents)) hints_.push_back(brush);
    }
  }

  [[nodiscard]] Difference compare(int model, int stored) const {
    std::vector<int> left = brushesOfModel_[stored];
    std::erase_if(left, [&](int brush) { return isInNoLeaf(world_.brushes[brush].contents); });
    Difference difference;
    // Searching from the back finds an unchanged map's brushes at once, and erasing there is free.
    const Range own = level_.models[model].brushes;
    for (int index = own.end() - 1; index >= own.first; --index) {
      const Brush& brush = level_.brushes[index];
      if (!isInNoLeaf(brush.contents) && !takeMatch(brush, left)) difference.added.push_back(partOf(brush));
    }
    std::ranges::reverse(difference.added);
    if (model == 0) compareHints(difference, left);
    if (difference.added.empty()) {
      for (const int brush : left)
        difference.removed.emplace_back(world_.polytopeOf(world_.brushes[brush]).bounds().center());
    }
    return difference;
  }

 private:
  [[nodiscard]] Difference::Part partOf(const Brush& brush) const {
    return {level_.sourceOf(brush), brush.bounds.center()};
  }

  /// Hints of models other than the world's do nothing.
  void compareHints(Difference& difference, std::vector<int>& left) const {
    std::vector<int> hints = hints_;
    for (int index = 0; index < countOf(level_.brushes); ++index) {
      const Brush& brush = level_.brushes[index];
      if (isInNoLeaf(brush.contents) && !takeMatch(brush, hints) && index < level_.models.front().brushes.end())
        difference.added.push_back(partOf(brush));
    }
    std::ranges::copy(hints, std::back_inserter(left));
  }
  bool takeMatch(const Brush& brush, std::vector<int>& candidates) const {
    const auto match = std::find_if(candidates.rbegin(), candidates.rend(),
                                    [&](int stored) { return isSame(brush, world_.brushes[stored]); });
    if (match == candidates.rend()) return false;
    candidates.erase(std::next(match).base());
    return true;
  }

  [[nodiscard]] bool isSame(const Brush& brush, const World::Brush& stored) const {
    const std::span sides = stored.sides.of(world_.brushSides);
    return brush.contents == stored.contents &&
           std::ranges::all_of(brush.sides,
                               [&](const Side& side) {
                                 return std::ranges::any_of(
                                     sides, [&](const World::BrushSide& other) { return isSame(side, other); });
                               }) &&
           std::ranges::count(sides, false, &World::BrushSide::bevel) == countOf(brush.sides);
  }

  [[nodiscard]] bool isSame(const Side& side, const World::BrushSide& stored) const {
    const Plane plane = world_.plane(stored.plane);
    if (stored.bevel || plane.normal.dot(side.plane.normal) < kParallelCosine) return false;
    const auto [least, greatest] = distancesTo(plane, side.winding);
    if (std::max(-least, greatest) > kWeldDistance) return false;

    const Texinfo& wanted = level_.texinfos[side.texinfo];
    const Texinfo& built = world_.texinfos[stored.texinfo];
    if (ownNames_[wanted.texture] != builtNames_[built.texture] ||
        wanted.flags != without(built.flags, SurfaceFlags::Light)) {
      return false;
    }
    // A side that is not drawn, or is sky, shares a texinfo with others of its material.
    if (!drawn_[stored.texinfo] || hasAny(wanted.flags, SurfaceFlags::Sky)) return true;
    return wanted.texels == built.texels && wanted.luxels == built.luxels && isSmoothedAlike(side, stored);
  }

  /// Only faces record smoothing groups. A side's faces carry the low bits of its id, unless they were merged into
  /// a neighbour's, which then lies over the side.
  [[nodiscard]] bool isSmoothedAlike(const Side& side, const World::BrushSide& stored) const {
    bool isAnyDifferent = false;
    const auto [first, last] = facesOfTexinfo_.equal_range(stored.texinfo);
    for (auto entry = first; entry != last; ++entry) {
      const World::Face& face = world_.faces[entry->second];
      if (face.plane != stored.plane) continue;
      const bool hasId = entry->second < countOf(world_.faceSideIds) &&
                         world_.faceSideIds[entry->second] == static_cast<uint16_t>(side.editorId);
      if (face.smoothingGroups == side.smoothingGroups) {
        if (hasId) return true;
      } else {
        isAnyDifferent |=
            hasId || distanceBeyondEdges(world_.windingOf(face), side.plane.normal, centre(side.winding)) < 0;
      }
    }
    return !isAnyDifferent;
  }

  const Level& level_;
  const World& world_;
  std::vector<bool> drawn_;
  std::vector<std::string> ownNames_;
  std::vector<std::string> builtNames_;
  std::multimap<int, int> facesOfTexinfo_;
  std::vector<std::vector<int>> brushesOfModel_;
  std::vector<int> hints_;
};

void reportDifference(const Difference& difference, const Vec3& origin, const Level& level, Diagnostics& diagnostics) {
  for (const auto& [source, place] : difference.added) {
    diagnostics.error(kNeedsGeometry, "this is new or has changed since the BSP was built; build the whole map", source,
                      placeOf(place + origin));
  }
  if (!difference.added.empty()) return;
  for (const Vec3& place : difference.removed) {
    diagnostics.error(kNeedsGeometry, "a brush has been removed since the BSP was built; build the whole map",
                      {level.file}, placeOf(place + origin));
  }
}

}  // namespace

std::vector<int> matchModels(const Level& level, const World& world, Diagnostics& diagnostics) {
  const Comparison compare =
      world.brushPrints.empty()
          ? [matcher = BrushMatcher(level, world)](int model, int stored) { return matcher.compare(model, stored); }
          : comparisonOfPrints(level, world);
  reportDifference(compare(0, 0), Vec3::Zero(), level, diagnostics);

  std::vector<const Entity*> owners = world.modelEntities();
  owners.front() = nullptr;
  std::vector<int> matches{0};
  for (int index = 1; index < countOf(level.models); ++index) {
    const BrushModel& model = level.models[index];
    const Entity& entity = level.entities[model.entity];
    const auto numberOf = [&](const Entity* const& owner) { return static_cast<int>(&owner - owners.data()); };
    const auto isUnchanged = [&](const Entity* const& owner) {
      return owner != nullptr && owner->origin() == entity.origin() && compare(index, numberOf(owner)).empty();
    };
    // A .map has no ids, but editors keep its order.
    const auto namesake = std::ranges::find_if(owners, [&](const Entity* const& owner) {
      const std::string_view id = entity.value("hammerid");
      return owner != nullptr &&
             (id.empty() ? numberOf(owner) == index && owner->is(entity.className()) : owner->value("hammerid") == id);
    });
    const auto match =
        namesake != owners.end() && isUnchanged(*namesake) ? namesake : std::ranges::find_if(owners, isUnchanged);
    matches.push_back(static_cast<int>(match - owners.begin()));
    if (match != owners.end()) {
      *match = nullptr;
    } else if (namesake != owners.end() && (*namesake)->origin() == entity.origin()) {
      reportDifference(compare(index, numberOf(*namesake)), model.origin, level, diagnostics);
    } else {
      diagnostics.error(
          kNeedsGeometry,
          fmt::format("this {} is new or has moved since the BSP was built; build the whole map", entity.className()),
          entity.source, placeOf(level.brushes[model.brushes.first].bounds.center() + model.origin));
    }
  }
  return matches;
}

void checkOccupants(const Level& level, const World& world, const Target& target, Diagnostics& diagnostics) {
  if (!world.isSealed()) return;
  const Tree tree = world.treeOf(world.models.front());
  for (const Occupant& occupant : level.occupants) {
    const Vec3 point = occupant.point();
    if (occupant.origin == Vec3::Zero()) continue;
    const auto holdsPoint = [&](const Brush& brush) {
      const bool isInTree = !brush.isDetail() || world.family != Family::Source;
      return isInTree && hasAny(brush.contents, Contents::Solid | Contents::Grate) &&
             (brush.contains(point, kContactDistance) ||
              (occupant.mayLieOutside && brush.contains(occupant.origin, kNarrowestOpening)));
    };
    // What lies on the floor is lifted by the game. A light moves through no hull.
    const auto isShutIn = [&](double lift) {
      return isInFilledPocket(occupant.origin + lift * Vec3::UnitZ(), world, level);
    };
    const bool isOutside = tree.leaves[tree.leafAt(point)].isSolid()
                               ? std::ranges::none_of(level.models.front().brushes.of(level.brushes), holdsPoint)
                               : target.geometry.fillsHullPockets && !occupant.className.starts_with("light") &&
                                     (isShutIn(1) || (world.isSolidInHull(world.models.front().hulls.front(), point) &&
                                                      isShutIn(1 - target.geometry.hulls.front().min[2])));
    if (!isOutside) continue;
    diagnostics.error(
        kNeedsGeometry,
        fmt::format("{} is outside the space that the BSP was built with; move it in, or build the whole map",
                    occupant.className),
        occupant.source, placeOf(occupant.origin));
  }
}

}  // namespace mapc
