#include "pipeline/light_match.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/light_keys.h"
#include "frontend/light_parts.h"
#include "frontend/light_props.h"
#include "frontend/lights.h"
#include "support/text.h"

namespace mapc {
namespace {

void reportChange(const Entity& entity, std::string_view change, Diagnostics& diagnostics) {
  diagnostics.error("needs-light",
                    fmt::format("this {} {} since the light was baked; use --only-light", entity.className(), change),
                    entity.source, placeOf(entity.origin()));
}

/// Reports each of `wanted` that is not among `baked`, or else each of `baked` that is left over.
template <class Item, class Alike>
void compare(const std::vector<Item>& wanted, std::vector<Item> baked, const Alike& areAlike,
             Diagnostics& diagnostics) {
  bool isAnyNew = false;
  for (const Item& item : wanted) {
    const auto same = std::ranges::find_if(baked, [&](const Item& other) { return areAlike(item, other); });
    if (same != baked.end()) {
      baked.erase(same);
    } else {
      isAnyNew = true;
      reportChange(*item.entity, "is new or has changed", diagnostics);
    }
  }
  for (size_t i = 0; i < baked.size() && !isAnyNew; ++i)
    reportChange(*baked[i].entity, "has been removed", diagnostics);
}

/// The keys of an entity that bear on light.
struct BakedKeys {
  const Entity* entity;
  std::map<std::string, std::string> values;
};

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// For a key in lower case that does not name another entity.
bool isBakedKey(const Entity& entity, const std::string& key, Family family) {
  const bool isQuake = family == Family::Quake;
  const bool isOfLight = isLightKey(family, key) || (isQuake && isLightKey(family, '_' + key));
  if (isLightClass(entity)) {
    return isOfLight || isAmong(key, {"origin", "style", "angles", "angle", "pitch"}) ||
           (!isQuake && key == "classname");
  }
  if (entity.brushModel() || entity.is("worldspawn")) {
    if (key == (isQuake ? "switchshadstyle" : "style")) return entity.number(key).value_or(0) != 0;
    if (isQuake && key == "alpha") return entity.number(key) > 0 && entity.number(key) < 1;
    // A door has these for other ends.
    return isOfLight && !isAmong(key, {"wait", "delay", "angle", "mangle"});
  }
  if (isQuake) return false;
  if (castsModelShadow(entity)) {
    return isAmong(
        key, {"model", "origin", "angles", "angle", "scale", "xform", "body", "skin", "sequence", "zhlt_shadowmode"});
  }
  return key != "origin" && isAmong(lowerCase(entity.className()),
                                    {"info_texlights", "info_minlights", "info_smoothvalue", "info_translucent",
                                     "info_angularfade", "info_chopscale", "info_compile_parameters"});
}

BakedKeys bakedKeysOf(const Entity& entity, const std::vector<Entity>& all, Family family) {
  BakedKeys keys{&entity, {}};
  for (const auto& [written, value] : entity.pairs) {
    const std::string key = lowerCase(written);
    if (isAmong(key, {"light_origin", "zhlt_copylight"}) ||
        (isLightClass(entity) && isAmong(key, {"target", "_switchableshadow_target", "_fname"}))) {
      const Entity* target = findNamed(all, value);
      keys.values[key] = target == nullptr ? "" : target->value(target->brushModel() ? "model" : "origin");
      keys.values["origin"] = entity.value("origin");
    } else if (isBakedKey(entity, key, family)) {
      keys.values[key] = value;
    }
  }
  if (entity.brushModel() && !keys.values.empty()) {
    for (const char* key : {"model", "origin"}) keys.values[key] = entity.value(key);
  }
  return keys;
}

std::vector<BakedKeys> bakedKeysOf(const std::vector<Entity>& entities, Family family) {
  std::vector<BakedKeys> all;
  for (const Entity& entity : entities) {
    if (BakedKeys keys = bakedKeysOf(entity, entities, family); !keys.values.empty()) all.push_back(std::move(keys));
  }
  return all;
}

void checkSourceLight(const std::vector<Entity>& entities, const World& world, Diagnostics& diagnostics) {
  const auto report = [&](const Entity& entity, std::string_view change) { reportChange(entity, change, diagnostics); };
  for (const DynamicRange range : {DynamicRange::Low, DynamicRange::High}) {
    if (!world.lighting(range).isBaked()) continue;
    Diagnostics old;
    compare(
        readLights(entities, range, diagnostics), readLights(world.entities, range, old),
        [](const EntityLight& a, const EntityLight& b) { return shineAlike(a.light, b.light); }, diagnostics);
  }

  std::vector<const Entity*> owners = world.modelEntities();
  constexpr std::array kLightKeys{"_minlight",  Entity::kShadowKey, "_dirt",     "_dirtdepth",
                                  "_dirtscale", "_dirtgain",        "_dirtangle"};
  for (const Entity& entity : entities) {
    const int model = &entity == &entities.front() ? 0 : entity.brushModel().value_or(-1);
    if (model < 0 || model >= countOf(owners) || owners[model] == nullptr) continue;
    for (const char* key : kLightKeys) {
      if (entity.number(key).value_or(0) != owners[model]->number(key).value_or(0))
        report(entity, fmt::format("has changed its {}", key));
    }
    if (entity.asksForShadows() && entity.vector("angles") != owners[model]->vector("angles"))
      report(entity, "has turned, with its shadow,");
    owners[model] = nullptr;
  }
  for (const Entity* removed : owners) {
    if (removed != nullptr && removed->asksForShadows()) report(*removed, "has been removed, with its shadow,");
  }
}

}  // namespace

void checkBakedLight(const std::vector<Entity>& entities, const World& world, Diagnostics& diagnostics) {
  if (!world.isBaked()) return;
  if (world.family == Family::Source) {
    checkSourceLight(entities, world, diagnostics);
  } else {
    compare(
        bakedKeysOf(entities, world.family), bakedKeysOf(world.entities, world.family),
        [](const BakedKeys& a, const BakedKeys& b) { return a.values == b.values; }, diagnostics);
  }
}

}  // namespace mapc
