#include "frontend/vmf.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "assets/key_values.h"
#include "assets/materials.h"
#include "frontend/level_builder.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Entities that only a compiler acts on, and mapc does not yet.
constexpr std::array<std::string_view, 16> kUnsupportedClasses{
    "env_cubemap",         "func_areaportal",         "func_areaportalwindow",
    "func_detail_blocker", "func_instance",           "func_instance_parms",
    "func_ladder",         "func_occluder",           "func_viscluster",
    "info_lighting",       "info_no_dynamic_shadow",  "info_overlay",
    "prop_detail",         "info_overlay_transition", "prop_detail_sprite",
    "prop_static"};

constexpr double kDefaultLuxelSize = 16;
/// Shifting a lightmap by whole luxels changes nothing, but a huge shift would use up a float's digits.
constexpr double kLuxelWrap = 4096;
/// In texels per unit.
constexpr double kFinestProjection = 1e9;
/// Games cut off or refuse a longer value.
constexpr size_t kLongestValue = 1023;

class VmfReader {
 public:
  VmfReader(const std::string& file, SearchPaths& content, const Target& target, Diagnostics& diagnostics)
      : file_(file),
        content_(content),
        target_(target),
        diagnostics_(diagnostics),
        builder_(file, target, diagnostics) {}

  Level read(const KeyValue& root) && {
    for (const KeyValue& block : root.children) {
      if (block.isBlockNamed("world")) readWorld(block);
      if (block.isBlockNamed("entity")) readEntity(block);
      if (block.isBlockNamed("hidden")) hidden_ += countOf(block.children);
      // Hammer has already hidden what is outside, and added brushes that seal the rest.
      if ((block.isBlockNamed("cordons") || block.isBlockNamed("cordon")) && block.text("active") == "1") {
        diagnostics_.warn("cordon", "a cordon is on, so this is only part of the map", sourceOf(block));
      }
    }
    if (!builder_.hasWorld()) throw MapError("not-a-map", "this is not a Hammer map: it has no world block", {file_});
    reportOmissions();
    return std::move(builder_).finish();
  }

 private:
  /// How many there are of something, and where the first is.
  struct Tally {
    int count = 0;
    SourceRef first;

    void add(const SourceRef& source) {
      if (count++ == 0) first = source;
    }
  };

  [[nodiscard]] SourceRef sourceOf(const KeyValue& block) const { return {file_, block.line, idOf(block)}; }
  static int idOf(const KeyValue& block) { return parseInteger(block.text("id")).value_or(-1); }

  void readWorld(const KeyValue& block) {
    if (builder_.hasWorld()) throw MapError("not-a-map", "the map has a second world block", sourceOf(block));
    builder_.addWorld(entityOf(block), brushesOf(block));
  }

  void readEntity(const KeyValue& block) {
    Entity entity = entityOf(block);
    const std::string className = lowerCase(entity.className());
    const bool hasBrushes = block.block("solid") != nullptr || block.block("hidden") != nullptr;
    if (className.empty() || className == "worldspawn") {
      diagnostics_.warn("no-classname", "entity skipped: it has no class of its own", entity.source);
    } else if (std::ranges::count(kUnsupportedClasses, className) > 0) {
      leftOut_[className].add(entity.source);
      // A prop may be all that keeps a room from being filled in.
      if (className.starts_with("prop_") || className == "info_lighting") builder_.addOccupant(entity);
    } else if (className == "func_detail") {
      builder_.addDetail(brushesOf(block));
    } else if (hasBrushes) {
      builder_.addBrushEntity(std::move(entity), brushesOf(block));
    } else {
      builder_.addPointEntity(std::move(entity));
    }
  }

