#include "pipeline/light_match.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/lights.h"

namespace mapc {

void checkBakedLight(const std::vector<Entity>& entities, const World& world, Diagnostics& diagnostics) {
  const auto report = [&](const Entity& entity, std::string_view change) {
    diagnostics.error("needs-light",
                      fmt::format("this {} {} since the light was baked; use --only-light", entity.className(), change),
                      entity.source, placeOf(entity.origin()));
  };
  for (const DynamicRange range : {DynamicRange::Low, DynamicRange::High}) {
    if (!world.lighting(range).isBaked()) continue;
    Diagnostics old;
    std::vector<EntityLight> baked = readLights(world.entities, range, old);
    bool isAnyNew = false;
    for (const EntityLight& wanted : readLights(entities, range, diagnostics)) {
      const auto same =
          std::ranges::find_if(baked, [&](const EntityLight& other) { return shineAlike(wanted.light, other.light); });
      if (same != baked.end()) {
        baked.erase(same);
      } else {
        isAnyNew = true;
        report(*wanted.entity, "is new or has changed");
      }
    }
    for (size_t i = 0; i < baked.size() && !isAnyNew; ++i) report(*baked[i].entity, "has been removed");
  }

  if (std::ranges::none_of(world.lightings, &Lighting::isBaked)) return;
  std::vector<const Entity*> owners = world.modelEntities();
  constexpr std::array kLightKeys{"_minlight", Entity::kShadowKey};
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

}  // namespace mapc
