#include "frontend/vmf.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "assets/key_values.h"
#include "assets/untidy_text.h"
#include "assets/vmt.h"
#include "frontend/dispinfo.h"
#include "frontend/entity_keys.h"
#include "frontend/message_places.h"
#include "geometry/winding.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Shifting a lightmap by whole luxels changes nothing, but a huge shift would use up a float's digits.
constexpr double kLuxelWrap = 4096;

/// Hammer has no way to type a line break. Valve's compiler makes one of \n in any value, which ruins paths.
void breakLinesOfText(Entity& entity) {
  if (!entity.is("game_text") && !entity.is("point_worldtext")) return;
  for (auto& [key, value] : entity.pairs) {
    if (!equalIgnoringCase(key, "message")) continue;
    boost::replace_all(value, "\\n", "\n");
  }
}

class VmfParser {
 public:
  VmfParser(const std::string& file, const Target& target, Diagnostics& diagnostics)
      : map_{file, MapFile::Format::Vmf}, target_(target), diagnostics_(diagnostics) {}

  MapFile read(const KeyValue& root) && {
    for (const KeyValue& block : root.children) {
      if (block.isBlockNamed("world")) readWorld(block);
      if (block.isBlockNamed("entity")) readEntity(block);
      readWaterOverlays(block);
      if (block.isBlockNamed("hidden")) hidden_ += countOf(block.children);
      // Hammer has already hidden what is outside, and added brushes that seal the rest.
      if ((block.isBlockNamed("cordons") || block.isBlockNamed("cordon")) && block.text("active") == "1") {
        diagnostics_.warn("cordon", "a cordon is on, so this is only part of the map", sourceOf(block));
      }
    }
    if (!hasWorld_) throw MapError("not-a-map", "this is not a Hammer map: it has no world block", {map_.name});
    if (hidden_ > 0) diagnostics_.note("hidden", fmt::format("hidden objects left out: {}", hidden_), {map_.name});
    checkDecimalCommas(map_, diagnostics_);
    return std::move(map_);
  }

 private:
  [[nodiscard]] SourceRef sourceOf(const KeyValue& block) const { return {map_.name, block.line, idOf(block)}; }
  static int idOf(const KeyValue& block) { return parseInteger(block.text("id")).value_or(-1); }

  void readWorld(const KeyValue& block) {
    if (std::exchange(hasWorld_, true))
      throw MapError("not-a-map", "the map has a second world block", sourceOf(block));
    map_.entities.push_back({entityOf(block), brushesOf(block)});
    map_.entities.back().entity.set("classname", "worldspawn");
  }

  void readEntity(const KeyValue& block) {
    Entity entity = entityOf(block);
    if (entity.className().empty() || entity.is("worldspawn")) {
      diagnostics_.warn("no-classname", "entity skipped: it has no class of its own", entity.source,
                        placeOfOrigin(entity));
      return;
    }
    map_.entities.push_back(
        {std::move(entity), brushesOf(block), block.block("solid") != nullptr || block.block("hidden") != nullptr});
    for (const KeyValue& connections : block.children) {
      if (connections.isBlockNamed("connections") && target_.family == Family::Source)
        map_.entities.back().outputCount +=
            static_cast<int>(std::ranges::count(connections.children, false, &KeyValue::isBlock));
    }
  }

  /// Hammer keeps them in blocks within the world or an info_overlay_transition. Here each is an entity.
  void readWaterOverlays(const KeyValue& owner) {
    const KeyValue* transition = owner.block("overlaytransition");
    if (transition == nullptr) return;
    for (const KeyValue& data : transition->children) {
      if (!data.isBlockNamed("overlaydata")) continue;
      Entity& entity = map_.entities.emplace_back(MapEntity{entityOf(data)}).entity;
      entity.set("classname", "overlaydata");
      entity.source.editorId = idOf(owner);
    }
  }

  [[nodiscard]] Entity entityOf(const KeyValue& block) const {
    Entity entity{{}, sourceOf(block)};
    const bool isSource = target_.family == Family::Source;
    for (const KeyValue& pair : block.children) {
      const bool isId = equalIgnoringCase(pair.key, "id");
      if (!pair.isBlock && (isSource || !isId)) entity.set(isId ? "hammerid" : pair.key, pair.value);
    }
    if (isSource) breakLinesOfText(entity);
    for (const KeyValue& connections : block.children) {
      if (!connections.isBlockNamed("connections") || connections.children.empty()) continue;
      if (!isSource) {
        diagnostics_.warn("left-out", fmt::format("outputs left out, as {} has none", target_.name), entity.source,
                          placeOfOrigin(entity));
        break;
      }
      for (const KeyValue& output : connections.children) {
        if (!output.isBlock) entity.pairs.push_back({std::string(output.key), outputValue(output, entity)});
      }
    }
    return entity;
  }

