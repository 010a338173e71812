#include "frontend/message_places.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "geometry/polytope.h"
#include "geometry/tolerances.h"

namespace mapc {
namespace {

/// Of the copies that instances make of one thing, the first stands for all.
class PlaceIndex {
 public:
  explicit PlaceIndex(const MapFile& map) {
    for (const MapEntity& read : map.entities) {
      entities_.emplace(keyOf(read.entity.source), &read);
      for (const MapBrush& brush : read.brushes) {
        const std::string& file = brush.file.empty() ? map.name : brush.file;
        brushes_.emplace(Key(file, brush.line, brush.editorId), &brush);
        for (const MapSide& side : brush.sides) {
          const SourceRef& firstUse = map.textures[side.texture].first;
          if (side.line == firstUse.line && file == firstUse.file) brushes_.emplace(keyOf(firstUse), &brush);
        }
      }
    }
  }

  [[nodiscard]] Diagnostics::Place at(const SourceRef& source) const {
    if (const auto read = entities_.find(keyOf(source)); read != entities_.end()) return placeOfEntity(*read->second);
    const auto brush = brushes_.find(keyOf(source));
    return brush != brushes_.end() ? placeOfBrush(*brush->second) : std::nullopt;
  }

 private:
  using Key = std::tuple<std::string_view, int, int>;
  static Key keyOf(const SourceRef& source) { return {source.file, source.line, source.editorId}; }

  std::map<Key, const MapEntity*> entities_;
  std::map<Key, const MapBrush*> brushes_;
};

bool lacksPlace(const Diagnostic& message) {
  return message.severity != Severity::Note && !message.place && message.source.line > 0;
}

}  // namespace

Diagnostics::Place placeOfOrigin(const Entity& entity) {
  const std::optional<Vec3> origin = entity.vector("origin");
  return origin ? placeOf(*origin) : Diagnostics::Place();
}

Diagnostics::Place placeOfBrush(const MapBrush& brush) {
  if (const Polytope solid = brush.polytope(); !solid.empty() && solid.bounds().sizes().maxCoeff() < kWorldExtent / 2)
    return placeOf(solid.bounds().center());
  return brush.bounds.isEmpty() ? Diagnostics::Place() : placeOf(brush.bounds.center());
}

Diagnostics::Place placeOfEntity(const MapEntity& read) {
  if (read.entity.is("worldspawn")) return std::nullopt;
  // Editors give some brush entities an origin of 0 0 0 wherever they are.
  if (!read.brushes.empty() && read.entity.origin() == Vec3::Zero()) return placeOfBrush(read.brushes.front());
  return placeOfOrigin(read.entity);
}

void addMissingPlaces(const MapFile& map, size_t first, Diagnostics& diagnostics) {
  if (std::ranges::none_of(std::span(diagnostics.all()).subspan(first), lacksPlace)) return;
  const PlaceIndex places(map);
  Diagnostics placed;
  for (Diagnostic message : diagnostics.all()) {
    if (placed.all().size() >= first && lacksPlace(message)) message.place = places.at(message.source);
    placed.add(std::move(message));
  }
  diagnostics = std::move(placed);
}

}  // namespace mapc
