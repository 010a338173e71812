#include "radiosity/light_sources.h"

#include <algorithm>

#include "support/text.h"

namespace mapc {
namespace {

/// A lamp that lies on a wall is moved this far at most.
constexpr double kNudge = 3;
/// Less light than this shows nowhere.
constexpr float kUnseen = 1e-4F;

bool isLamp(const Light& light) { return light.kind == Light::Kind::Point || light.kind == Light::Kind::Spot; }

void findBlocker(const LitScene& scene, const RayPacket& ray, MissedLight& miss) {
  miss.at = ray.hitPoint(0);
  const int tag = scene.tagHit(ray, 0);
  miss.reason = tag >= 0 ? MissedLight::Reason::Face : MissedLight::Reason::HiddenSide;
  if (tag >= 0) miss.blocker = scene.receivers[tag].face;
  if (!scene.props.owns(ray.triangle[0])) return;
  miss.reason = MissedLight::Reason::Prop;
  while (scene.props.firstTriangleOf(miss.blocker + 1) <= ray.triangle[0]) ++miss.blocker;
}

}  // namespace

LightSources::LightSources(const LitScene& scene, std::span<const Light> lights) : scene_(scene), lights_(lights) {
  const World& world = scene.world;
  std::vector<std::pair<int, Vec3>> unclaimed;
  for (int index = 0; index < countOf(world.entities); ++index) {
    if (lowerCase(world.entities[index].className()).starts_with("light"))
      unclaimed.emplace_back(index, world.entities[index].origin());
  }
  for (int index = 0; index < countOf(lights); ++index) {
    const Light& light = lights[index];
    // Lights are in the order of their entities, which tells apart those that share a place.
    const auto own = !isLamp(light) ? unclaimed.end() : std::ranges::find_if(unclaimed, [&](const auto& entity) {
      return (entity.second - light.origin.cast<double>()).norm() < kNudge;
    });
    // The copies that soften a lamp, or that stand on each face of a texture, follow each other.
    const bool isCopy = own == unclaimed.end() && index > 0 && isLamp(light) && isLamp(lights[index - 1]) &&
                        light.style == lights[index - 1].style &&
                        (light.intensity == lights[index - 1].intensity).all();
    firsts_.push_back(isCopy ? firsts_.back() : index);
    entities_.push_back(isCopy ? entities_.back() : own != unclaimed.end() ? own->first : -1);
    if (own != unclaimed.end()) unclaimed.erase(own);
  }

  std::vector<Bounds> boxes;
  for (int face = 0; face < countOf(world.faces); ++face) {
    const Glow& glow = scene.plan.faces[face].glow;
    if ((glow.colour.max(glow.secondColour) <= 0).all() || world.faces[face].edges.count < 3) continue;
    Receiver& surface = glowing_.emplace_back(world, scene.plan, face, std::span<const Vec3f>());
    if (world.faces[face].displacement >= 0)
      surface.bounds = boundsOf(scene.terrains[world.faces[face].displacement].mesh.points);
    boxes.push_back(grown(surface.bounds, 1));
  }
  glowingTree_ = BoundsTree(boxes);
}

int LightSources::textureAt(const Vec3& point) const {
  const auto distance = [&](const Receiver& surface) {
    return surface.bounds.exteriorDistance(point) +
           std::abs(surface.normal.cast<double>().dot(point - surface.winding.front()));
  };
  const std::vector<int> near = glowingTree_.touching(Bounds(point));
  const Receiver& nearest =
      near.empty()
          ? *std::ranges::min_element(glowing_, {}, distance)
          : glowing_[*std::ranges::min_element(near, {}, [&](int index) { return distance(glowing_[index]); })];
  return scene_.world.texinfos[scene_.world.faces[nearest.face].texinfo].texture;
}

LightSources::Id LightSources::idOf(const Light& light) const {
  if (light.kind == Light::Kind::Surface) return {LightCause::Glow, textureAt(light.origin.cast<double>())};
  if (light.kind == Light::Kind::Sun && light.isOneOfMany) return {LightCause::Dome, 0};
  return {isLamp(light) ? LightCause::Lamp : LightCause::Sun, firsts_[&light - lights_.data()]};
}

LightShare LightSources::shareOf(const Light& light) const {
  const auto [cause, number] = idOf(light);
  const int subject = cause == LightCause::Glow ? number : cause == LightCause::Lamp ? entities_[number] : -1;
  return {cause, subject, Rgb::Zero(), light.kind == Light::Kind::Sun ? Vec3f(-light.direction) : light.origin};
}

MissedLight whyMissed(const LitScene& scene, const DirectLight& direct, const Light& light, int range,
                      const Receiver& receiver, const Vec3f& position, const Vec3f& normal) {
  using enum MissedLight::Reason;
  MissedLight miss{{LightCause::Lamp}, Channel};
  if ((light.channels & receiver.rules->reception.channels) == 0) return miss;
  SampleBlock block;
  block.reception = receiver.rules->reception;
  block.set(0, position, {normal, {}, {}, {}});
  LightWeights weights;
  RayPacket ray;
  const bool isSun = light.kind == Light::Kind::Sun;
  if (weighLight(light, block, weights, ray) == 0 || weights.maps[0][0] * light.peak() < kUnseen) {
    const Vec3f way = isSun ? light.direction : Vec3f((position - light.origin).normalized());
    const bool isAimed = light.kind == Light::Kind::Spot || light.kind == Light::Kind::Surface;
    miss.reason = way.dot(normal) >= 0 ? Behind : isAimed && way.dot(light.direction) <= light.cosOuter ? Cone : Faint;
    return miss;
  }
  miss.source.light = weights.maps[0][0] * light.intensityIn(range);
  if (isSun || (light.shadowChannels & kMainChannel) != 0) {
    scene.rays.intersect(ray, 1);
    const bool isInSky = LitScene::isSky(scene.tagHit(ray, 0));
    if (ray.triangle[0] >= 0 && !(isSun && isInSky)) {
      findBlocker(scene, ray, miss);
      return miss;
    }
    if (isSun && (!isInSky || (light.skyTexture >= 0 && scene.tagHit(ray, 0) != LitScene::kSky - light.skyTexture))) {
      miss.reason = NoSky;
      return miss;
    }
  }
  miss.reason = direct.mayLight(light, receiver) ? Screen : Pvs;
  return miss;
}

}  // namespace mapc