  /// Newer editors separate an output's fields with a character that older games do not know.
  [[nodiscard]] std::string outputValue(const KeyValue& output, const Entity& owner) const {
    std::string value(output.value);
    if (target_.escapeSeparatesOutputs || value.find('\x1B') == std::string::npos) return value;
    if (value.find(',') == std::string::npos) {
      std::ranges::replace(value, '\x1B', ',');
    } else {
      diagnostics_.warn(
          "comma-in-output",
          fmt::format("a field of output {} holds a comma, which stock {} cannot read", output.key, target_.name),
          {map_.name, output.line, owner.source.editorId}, placeOfOrigin(owner));
    }
    return value;
  }

  std::vector<MapBrush> brushesOf(const KeyValue& owner) {
    std::vector<MapBrush> brushes;
    brushes.reserve(
        std::ranges::count_if(owner.children, [](const KeyValue& block) { return block.isBlockNamed("solid"); }));
    for (const KeyValue& block : owner.children) {
      if (block.isBlockNamed("hidden")) hidden_ += countOf(block.children);
      if (!block.isBlockNamed("solid")) continue;
      MapBrush brush{{}, {}, block.line, idOf(block)};
      brush.sides.reserve(block.children.size());
      const auto isRead = [&](const KeyValue& side) { return !side.isBlockNamed("side") || addSide(side, brush); };
      if (std::ranges::all_of(block.children, isRead)) brushes.push_back(std::move(brush));
    }
    return brushes;
  }

  /// Returns false where the side cannot be read.
  bool addSide(const KeyValue& block, MapBrush& brush) {
    std::array<double, 9> corners{};
    std::array<std::array<double, 5>, 2> axes{};
    if (!readNumbers(block, "plane", corners, brush)) return false;
    const std::array points{Vec3(corners.data()), Vec3(corners.data() + 3), Vec3(corners.data() + 6)};
    brush.bounds.extend(boundsOf(points));
    if (!readNumbers(block, "uaxis", axes[0], brush) || !readNumbers(block, "vaxis", axes[1], brush)) return false;
    double luxelSize = kDefaultLuxelSize;
    if (!block.text("lightmapscale").empty() && !readNumbers(block, "lightmapscale", {&luxelSize, 1}, brush))
      return false;
    if (luxelSize <= 0) luxelSize = kDefaultLuxelSize;

    MapSide side{.plane = {}, .line = block.line, .editorId = idOf(block)};
    side.texture = map_.numberOfTexture(materialNameOf(block.text("material")), side.line, brush.editorId);
    for (size_t i = 0; i < 2; ++i) {
      // "[x y z shift] scale". The lightmap moves with the texture.
      const Vec3 direction(axes[i].data());
      const double scale = axes[i][4] == 0 ? 1 : axes[i][4];
      side.texels[i] = axisOf(direction / scale, axes[i][3]);
      side.luxels[i] = axisOf(direction / luxelSize, std::fmod(axes[i][3] * scale / luxelSize, kLuxelWrap));
    }
    const double groups = parseNumber(block.text("smoothing_groups")).value_or(0);
    side.smoothingGroups = static_cast<uint32_t>(static_cast<int64_t>(std::clamp(groups, -0x1p31, 0x1p32)));
    if (const KeyValue* dispinfo = block.block("dispinfo")) {
      brush.isDisplacement = true;
      try {
        side.sculpting = readDispinfo(*dispinfo, {map_.name, 0, brush.editorId}, placeOf(centre(points)), diagnostics_);
      } catch (const MapError& error) {
        diagnostics_.add(error.diagnostic());
        return false;
      }
    }
    return map_.addSide(brush, points, std::move(side), diagnostics_);
  }

  /// A texture's numbers that are not finite become 0, so that it is reset like any that is smeared.
  bool readNumbers(const KeyValue& side, std::string_view key, std::span<double> numbers, const MapBrush& brush) {
    const KeyValue* pair = side.pair(key);
    if (pair != nullptr && parseNumbers(pair->value, numbers) == numbers.size()) return true;
    const Diagnostics::Place place = brush.bounds.isEmpty() ? Diagnostics::Place() : placeOf(brush.bounds.center());
    if (holdsNonFinite(side.text(key))) {
      std::ranges::fill(numbers, 0);
      if (key == "plane")
        diagnostics_.warn("bad-brush", kNonFinitePoint, {map_.name, brush.line, brush.editorId}, place);
      return key != "plane";
    }
    const std::string problem =
        pair == nullptr ? fmt::format("side {} has no {}", idOf(side), key)
                        : fmt::format("side {} has {} \"{:.100}\", where {} finite numbers with decimal points belong",
                                      idOf(side), key, pair->value, numbers.size());
    diagnostics_.error("bad-side", problem, {map_.name, pair == nullptr ? side.line : pair->line, brush.editorId},
                       place);
    return false;
  }

  MapFile map_;
  const Target& target_;
  Diagnostics& diagnostics_;
  bool hasWorld_ = false;
  int hidden_ = 0;
};

}  // namespace

MapFile parseVmf(std::string_view text, const std::string& file, const Target& target, Diagnostics& diagnostics) {
  return VmfParser(file, target, diagnostics).read(parseKeyValues(text, file, KeyValueSyntax::Strict));
}

}  // namespace mapc