  [[nodiscard]] Entity entityOf(const KeyValue& block) const {
    Entity entity{{}, sourceOf(block)};
    for (const KeyValue& pair : block.children) {
      if (!pair.isBlock) entity.set(equalIgnoringCase(pair.key, "id") ? "hammerid" : pair.key, pair.value);
    }
    for (const KeyValue& connections : block.children) {
      if (!connections.isBlockNamed("connections")) continue;
      for (const KeyValue& output : connections.children) {
        if (!output.isBlock) entity.pairs.push_back({std::string(output.key), outputValue(output)});
      }
    }
    for (Entity::Pair& pair : entity.pairs) {
      // A NUL would end the whole entity lump.
      std::erase_if(pair.key, [](char c) { return c == '\0'; });
      std::erase_if(pair.value, [](char c) { return c == '\0' || c == '\r'; });
      if (pair.value.size() > kLongestValue) {
        diagnostics_.warn("long-value",
                          fmt::format("{} has over {} bytes, which the game may not read", pair.key, kLongestValue),
                          entity.source);
      }
    }
    return entity;
  }

  /// Newer editors separate an output's fields with a character that older games do not know.
  [[nodiscard]] std::string outputValue(const KeyValue& output) const {
    std::string value(output.value);
    if (target_.escapeSeparatesOutputs || value.find('\x1B') == std::string::npos) return value;
    if (value.find(',') == std::string::npos) {
      std::ranges::replace(value, '\x1B', ',');
    } else {
      diagnostics_.warn(
          "comma-in-output",
          fmt::format("a field of output {} holds a comma, which stock {} cannot read", output.key, target_.name),
          {file_, output.line});
    }
    return value;
  }

  std::vector<Brush> brushesOf(const KeyValue& owner) {
    std::vector<Brush> brushes;
    for (const KeyValue& block : owner.children) {
      if (block.isBlockNamed("hidden")) hidden_ += countOf(block.children);
      if (!block.isBlockNamed("solid")) continue;
      if (std::optional<Brush> brush = brushOf(block)) brushes.push_back(std::move(*brush));
    }
    return brushes;
  }

  std::optional<Brush> brushOf(const KeyValue& solid) {
    Brush brush;
    brush.line = solid.line;
    brush.editorId = idOf(solid);
    brush.sides.reserve(solid.children.size());
    const char* unsupported = nullptr;
    for (const KeyValue& block : solid.children) {
      if (!block.isBlockNamed("side")) continue;
      const int material = materialOf(block);
      if (block.block("dispinfo") != nullptr) unsupported = "displacement brush";
      if (hasAny(builder_.material(material).contents, Contents::Liquid)) unsupported = "water brush";
      if (!addSide(block, material, brush)) return std::nullopt;
    }
    if (unsupported == nullptr) return brush;
    leftOut_[unsupported].add(sourceOf(solid));
    return std::nullopt;
  }

  /// Returns false where the side cannot be read.
  bool addSide(const KeyValue& block, int material, Brush& brush) {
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

    const Vec3 normal = (points[0] - points[1]).cross(points[2] - points[1]);
    if (!std::isnormal(normal.squaredNorm())) {
      diagnostics_.warn("bad-brush", fmt::format("side {} skipped: its three points lie on a line", idOf(block)),
                        {file_, block.line, brush.editorId}, placeOf(points[0]));
      return true;
    }
    Side side{Plane::through(points[1], normal.normalized())};
    Texinfo texinfo{{}, {}, builder_.material(material).flags, material};
    for (size_t i = 0; i < 2; ++i) {
      // "[x y z shift] scale". The lightmap moves with the texture.
      const double scale = axes[i][4] == 0 ? 1 : axes[i][4];
      for (size_t c = 0; c < 3; ++c) {
        texinfo.texels[i].direction[c] = static_cast<float>(axes[i][c] / scale);
        texinfo.luxels[i].direction[c] = static_cast<float>(axes[i][c] / luxelSize);
      }
      texinfo.texels[i].offset = static_cast<float>(axes[i][3]);
      texinfo.luxels[i].offset = static_cast<float>(std::fmod(axes[i][3] * scale / luxelSize, kLuxelWrap));
      if (!(texinfo.texels[i].vector().norm() + texinfo.luxels[i].vector().norm() < kFinestProjection) ||
          !std::isfinite(texinfo.texels[i].offset + texinfo.luxels[i].offset)) {
        diagnostics_.error("bad-side",
                           fmt::format("side {} has a texture or lightmap scale or shift beyond all use", idOf(block)),
                           {file_, block.line, brush.editorId}, placeOf(points[0]));
        return false;
      }
    }
    side.texinfo = builder_.addTexinfo(texinfo, side.plane);
    const double groups = parseNumber(block.text("smoothing_groups")).value_or(0);
    side.smoothingGroups = static_cast<uint32_t>(static_cast<int64_t>(std::clamp(groups, -0x1p31, 0x1p32)));
    side.editorId = idOf(block);
    brush.sides.push_back(std::move(side));
    return true;
  }

