#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "inspect/diff.h"
#include "lumps/prop_lumps.h"
#include "support/text.h"

namespace mapc {
namespace {

std::string textOf(const Vec3f& vector) {
  return fmt::format("{:g}", fmt::join(placeOf((100 * vector.cast<double>()).array().round() / 100), " "));
}

/// Their keys are in lower case and in order, but for the repeats of one, such as outputs.
std::vector<Entity> comparableOf(const World& world) {
  std::vector<Entity> entities = world.entities;
  for (Entity& entity : entities) {
    if (const int model = entity.brushModel().value_or(0); model > 0 && model < countOf(world.models)) {
      entity.set("model", fmt::format("brushes from {} to {}", textOf(world.models[model].min.array().round()),
                                      textOf(world.models[model].max.array().round())));
    }
  }
  for (const StaticProp& prop : readStaticProps(world)) {
    entities.push_back({{{"classname", "prop_static"},
                         {"model", contentPath(prop.model)},
                         {"origin", textOf(prop.origin)},
                         {"angles", textOf(prop.angles)},
                         {"skin", std::to_string(prop.skin)},
                         {"solid", std::to_string(static_cast<int>(prop.solidity))},
                         {"uniformscale", fmt::format("{:g}", prop.scale)},
                         {"fade", fmt::format("{:g}", fmt::join(prop.fade, " "))},
                         {"rendercolor", fmt::format("{}", fmt::join(prop.tint, " "))},
                         {"flags", std::to_string(prop.flags)}}});
  }
  for (Entity& entity : entities) {
    for (Entity::Pair& pair : entity.pairs) pair.key = lowerCase(pair.key);
    std::ranges::stable_sort(entity.pairs, {}, &Entity::Pair::key);
  }
  return entities;
}

std::vector<EntityChange::Key> changedKeys(const Entity& before, const Entity& after) {
  std::vector<Entity::Pair> added = after.pairs;
  std::vector<EntityChange::Key> keys;
  for (const Entity::Pair& pair : before.pairs) {
    const auto same = std::ranges::find(added, pair);
    same != added.end() ? void(added.erase(same)) : keys.push_back({pair.key, pair.value, {}});
  }
  for (const Entity::Pair& pair : added) {
    const auto old =
        std::ranges::find_if(keys, [&](const EntityChange::Key& key) { return key.name == pair.key && !key.after; });
    (old != keys.end() ? *old : keys.emplace_back(EntityChange::Key{pair.key, {}, {}})).after = pair.value;
  }
  return keys;
}

/// What two entities must share to be taken for one. Empty for an entity that the rule says nothing of.
using Mark = std::vector<std::string>;

Mark allKeysBut(const Entity& entity, std::string_view except) {
  Mark mark{""};
  for (const auto& [key, value] : entity.pairs) {
    if (key != except) mark.insert(mark.end(), {key, value});
  }
  return mark;
}

Mark classAnd(const Entity& entity, std::string_view key) {
  return entity.value(key).empty() ? Mark() : Mark{std::string(entity.className()), std::string(entity.value(key))};
}

/// The surest first.
constexpr std::array<Mark (*)(const Entity&), 8> kRules{
    [](const Entity& entity) { return allKeysBut(entity, ""); },
    [](const Entity& entity) { return entity.is("worldspawn") ? Mark{""} : classAnd(entity, "hammerid"); },
    [](const Entity& entity) { return allKeysBut(entity, "hammerid"); },
    [](const Entity& entity) { return classAnd(entity, "origin"); },
    [](const Entity& entity) { return allKeysBut(entity, "origin"); },
    [](const Entity& entity) { return classAnd(entity, "model"); },
    [](const Entity& entity) { return allKeysBut(entity, "model"); },
    [](const Entity& entity) { return classAnd(entity, "targetname"); },
};

}  // namespace

std::vector<EntityChange> diffEntities(const World& before, const World& after) {
  const std::vector<Entity> old = comparableOf(before);
  const std::vector<Entity> now = comparableOf(after);
  std::vector<int> matches(old.size(), -1);
  std::vector<bool> isMatched(now.size());
  for (const auto& markOf : kRules) {
    std::multimap<Mark, int> waiting;
    for (int index = 0; index < countOf(now); ++index) {
      if (!isMatched[index]) waiting.emplace(markOf(now[index]), index);
    }
    waiting.erase(Mark());
    for (size_t index = 0; index < old.size(); ++index) {
      if (matches[index] >= 0) continue;
      const auto [first, end] = waiting.equal_range(markOf(old[index]));
      if (first == end) continue;
      matches[index] = first->second;
      isMatched[first->second] = true;
      waiting.erase(first);
    }
  }

  std::vector<EntityChange> changes;
  for (size_t index = 0; index < old.size(); ++index) {
    if (matches[index] < 0) {
      changes.push_back({old[index], {}});
    } else if (std::vector<EntityChange::Key> keys = changedKeys(old[index], now[matches[index]]); !keys.empty()) {
      changes.push_back({old[index], now[matches[index]], std::move(keys)});
    }
  }
  for (size_t index = 0; index < now.size(); ++index) {
    if (!isMatched[index]) changes.push_back({{}, now[index]});
  }
  return changes;
}

}  // namespace mapc
