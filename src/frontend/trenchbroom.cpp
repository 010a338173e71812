#include "frontend/trenchbroom.h"

#include <fmt/format.h>

#include <map>

#include "support/indices.h"

namespace mapc {
namespace {

bool asksToBeOmitted(const Entity& layer) { return layer.number("_tb_layer_omit_from_export").value_or(0) != 0; }

/// Layers and groups are func_groups, and each member names the one that it is directly in.
class Layers {
 public:
  explicit Layers(const MapFile& map) : world_(map.worldspawn()) {
    for (const MapEntity& each : map.entities) {
      if (!each.entity.value("_tb_type").empty()) containers_.emplace(each.entity.value("_tb_id"), &each.entity);
    }
  }

  /// Worldspawn stands for the default layer.
  [[nodiscard]] const Entity& layerOf(const Entity& entity) const {
    const Entity* at = &entity;
    for (size_t depth = 0; depth <= containers_.size() && at->value("_tb_type") != "_tb_layer"; ++depth) {
      const std::string_view group = at->value("_tb_group");
      const auto parent = containers_.find(group.empty() ? at->value("_tb_layer") : group);
      if (parent == containers_.end()) return world_;
      at = parent->second;
    }
    return *at;
  }

 private:
  const Entity& world_;
  std::map<std::string_view, const Entity*> containers_;
};

}  // namespace

void applyTrenchBroomKeys(MapFile& map, Diagnostics& diagnostics) {
  const Layers layers(map);
  std::vector<bool> isOmitted;
  for (const MapEntity& each : map.entities) {
    const Entity& layer = layers.layerOf(each.entity);
    isOmitted.push_back(asksToBeOmitted(layer));
    if (isOmitted.back() && &layer == &each.entity) {
      diagnostics.note("hidden",
                       fmt::format("layer '{}' is left out: it is marked \"omit from export\"",
                                   layer.is("worldspawn") ? "Default Layer" : layer.value("_tb_name")),
                       layer.source);
    }
  }
  std::vector<MapEntity> kept;
  for (size_t i = 0; i < isOmitted.size(); ++i) {
    MapEntity& each = map.entities[i];
    if (isOmitted[i]) each.brushes.clear();
    std::erase_if(each.entity.pairs, [](const Entity::Pair& pair) { return pair.key.starts_with("_tb_"); });
    if (!isOmitted[i] || each.entity.is("worldspawn")) kept.push_back(std::move(each));
  }
  map.entities = std::move(kept);
}

}  // namespace mapc