  bool readNumbers(const KeyValue& side, std::string_view key, std::span<double> numbers, const Brush& brush) {
    const KeyValue* pair = side.pair(key);
    if (pair != nullptr && parseNumbers(pair->value, numbers) == numbers.size()) return true;
    const std::string problem =
        pair == nullptr ? fmt::format("side {} has no {}", idOf(side), key)
                        : fmt::format("side {} has {} \"{:.100}\", where {} finite numbers with decimal points belong",
                                      idOf(side), key, pair->value, numbers.size());
    diagnostics_.error("bad-side", problem, {file_, pair == nullptr ? side.line : pair->line, brush.editorId},
                       brush.bounds.isEmpty() ? Diagnostics::Place() : placeOf(brush.bounds.center()));
    return false;
  }

  int materialOf(const KeyValue& side) {
    const std::string name = contentPath(side.text("material"));
    const auto [entry, isNew] = materials_.try_emplace(name);
    if (!isNew) return entry->second;
    if (countOf(name) > target_.limits.textureNameLength) {
      diagnostics_.error(
          "limit",
          fmt::format("the material name '{}' is longer than {} bytes", name, target_.limits.textureNameLength),
          sourceOf(side));
    }
    std::optional<Material> material;
    try {
      material = loadMaterial(name, content_);
      if (!material) missing_.emplace(name, sourceOf(side));
    } catch (const MapError& error) {
      diagnostics_.warn("bad-asset", fmt::format("material '{}' is taken as a plain solid: {}", name, error.what()),
                        error.diagnostic().source);
    }
    return entry->second = builder_.addMaterial(material.value_or(placeholderMaterial(name)));
  }

  void reportOmissions() {
    if (!missing_.empty()) {
      std::vector<std::string_view> names;
      for (const auto& [name, source] : missing_) names.push_back(name);
      diagnostics_.warn(
          "missing-materials",
          fmt::format("materials not found, and taken as plain solids ({}): {}", names.size(), fmt::join(names, ", ")),
          missing_.begin()->second);
    }
    for (const auto& [what, tally] : leftOut_) {
      diagnostics_.warn("left-out",
                        fmt::format("left out, as mapc does not compile them yet: {} x {}", tally.count, what),
                        tally.first);
    }
    if (hidden_ > 0) diagnostics_.note("hidden", fmt::format("hidden objects left out: {}", hidden_), {file_});
  }

  const std::string& file_;
  SearchPaths& content_;
  const Target& target_;
  Diagnostics& diagnostics_;
  LevelBuilder builder_;
  std::unordered_map<std::string, int> materials_;
  std::map<std::string, SourceRef> missing_;
  std::map<std::string, Tally> leftOut_;
  int hidden_ = 0;
};

}  // namespace

Level readVmf(std::string_view text, const std::string& file, SearchPaths& content, const Target& target,
              Diagnostics& diagnostics) {
  return VmfReader(file, content, target, diagnostics).read(parseKeyValues(text, file, KeyValueSyntax::Strict));
}

}  // namespace mapc
