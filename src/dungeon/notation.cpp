#include "dungeon/notation.h"

#include <fmt/format.h>

#include "frontend/map_file.h"

namespace mapc::dungeon {
namespace {

/// A plane through corners 8 units apart must still meet its neighbours, so it takes more digits than editors save.
std::string decimal(double value) {
  if (value == std::floor(value)) return std::to_string(static_cast<int>(value));
  std::string text = fmt::format("{:.8f}", value);
  text.resize(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string decimals(const Vec3& v) { return fmt::format("{} {} {}", decimal(v.x()), decimal(v.y()), decimal(v.z())); }

}  // namespace

std::string Notation::of(const Point& point) const { return decimals(turn_.of(point)); }

Notation::Side Notation::of(const Brush& brush, int side) const {
  const std::array<Point, 3> corners = brush.cornersOf(side);
  const auto [u, v] = paraxialAxes(normalOf(corners));
  return {{of(corners[0]), of(corners[1]), of(corners[2])}, {decimals(turn_.of(u)), decimals(turn_.of(v))}};
}

std::vector<Entity::Pair> Notation::keysOf(const Thing& thing) const {
  std::vector<Entity::Pair> keys{{"classname", std::string(thing.className)}};
  if (thing.yaw) {
    // Never negative: Quake takes -1 and -2 for up and down.
    const std::string yaw = decimal(std::fmod(*thing.yaw + degrees_ + 360, 360));
    keys.push_back(family_ == Family::Quake ? Entity::Pair{"angle", yaw} : Entity::Pair{"angles", "0 " + yaw + " 0"});
  }
  keys.insert(keys.end(), thing.keys.begin(), thing.keys.end());
  keys.push_back({"origin", of(thing.origin)});
  return keys;
}

}  // namespace mapc::dungeon
