#include "map_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "geometry/polytope.h"

namespace mapc::test {
namespace {

std::string numbers(const Vec3& v) { return fmt::format("{:g}", fmt::join(placeOf(v), " ")); }

std::string keysText(int id, const std::string& className, const Keys& keys) {
  std::string text = fmt::format("\t\"id\" \"{}\"\n\t\"classname\" \"{}\"\n", id, className);
  for (const auto& [key, value] : keys) text += fmt::format("\t\"{}\" \"{}\"\n", key, value);
  return text;
}

/// The three corners that make the largest triangle with the first, clockwise from outside.
std::array<Vec3, 3> planePoints(const Winding& winding) {
  std::array<Vec3, 3> best{winding[0], winding[2], winding[1]};
  for (size_t i = 1; i < winding.size(); ++i) {
    for (size_t j = i + 1; j < winding.size(); ++j) {
      if (area({winding[0], winding[i], winding[j]}) > area({best.begin(), best.end()}))
        best = {winding[0], winding[j], winding[i]};
    }
  }
  return best;
}

const std::string& materialOf(const Solid& solid, size_t side) {
  return side < solid.sideMaterials.size() && !solid.sideMaterials[side].empty() ? solid.sideMaterials[side]
                                                                                 : solid.material;
}

std::array<const char*, 2> axesOf(const Plane& plane) {
  const int axis = plane.dominantAxis();
  return {axis == 0 ? "0 1 0" : "1 0 0", axis == 2 ? "0 -1 0" : "0 0 -1"};
}

std::string mapTextOf(const Solid& solid) {
  std::string text = "{\n";
  const std::vector<Winding> facets = facetsOf(solid.planes);
  for (size_t i = 0; i < facets.size(); ++i) {
    if (facets[i].empty()) continue;
    const auto [a, b, c] = planePoints(facets[i]);
    const auto [s, t] = axesOf(solid.planes[i]);
    text += fmt::format("( {} ) ( {} ) ( {} ) {} [ {} 0 ] [ {} 0 ] 0 1 1\n", numbers(a), numbers(b), numbers(c),
                        materialOf(solid, i), s, t);
  }
  return text + "}\n";
}

std::string mapEntityText(const std::string& className, const Keys& keys, const std::string& rest) {
  std::string text = fmt::format("{{\n\"classname\" \"{}\"\n", className);
  for (const auto& [key, value] : keys) text += fmt::format("\"{}\" \"{}\"\n", key, value);
  return text + rest + "}\n";
}

}  // namespace

Solid Solid::box(const Vec3& min, const Vec3& max, std::string material) {
  Solid solid{{}, std::move(material)};
  for (int axis = 0; axis < 3; ++axis) {
    solid.planes.push_back(Plane{Vec3::Unit(axis), min[axis]}.flipped());
    solid.planes.push_back({Vec3::Unit(axis), max[axis]});
  }
  return solid;
}

Solid Solid::moved(const Eigen::Isometry3d& motion) const {
  Solid copy = *this;
  for (Plane& plane : copy.planes) plane = plane.moved(motion);
  return copy;
}

double Solid::depthOf(const Vec3& point) const {
  double depth = std::numeric_limits<double>::infinity();
  for (const Plane& plane : planes) depth = std::min(depth, -plane.distanceTo(point));
  return depth;
}

std::vector<Solid> roomAround(const Vec3& min, const Vec3& max, const std::string& material, bool mitred) {
  constexpr double kThickness = 16;
  std::vector<Solid> walls;
  for (int side = 0; side < 6; ++side) {
    Bounds wall = grown({min, max}, mitred ? 0 : kThickness);
    const int axis = side / 2;
    wall.min()[axis] = side % 2 == 0 ? min[axis] - kThickness : max[axis];
    wall.max()[axis] = wall.min()[axis] + kThickness;
    walls.push_back(Solid::box(wall.min(), wall.max(), material));
  }
  return walls;
}

std::string MapText::textOf(const Solid& solid) {
  std::string text = fmt::format("\tsolid\n\t{{\n\t\t\"id\" \"{}\"\n", ++lastSolidId_);
  const std::vector<Winding> facets = facetsOf(solid.planes);
  for (size_t i = 0; i < facets.size(); ++i) {
    if (facets[i].empty()) continue;
    const auto [a, b, c] = planePoints(facets[i]);
    const auto [s, t] = axesOf(solid.planes[i]);
    text += fmt::format(
        "\t\tside\n\t\t{{\n\t\t\t\"id\" \"{}\"\n\t\t\t\"plane\" \"({}) ({}) ({})\"\n\t\t\t\"material\" \"{}\"\n"
        "\t\t\t\"uaxis\" \"[{} 0] 0.25\"\n\t\t\t\"vaxis\" \"[{} 0] 0.25\"\n\t\t\t\"lightmapscale\" \"16\"\n"
        "\t\t\t\"smoothing_groups\" \"0\"\n{}\t\t}}\n",
        ++lastSideId_, numbers(a), numbers(b), numbers(c), materialOf(solid, i), s, t,
        i + 1 == facets.size() ? solid.lastSideText : "");
  }
  return text + "\t}\n";
}

int MapText::add(const Solid& solid) {
  world_ += textOf(solid);
  mapWorld_ += mapTextOf(solid);
  return lastSolidId_;
}

int MapText::add(const std::vector<Solid>& solids) {
  for (const Solid& solid : solids) add(solid);
  return lastSolidId_;
}

int MapText::addEntity(const std::string& className, const Vec3& origin, const Keys& keys) {
  entities_ += fmt::format("entity\n{{\n{}\t\"origin\" \"{}\"\n}}\n", keysText(++lastSolidId_, className, keys),
                           numbers(origin));
  mapEntities_ += mapEntityText(className, keys, fmt::format("\"origin\" \"{}\"\n", numbers(origin)));
  return lastSolidId_;
}

int MapText::addBrushEntity(const std::string& className, const std::vector<Solid>& solids, const Keys& keys) {
  const int id = ++lastSolidId_;
  entities_ += "entity\n{\n" + keysText(id, className, keys);
  std::string brushes;
  for (const Solid& solid : solids) {
    entities_ += textOf(solid);
    brushes += mapTextOf(solid);
  }
  mapEntities_ += mapEntityText(className, keys, brushes);
  entities_ += "}\n";
  return id;
}

std::string MapText::str() const {
  Keys keys{{"mapversion", "7"}};
  keys.insert(keys.end(), worldKeys_.begin(), worldKeys_.end());
  return fmt::format("world\n{{\n{}{}}}\n{}", keysText(1, "worldspawn", keys), world_, entities_);
}

std::string MapText::mapStr() const {
  Keys keys{{"mapversion", "220"}, {"wad", "textures.wad"}};
  keys.insert(keys.end(), worldKeys_.begin(), worldKeys_.end());
  return mapEntityText("worldspawn", keys, mapWorld_) + mapEntities_;
}

MapText plainRoom(const std::string& material) {
  MapText map;
  map.add(roomAround({-256, -256, 0}, {256, 256, 256}, material));
  map.addEntity("info_player_start", {-200, -200, 8});
  return map;
}

Vec3 Random::within(const Bounds& box) {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = between(box.min()[axis], box.max()[axis]);
  return point;
}

Vec3 Random::direction() {
  const double z = between(-1, 1);
  const double angle = radians(between(0, 360));
  return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
}

Eigen::Isometry3d Random::motion(double reach) {
  const Vec3 shift = within(grown(Bounds(Vec3::Zero()), reach));
  const double angle = radians(between(0, 360));
  return Eigen::Translation3d(shift) * Eigen::AngleAxisd(angle, direction());
}

std::vector<Solid> randomPile(Random& random, int count, const Bounds& within) {
  std::vector<Solid> pile;
  for (int i = 0; i < count; ++i) {
    Vec3 half = random.within({Vec3::Constant(8), Vec3::Constant(72)});
    Vec3 middle = random.within(within);
    const bool onGrid = random.below(2) == 0;
    if (onGrid) {
      half = (half / 32).array().ceil() * 32;
      middle = (middle / 32).array().round() * 32;
    }
    Solid solid = Solid::box(-half, half);
    if (random.below(3) == 0) solid.planes.push_back({onGrid ? Vec3(1, 0, 1).normalized() : random.direction(), 0});
    Eigen::Isometry3d motion = onGrid ? Eigen::Isometry3d::Identity() : random.motion(0);
    pile.push_back(solid.moved(motion.pretranslate(middle)));
  }
  return pile;
}

}  // namespace mapc::test
