#include <algorithm>

#include "frontend/light_parts.h"
#include "frontend/light_plans.h"
#include "frontend/quake_light_keys.h"
#include "frontend/quake_lights.h"
#include "geometry/bounds_tree.h"
#include "support/text.h"

#include <tbb/parallel_for.h>

namespace mapc {
namespace {

/// The rules that an entity or group gives its faces, whatever their textures.
struct OwnerRules {
  FaceRules face;
  float alpha = 1;
  bool bounces = true;
  std::optional<bool> isTwoSided;
  std::vector<std::string> withoutMinLight;  ///< Textures, in lower case.
};

Smoothing smoothingOf(const QuakeKeys& keys, const QuakeKeys& global) {
  const int group = keys.integer({"phong_group"});
  const QuakeKeys& switched = keys.has({"phong"}) || keys.has({"phong_angle"}) ? keys : global;
  const auto isOff = [](const QuakeKeys& owner) { return owner.has({"phong"}) && !owner.isOn({"phong"}); };
  if (isOff(keys) || isOff(global)) return {};
  float angle = (keys.has({"phong_angle"}) ? keys : global).number({"phong_angle"}, 0, 0, 180);
  if (angle == 0 && (switched.isOn({"phong"}) || group != 0)) angle = 89;
  const float concave = keys.number({"phong_angle_concave"}, 0, 0, 180);
  return {cosineOf(angle), cosineOf(concave > 0 ? concave : angle), group};
}

Rgb minLightOf(const QuakeKeys& keys, const QuakeKeys& global) {
  const float everywhere = global.number({"light", "minlight"}, 0, 0);
  const float own = keys.number({"minlight"});
  const QuakeKeys& coloured = own > everywhere && keys.has({"minlight_color", "mincolor"}) ? keys : global;
  return std::max(own, everywhere) / kQuakeWhite * coloured.colour({"minlight_color", "mincolor"});
}

/// 0 where the entity's shadow cannot be switched.
int shadowStyleOf(const QuakeKeys& keys, const World& world, Diagnostics& diagnostics) {
  if (keys.isOn({"switchableshadow"})) return keys.integer({"switchshadstyle"});
  const std::string_view name = keys.entity().value("targetname");
  for (const Entity& other : world.entities) {
    if (!name.empty() && other.value("_switchableshadow_target") == name && isLightClass(other))
      return QuakeKeys(other, diagnostics).integer({"style"});
  }
  return 0;
}

Shadow shadowOf(const QuakeKeys& keys, int model, const World& world, Diagnostics& diagnostics) {
  Shadow shadow;
  shadow.model = model;
  shadow.channels = keys.integer({"object_channel_mask"}, kMainChannel);
  shadow.style = model == 0 ? 0 : std::clamp(shadowStyleOf(keys, world, diagnostics), 0, kNoStyle - 1);
  shadow.isSolidToOwnModel = true;
  const bool castsUnasked =
      model == 0 ? !keys.entity().is("func_detail_illusionary") : shadow.style != 0 || shadow.channels != kMainChannel;
  if (keys.choice({"shadow"}, castsUnasked)) {
    shadow.falls = Shadow::Falls::Everywhere;
  } else if (keys.isOn({"shadowself", "selfshadow"})) {
    shadow.falls = Shadow::Falls::OnOwnModel;
  } else if (keys.isOn({"shadowworldonly"})) {
    shadow.falls = Shadow::Falls::OnWorld;
  }
  return shadow;
}

OwnerRules ownerRules(const Entity& owner, int model, const World& world, Diagnostics& diagnostics) {
  const QuakeKeys keys(owner, diagnostics);
  const QuakeKeys global(world.entities.front(), diagnostics);
  OwnerRules rules;
  FaceRules& face = rules.face;
  face.shadow = shadowOf(keys, model, world, diagnostics);
  face.reception.model = model;
  // Each bounce lamp is a point, whose light changes faster than that of a whole face would.
  face.patchScale = 0.75F;
  face.reception.channels = keys.isOn({"lightignore"}) ? 0 : face.shadow.channels;
  face.smoothing = smoothingOf(keys, global);
  face.canBeRaised = keys.integer({"minlight"}) != -1;
  if (face.canBeRaised) face.minLight = minLightOf(keys, global);
  // It is stated as it would be stored with the usual range, which halves it.
  if (const float most = (keys.isOn({"maxlight"}) ? keys : global).number({"maxlight"}); most > 0)
    face.maxLight = 2 * most / kQuakeWhite;
  face.canBeBuried = model == 0 || (face.shadow.channels & kMainChannel) != 0;
  face.takesDirt = keys.choice({"dirt"}, true) && face.canBeBuried;

  rules.alpha = keys.number({"light_alpha"}, model == 0 ? 1 : keys.number({"alpha"}, 1), 0, 1);
  // To the game, an alpha of 0 means that none was given.
  if (rules.alpha == 0 && !keys.has({"light_alpha"})) rules.alpha = 1;
  rules.bounces = keys.integer({"bounce"}) != -1;
  if (keys.has({"light_twosided"})) rules.isTwoSided = keys.isOn({"light_twosided"});
  for (const Entity::Pair& pair : owner.pairs) {
    if (lowerCase(pair.key).starts_with("_minlight_exclude")) rules.withoutMinLight.push_back(lowerCase(pair.value));
  }
  return rules;
}

FaceRules faceRules(const OwnerRules& owner, const Texinfo& texinfo, const Texture& texture, const Rgb& colour,
                    float colourShare) {
  FaceRules rules = owner.face;
  Shadow& shadow = rules.shadow;
  const bool isLiquid = hasAny(texinfo.flags, SurfaceFlags::Warp);
  const bool isGlass = owner.alpha < 1;
  shadow.isCutOut = isCutOut(texture);
  if (isGlass) shadow.tint = (1 + owner.alpha * (colour - 1)).max(1e-6F);
  if (isLiquid && shadow.model == 0 && !isGlass) shadow.falls = Shadow::Falls::Nowhere;
  shadow.stopsBounce = shadow.falls == Shadow::Falls::Everywhere && (shadow.channels & kMainChannel) != 0 &&
                       shadow.style == 0 && !isGlass;
  if (owner.bounces && shadow.isPlain()) rules.reflectivity = (1 - colourShare) * 127 / 255 + colourShare * colour;

  rules.reception.isTwoSided = owner.isTwoSided.value_or(isLiquid || isGlass);
  rules.keepsLightmap = !equalIgnoringCase(texture.name, "trigger");
  rules.takesDirt &= !isLiquid;
  // The inner faces of a cut-out look into its own solid.
  rules.canBeBuried &= !(shadow.isCutOut && shadow.model == 0);
  if (isLiquid) rules.smoothing.group = ~rules.smoothing.group;
  if (std::ranges::count(owner.withoutMinLight, lowerCase(texture.name)) > 0) {
    rules.minLight.setZero();
    rules.canBeRaised = false;
  }
  return rules;
}

/// A fence is a solid like any other in the file, but what lies in it is seen and needs light. That is known by the
/// fence's faces nearby, or, where it has none, by having been kept although it looks into nothing but solid.
void uncoverFacesInFences(const World& world, std::span<const Entity* const> ownerOfFace, LightPlan& plan) {
  // A fence often has only its front drawn.
  constexpr double kFenceDepth = 16;
  if (world.models.empty()) return;
  const Range faces = world.models.front().faces;
  std::vector<Bounds> boxes;
  for (int index = faces.first; index < faces.end(); ++index) {
    if (ownerOfFace[index]->is("func_detail_fence"))
      boxes.push_back(grown(boundsOf(world.windingOf(world.faces[index])), kFenceDepth));
  }
  const BoundsTree fences(boxes);
  const Tree tree = world.treeOf(world.models.front());
  tbb::parallel_for(faces.first, faces.end(), [&](int index) {
    const Winding winding = world.windingOf(world.faces[index]);
    if (winding.size() < 3) return;
    const Vec3 normal = world.plane(world.faces[index].plane).normal;
    bool isOpen = tree.leaves[tree.leafBefore(winding, normal)].isOpen();
    if (!isOpen)
      tree.forEachLeafFacing(winding, normal, [&](int leaf, const Winding&) { isOpen |= tree.leaves[leaf].isOpen(); });
    if (!isOpen || !fences.touching(boundsOf(winding)).empty()) plan.faces[index].canBeBuried = false;
  });
}

void addWorldRules(const QuakeKeys& global, LightPlan& plan) {
  plan.softness = 1;
  plan.smoothsByArea = true;
  plan.tone = {.white = kQuakeWhite,
               .scale = global.number({"range"}, 0.5, 0, 100),
               .exponent = 1 / global.number({"gamma"}, 1, 0.01, 100)};

  plan.bounces = std::clamp(global.integer({"bounce"}), 0, 100);
  plan.stylesBounce = global.isOn({"bouncestyled"});
  // A lamp grows no brighter within 128 units.
  const float fade = global.number({"dist"}, 1, 1e-4, 100);
  Light lamp;
  lamp.kind = Light::Kind::Spot;
  lamp.intensity.setConstant(global.number({"bouncescale"}, 1, 0, 100) / 2);
  lamp.falloff = {.quadratic = fade * fade, .nearDistance = 128 / fade};
  plan.faceLamps = {lamp, 0.01F / kQuakeWhite};
}

}  // namespace

LightPlan planQuakeLight(const World& world, bool bouncesColour, Diagnostics& diagnostics) {
  LightPlan plan;
  const QuakeKeys global(world.entities.front(), diagnostics);
  addWorldRules(global, plan);

  const float colourShare = bouncesColour ? 1 : global.number({"bouncecolorscale"}, 0, 0, 1);
  std::vector<Rgb> colours;
  for (const Texture& texture : world.textures) colours.push_back(meanColourOf(texture, 1).colour);
  std::vector<OwnerRules> groups;
  for (const Entity& group : world.groups) groups.push_back(ownerRules(group, 0, world, diagnostics));

  plan.faces.resize(world.faces.size());
  std::vector<const Entity*> ownerOfFace(world.faces.size(), nullptr);
  const std::vector<const Entity*> entities = world.modelEntities();
  const Entity unused;
  for (int model = 0; model < countOf(world.models); ++model) {
    const Entity& entity = entities[model] != nullptr ? *entities[model] : unused;
    const OwnerRules own = ownerRules(entity, model, world, diagnostics);
    const Range faces = world.models[model].faces;
    ModelRules& rules = plan.models.emplace_back();
    if (model > 0) rules.placement.translate(entity.origin());
    const bool casts = own.face.shadow.isPlain() && own.alpha == 1;
    // Light passes a side that has no face, but a model with no faces at all is there only for its shadow.
    rules.hiddenSidesCast = casts && faces.count == 0;
    rules.isLitWhenBuried = model > 0;
    rules.buries = model == 0 || casts;
    for (int index = faces.first; index < faces.end(); ++index) {
      const World::Face& face = world.faces[index];
      const Texinfo& texinfo = world.texinfos[face.texinfo];
      const bool isGrouped = model == 0 && face.group != kNoGroup;
      ownerOfFace[index] = isGrouped ? &world.groups[face.group] : &entity;
      plan.faces[index] = faceRules(isGrouped ? groups[face.group] : own, texinfo, world.textures[texinfo.texture],
                                    colours[texinfo.texture], colourShare);
    }
  }
  uncoverFacesInFences(world, ownerOfFace, plan);
  addQuakeLights(world, ownerOfFace, plan, diagnostics);
  return plan;
}

}  // namespace mapc
