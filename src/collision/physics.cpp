#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "collision/collision.h"
#include "collision/compact_surface.h"
#include "collision/terrain.h"
#include "support/bytes.h"

namespace mapc {
namespace {

/// Moving brushes are made this much smaller on each visible side, so that a door does not jam in its frame,
constexpr double kClearance = 0.5;
/// unless they are thinner than this.
constexpr double kThinnestToShrink = 1.5;
constexpr double kHeaviest = 50000;
constexpr size_t kMostSurfaceProperties = 126;

using SideSet = std::unordered_set<const Side*>;

Polytope shrunk(const Brush& brush, const SideSet& visible) {
  const Polytope whole = brush.polytope();
  std::vector<Plane> planes;
  for (const Side& side : brush.sides) {
    const bool moves = visible.contains(&side) && -whole.distancesTo(side.plane).first >= kThinnestToShrink;
    planes.push_back({side.plane.normal, side.plane.dist - (moves ? kClearance : 0)});
  }
  Polytope smaller(planes);
  return smaller.empty() ? whole : smaller;
}

struct PhysicsModel {
  std::vector<std::string> solids;
  std::string text;
};

class PhysicsBuilder {
 public:
  PhysicsBuilder(const Level& level, const std::vector<ModelPolygons>& polygons, Runner& runner)
      : level_(level), ledges_(level.brushes.size()), materialNumbers_(level.materials.size()) {
    for (size_t model = 1; model < polygons.size(); ++model) {
      for (const Polygon& polygon : polygons[model].structural) visible_.insert(polygon.side);
    }
    numberSurfaceProperties();
    runner.forEach("physics", countOf(ledges_), [&](int brush) { ledges_[brush] = ledgeOf(brush); });
  }

  [[nodiscard]] PhysicsModel world(const World& built, std::span<const WaterBody> waters, TerrainCollision terrain,
                                   const Target& target) const {
    constexpr Contents kBlocksAll = Contents::Solid | Contents::Window | Contents::Moveable | Contents::Monster;
    const std::vector<Contents> groups =
        target.gratesApart ? std::vector{kBlocksAll, Contents::Grate, Contents::PlayerClip, Contents::MonsterClip}
                           : std::vector{kBlocksAll | Contents::Grate, Contents::PlayerClip, Contents::MonsterClip};
    PhysicsModel model;
    for (const Contents group : groups)
      addSolids(ledgesOf(level_.models.front(), group), "staticsolid",
                fmt::format("\"contents\" \"{}\"\n", static_cast<uint32_t>(group)), model);
    if (terrain == TerrainCollision::Triangles) addTerrain(built, model);
    for (const WaterBody& body : waters) {
      if (body.model == 0) addFluid(built, body, model);
    }
    if (terrain == TerrainCollision::Hulls) model.text += "virtualterrain {}\n";
    model.text += "materialtable {\n";
    for (size_t i = 0; i < properties_.size(); ++i) model.text += fmt::format("\"{}\" \"{}\"\n", properties_[i], i + 1);
    model.text += "}\n";
    return model;
  }

  [[nodiscard]] PhysicsModel entity(const BrushModel& brushModel, const SurfaceProperties& properties) const {
    const std::vector<const Ledge*> ledges =
        ledgesOf(brushModel, Contents::Solid | Contents::SeeThrough | Contents::PlayerClip | Contents::MonsterClip);
    if (ledges.empty()) return {};
    if (countThatFits(ledges) < ledges.size()) {
      throw MapError("limit", "the entity's brushes have more corners than one physics solid can hold",
                     level_.entities[brushModel.entity].source);
    }
    const std::string name = mainSurfaceProperty(brushModel);
    const SurfaceProperty property = properties.find(name);
    const MassProperties shape = massPropertiesOf(ledges);
    const double filled = property.thickness > 0 ? shape.area * property.thickness : shape.volume;
    const double mass = std::min(filled * std::pow(kMetresPerUnit, 3) * property.density, kHeaviest);
    return {
        {encodeSolid(ledges, true)},
        fmt::format("solid {{\n\"index\" \"0\"\n\"mass\" \"{:f}\"\n\"surfaceprop\" \"{}\"\n\"volume\" \"{:f}\"\n}}\n",
                    mass, name, shape.volume)};
  }

 private:
  /// As many as the ledges need, each with a block of text.
  static void addSolids(std::span<const Ledge* const> ledges, std::string_view kind, std::string_view keys,
                        PhysicsModel& model) {
    while (!ledges.empty()) {
      const size_t count = countThatFits(ledges);
      model.text += fmt::format("{} {{\n\"index\" \"{}\"\n{}}}\n", kind, model.solids.size(), keys);
      model.solids.push_back(encodeSolid(ledges.first(count), false));
      ledges = ledges.subspan(count);
    }
  }

  void addTerrain(const World& built, PhysicsModel& model) const {
    for (const std::vector<Ledge>& region : terrainLedges(built, terrainNumbers_)) {
      std::vector<const Ledge*> ledges;
      for (const Ledge& ledge : region) ledges.push_back(&ledge);
      addSolids(ledges, "staticsolid", "", model);
    }
  }

  void addFluid(const World& built, const WaterBody& body, PhysicsModel& model) const {
    std::set<const Ledge*> ledges;
    for (const int leaf : body.leaves) {
      for (const int brush : built.leaves[1 + leaf].brushes.of(built.leafBrushes)) {
        if (hasAny(level_.brushes[brush].contents, body.contents & Contents::Liquid) &&
            !ledges_[brush].mesh.triangles.empty())
          ledges.insert(&ledges_[brush]);
      }
    }
    addSolids(std::vector(ledges.begin(), ledges.end()), "fluid",
              fmt::format("\"surfaceprop\" \"water\"\n\"damping\" \"0.010000\"\n\"contents\" \"{}\"\n\"surfaceplane\" "
                          "\"{:f} {:f} \"\n"
                          "\"currentvelocity\" \"0.000000 0.000000 0.000000 \"\n",
                          static_cast<uint32_t>(body.contents), fmt::join(placeOf(body.surface.normal), " "),
                          body.surface.dist + 0.0),
              model);
  }

