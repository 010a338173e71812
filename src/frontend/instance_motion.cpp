#include "frontend/instance_motion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "frontend/light_extras.h"
#include "frontend/light_parts.h"
#include "frontend/prefabs.h"
#include "geometry/angles.h"
#include "support/text.h"

namespace mapc {
namespace {

/// What is left of a zero after a few rotations.
constexpr double kNoise = 1e-9;
/// The values of `angle` that are no yaw.
constexpr double kUp = -1;
constexpr double kDown = -2;

/// Brush entities of Quake and GoldSrc whose angles say which way they move or push, and do not turn the model.
constexpr std::array<std::string_view, 8> kSlidingClasses{"func_door",     "func_door_secret",   "func_button",
                                                          "func_conveyor", "func_water",         "momentary_door",
                                                          "trigger_push",  "trigger_monsterjump"};

/// Six digits, as editors write, but all of them for a number on the grid.
std::string numberText(double number) {
  const double onGrid = std::round(number * 32) / 32 + 0.0;
  return std::abs(number - onGrid) < kNoise ? fmt::format("{}", onGrid) : fmt::format("{:g}", number);
}

std::string vectorText(const Vec3& vector) {
  return fmt::format("{} {} {}", numberText(vector.x()), numberText(vector.y()), numberText(vector.z()));
}

std::optional<Vec3> vectorIn(std::string_view text) {
  Vec3 vector;
  return parseNumbers(text, {vector.data(), 3}) == 3U ? std::optional(vector) : std::nullopt;
}

Vec3 turnedAngles(const Vec3& angles, const Eigen::Matrix3d& turn) { return anglesOf(turn * gridRotationOf(angles)); }

/// The same for angles whose pitch counts upward.
Vec3 turnedAim(const Vec3& aim, const Eigen::Matrix3d& turn) {
  const Vec3 flip(-1, 1, 1);
  return turnedAngles(aim.cwiseProduct(flip), turn).cwiseProduct(flip);
}

/// `angles`, or else what the older `angle` stands for.
Vec3 anglesIn(const Entity& entity, bool pitchIsUpward) {
  const double angle = entity.number("angle").value_or(0);
  const double up = pitchIsUpward ? 90 : -90;
  return entity.vector("angles").value_or(angle == kUp     ? Vec3(up, 0, 0)
                                          : angle == kDown ? Vec3(-up, 0, 0)
                                                           : Vec3(0, angle, 0));
}

void storeAngles(Entity& entity, const Vec3& angles, bool pitchIsUpward, Family family) {
  const bool isLevel = std::abs(angles.x()) + std::abs(angles.z()) < kNoise;
  const bool isVertical = std::abs(angles.x()) > 90 - kNoise;
  const bool hasAngles = entity.vector("angles").has_value();
  const bool takesAngle = entity.number("angle") || (family == Family::Quake && !hasAngles);
  if (takesAngle) {
    // To Quake's triggers a yaw of 0 means no direction at all.
    const double yaw = angles.y() < kNoise ? angles.y() + 360 : angles.y();
    entity.set("angle", numberText(!isVertical ? yaw : (angles.x() > 0) == pitchIsUpward ? kUp : kDown));
  }
  if (hasAngles || !takesAngle || !(isLevel || isVertical)) entity.set("angles", vectorText(angles));
}

void turnEntity(Entity& entity, const KeyRoles& roles, const Eigen::Matrix3d& turn, Family family) {
  if (const std::optional<Vec3> mangle = entity.vector("mangle"); mangle && family == Family::Quake) {
    // A light's has the yaw first.
    const auto swapped = [](const Vec3& angles) { return Vec3(angles.y(), angles.x(), angles.z()); };
    const bool isLight = isLightClass(entity);
    entity.set("mangle",
               vectorText(isLight ? swapped(turnedAim(swapped(*mangle), turn)) : turnedAngles(*mangle, turn)));
    return;
  }
  const Vec3 angles = anglesIn(entity, roles.isAimedLikeLight());
  if (!roles.isAimedLikeLight()) return storeAngles(entity, turnedAngles(angles, turn), false, family);

  // A pitch key overrides the pitch of the angles, and has to turn with their yaw.
  const double pitch = entity.number("pitch").value_or(0);
  Vec3 aim = turnedAim({pitch != 0 ? pitch : angles.x(), angles.y(), angles.z()}, turn);
  if (entity.number("pitch")) entity.set("pitch", numberText(aim.x()));
  if (pitch != 0 && std::abs(aim.x() - pitch) < kNoise) aim.x() = angles.x();
  storeAngles(entity, aim, true, family);
}

bool facesSomewhere(const MapEntity& read, Family family) {
  const std::string className = lowerCase(read.entity.className());
  if (family == Family::Source) return !isWorkedIntoWorld(read.entity);
  // A Quake light with an angle would be taken for a spotlight's cone.
  if (!read.hasBrushes) return family != Family::Quake || !isLightClass(read.entity) || read.entity.vector("mangle");
  return std::ranges::count(kSlidingClasses, className) > 0 ||
         (className.starts_with("trigger_") && anglesIn(read.entity, false) != Vec3::Zero());
}

/// A value of another form than its role's stays as it is.
void moveValue(std::string& value, KeyRole role, const Eigen::Affine3d& motion) {
  if (const size_t comma = value.find(','); role == KeyRole::TwoPoints && comma != std::string::npos) {
    const std::optional<Vec3> from = vectorIn(value.substr(0, comma));
    const std::optional<Vec3> to = vectorIn(value.substr(comma + 1));
    if (from && to) value = vectorText(motion * *from) + ", " + vectorText(motion * *to);
    return;
  }
  const std::optional<Vec3> vector = vectorIn(value);
  if (!vector) return;
  const auto store = [&](const Vec3& moved) {
    value = value.starts_with('[') ? '[' + vectorText(moved) + ']' : vectorText(moved);
  };
  if (role == KeyRole::Point || role == KeyRole::TwoPoints) store(motion * *vector);
  if (motion.linear().isIdentity(0)) return;
  if (role == KeyRole::Direction) store(motion.linear() * *vector);
  if (role == KeyRole::Angles) store(turnedAngles(*vector, motion.linear()));
}

/// Left 4 Dead keeps the way that a ladder faces in three keys.
void turnLadderNormal(Entity& entity, const Eigen::Matrix3d& turn) {
  constexpr std::array kKeys{"normal.x", "normal.y", "normal.z"};
  Vec3 normal;
  for (int axis = 0; axis < 3; ++axis) normal[axis] = entity.number(kKeys.at(axis)).value_or(0);
  if (normal == Vec3::Zero()) return;
  normal = turn * normal;
  for (int axis = 0; axis < 3; ++axis) entity.set(kKeys.at(axis), numberText(normal[axis]));
}

}  // namespace

bool isWorkedIntoWorld(const Entity& entity) {
  constexpr std::array<std::string_view, 10> kClasses{
      "worldspawn",          "func_group",    "func_detail",     "func_detail_wall", "func_detail_fence",
      "func_detail_blocker", "func_occluder", "func_viscluster", "func_ladder",      "func_areaportal"};
  return entity.is("func_areaportalwindow") || entity.is("func_areaportal_oneway") || entity.is(kImportanceClass) ||
         std::ranges::any_of(kClasses, [&](std::string_view name) { return entity.is(name); });
}

void moveEntity(MapEntity& read, const MapFile& file, const KeyRoles& roles, const Eigen::Affine3d& motion,
                Family family) {
  if (motion.matrix().isIdentity(0)) return;
  Entity& entity = read.entity;
  // Source turns a brush entity's model by its angles as the game runs, so that doors and trains keep their own axes.
  const bool turnsInGame = family == Family::Source && !isWorkedIntoWorld(entity);
  const bool hasOrigin = !entity.value("origin").empty();
  const Vec3 pivot = pivotOf(read, file);
  if (!hasOrigin && (turnsInGame || !read.hasBrushes)) entity.set("origin", "0 0 0");
  if (turnsInGame && pivot != entity.origin()) entity.set("origin", vectorText(pivot));

  if (!motion.linear().isIdentity(0)) {
    for (const std::string& key : roles.impliedAngles()) {
      if (entity.value(key).empty()) entity.set(key, "0 0 0");
    }
    if (facesSomewhere(read, family)) turnEntity(entity, roles, motion.linear(), family);
    turnLadderNormal(entity, motion.linear());
  }
  // Where the brushes themselves turn, an origin of 0 says that they are in the world's coordinates.
  const bool keepsOrigin = !turnsInGame && read.hasBrushes && entity.origin() == Vec3::Zero();
  for (Entity::Pair& pair : entity.pairs) {
    if (equalIgnoringCase(pair.key, "angles") || (keepsOrigin && equalIgnoringCase(pair.key, "origin"))) continue;
    moveValue(pair.value, roles.of(pair.key), motion);
  }
  const Eigen::Affine3d ofBrushes =
      turnsInGame ? Eigen::Affine3d(Eigen::Translation3d(entity.origin() - pivot)) : motion;
  for (MapBrush& brush : read.brushes) brush.transform(ofBrushes);
}

}  // namespace mapc
