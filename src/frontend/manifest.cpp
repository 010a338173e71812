#include "frontend/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "assets/key_values.h"
#include "assets/search_paths.h"
#include "frontend/instance_motion.h"
#include "frontend/instances.h"
#include "frontend/region.h"
#include "frontend/vmf.h"
#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

bool isOn(const KeyValue& block, std::string_view key) { return parseInteger(block.text(key)).value_or(0) != 0; }

/// Hammer keeps each user's settings beside the maps, under the name that they log in with.
std::optional<fs::path> preferencesOf(const fs::path& manifest) {
  for (const char* variable : {"USERNAME", "USER"}) {
    const char* user = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets variables
    if (user != nullptr) return CaselessFinder().findFile(folderOfManifest(manifest), std::string(user) + ".vmm_prefs");
  }
  return std::nullopt;
}

std::vector<Bounds> activeBoxes(const KeyValue& cordons, const std::string& file) {
  std::vector<Bounds> boxes;
  for (const KeyValue& cordon : cordons.children) {
    if (!cordon.isBlockNamed("cordon") || !isOn(cordon, "active")) continue;
    for (const KeyValue& box : cordon.children) {
      if (!box.isBlockNamed("box")) continue;
      Bounds& bounds = boxes.emplace_back();
      if (parseNumbers(box.text("mins"), {bounds.min().data(), 3}) != 3U ||
          parseNumbers(box.text("maxs"), {bounds.max().data(), 3}) != 3U)
        throw MapError("bad-number", "a cordon's mins and maxs take three numbers each", {file, box.line});
    }
  }
  return boxes;
}

}  // namespace

fs::path folderOfManifest(const fs::path& file) {
  const fs::path beside = file.has_parent_path() ? file.parent_path() : ".";
  return CaselessFinder().find(beside, file.stem().string()).value_or(beside / file.stem());
}

MapFile parseManifest(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
  const KeyValue root = parseKeyValues(text, file, KeyValueSyntax::Strict);
  std::vector<const KeyValue*> listed;
  if (const KeyValue* maps = root.block("Maps")) {
    for (const KeyValue& block : maps->children) {
      if (block.isBlockNamed("VMF")) listed.push_back(&block);
    }
  }
  if (listed.empty()) throw MapError("not-a-map", "this is not a Hammer manifest: it lists no maps", {file});
  const KeyValue* top = *std::ranges::max_element(
      listed, {}, [](const KeyValue* block) { return std::pair(isOn(*block, "TopLevel"), isOn(*block, "IsPrimary")); });
  if (!isOn(*top, "TopLevel")) {
    diagnostics.note("manifest",
                     fmt::format("no map is the top level, so the sky and the other map properties are those of '{}'",
                                 top->text("File")),
                     {file, top->line});
  }

  MapFile map{file, MapFile::Format::Vmf};
  map.entities.push_back({{{{"classname", "worldspawn"}}, {file}}});
  for (const KeyValue* block : listed) {
    if (block->text("File").empty()) throw MapError("missing-instance", "this map has no File", {file, block->line});
    Entity instance{{{"classname", "func_instance"}, {"fixup_style", "2"}}, {file, block->line}};
    instance.set("file", block->text("File"));
    if (block == top) instance.set(kTopLevelKey, "1");
    map.entities.push_back({std::move(instance)});
  }
  return map;
}

void applyManifestCordons(MapFile& map, const Target& target, Diagnostics& diagnostics) {
  const std::optional<fs::path> path = preferencesOf(map.name);
  if (!path) return;
  const std::string file = path->string();
  const std::string text = readFile(file);
  const KeyValue root = parseKeyValues(text, file, KeyValueSyntax::Strict);
  const KeyValue* cordoning = root.block("cordoning");
  const KeyValue* cordons = cordoning != nullptr ? cordoning->block("cordons") : nullptr;
  if (cordons == nullptr || !isOn(*cordons, "active")) return;
  const std::vector<Bounds> boxes = activeBoxes(*cordons, file);
  if (boxes.empty()) return;
  diagnostics.warn("cordon", "a cordon is on, so this is only part of the map", {file, cordons->line});
  keepInside(map, boxes);

  // The block holds the walls that seal the cordons, just as a world block would.
  std::string asMap = text;
  asMap.replace(static_cast<size_t>(cordoning->key.data() - text.data()), cordoning->key.size(), "world");
  MapFile walls = parseVmf(asMap, file, target, diagnostics);
  map.adoptBrushesOf(walls);
  for (MapBrush& wall : walls.entities.front().brushes) {
    // Their numbers are those of other sides, which overlays may name.
    for (MapSide& side : wall.sides) side.editorId = -1;
    map.entities.front().brushes.push_back(std::move(wall));
  }
}

}  // namespace mapc