  void numberSurfaceProperties() {
    properties_ = {"default"};
    const auto numberOf = [&](const std::string& name) {
      const auto position = static_cast<size_t>(std::ranges::find(properties_, name) - properties_.begin());
      if (position == properties_.size() && position < kMostSurfaceProperties) properties_.push_back(name);
      return static_cast<uint8_t>(position < kMostSurfaceProperties ? position + 1 : 1);
    };
    for (size_t i = 0; i < level_.materials.size(); ++i)
      materialNumbers_[i] = numberOf(level_.materials[i].surfaceProperty);
    for (const TerrainSide& terrain : level_.terrain) {
      const Material& material = level_.materialOf(terrain.side);
      terrainNumbers_.push_back({numberOf(material.surfaceProperty),
                                 numberOf(material.secondSurfaceProperty.empty() ? material.surfaceProperty
                                                                                 : material.secondSurfaceProperty)});
    }
  }

  [[nodiscard]] Ledge ledgeOf(int index) const {
    const Brush& brush = level_.brushes[index];
    const bool inWorld = index < level_.models.front().brushes.end();
    Ledge ledge{meshOf(inWorld ? brush.polytope() : shrunk(brush, visible_)), index};
    if (ledge.mesh.triangles.size() > kMostLedgeTriangles) {
      throw MapError("limit", "the brush has too many sides for the physics engine", level_.sourceOf(brush),
                     placeOf(brush.bounds.center()));
    }
    for (size_t t = 0; inWorld && !hasAny(brush.contents, Contents::Liquid) && t < ledge.mesh.triangles.size(); ++t) {
      const Vec3 normal = ledge.mesh.crossOf(t);
      const auto nearest =
          std::ranges::max_element(brush.sides, {}, [&](const Side& side) { return side.plane.normal.dot(normal); });
      ledge.materials.push_back(materialNumbers_[level_.texinfos[nearest->texinfo].texture]);
    }
    return ledge;
  }

  [[nodiscard]] std::vector<const Ledge*> ledgesOf(const BrushModel& model, Contents wanted) const {
    std::vector<const Ledge*> found;
    for (const Ledge& ledge : model.brushes.of(ledges_)) {
      if (hasAny(level_.brushes[ledge.brush].contents, wanted) && !ledge.mesh.triangles.empty())
        found.push_back(&ledge);
    }
    return found;
  }

  static size_t countThatFits(std::span<const Ledge* const> ledges) {
    size_t count = 0;
    for (size_t points = 0; count < ledges.size(); ++count) {
      points += ledges[count]->mesh.points.size();
      if (points > kMostSolidPoints) break;
    }
    return count;
  }

  /// The one that covers most of what is drawn, or else most of what is not.
  [[nodiscard]] std::string mainSurfaceProperty(const BrushModel& model) const {
    std::map<std::string, std::pair<double, double>> areas;
    for (const Brush& brush : model.brushes.of(level_.brushes)) {
      for (const Side& side : brush.sides) {
        auto& [drawn, hidden] = areas[level_.materialOf(side).surfaceProperty];
        const bool isDrawn = visible_.contains(&side) && !hasAny(level_.flagsOf(side), SurfaceFlags::NoDraw);
        (isDrawn ? drawn : hidden) += area(side.winding);
      }
    }
    return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
  }

  const Level& level_;
  SideSet visible_;
  std::vector<Ledge> ledges_;
  std::vector<std::string> properties_;
  std::vector<uint8_t> materialNumbers_;
  std::vector<std::array<uint8_t, 2>> terrainNumbers_;
};

/// Valve's later compilers for version 20 give up hulls for a map with a displacement of the greatest power.
TerrainCollision usualCollision(const World& world, const Target& target) {
  const bool isFine = std::ranges::count(world.displacements, kGreatestPower, &Displacement::power) > 0;
  return isFine && target.bspVersion < 21 ? TerrainCollision::Triangles : TerrainCollision::Hulls;
}

}  // namespace

void addPhysics(World& world, const PhysicsSources& sources, const Target& target, Runner& runner) {
  const Level& level = sources.level;
  const TerrainCollision terrain = sources.terrain.value_or(usualCollision(world, target));
  if (terrain == TerrainCollision::Hulls) world.displacementHulls = terrainHulls(world, runner);

  const PhysicsBuilder builder(level, sources.polygons, runner);
  std::vector<PhysicsModel> models(level.models.size());
  runner.forEach("physics", countOf(models), [&](int model) {
    models[model] = model == 0 ? builder.world(world, sources.waters, terrain, target)
                               : builder.entity(level.models[model], sources.properties);
  });

  std::string& lump = world.physics;
  for (int index = 0; index < countOf(models); ++index) {
    const PhysicsModel& model = models[index];
    if (model.solids.empty()) continue;
    std::string data;
    for (const std::string& solid : model.solids) {
      append<int32_t>(data, countOf(solid));
      data += solid;
    }
    append<std::array<int32_t, 4>>(lump, {index, countOf(data), countOf(model.text) + 1, countOf(model.solids)});
    lump += data;
    lump += model.text;
    lump += '\0';
  }
  append<std::array<int32_t, 4>>(lump, {-1, -1, 0, 0});
}

}  // namespace mapc
