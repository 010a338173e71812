#include "inspect/view/page.h"

#include <fmt/format.h>

#include "inspect/render.h"
#include "inspect/view/page_parts.h"
#include "support/hints.h"

namespace mapc {
namespace {

using Json = nlohmann::json;

/// Source's pictures are large, and a material may have several. Quake's and GoldSrc's are small enough.
int usualPictureSide(const World& world) {
  constexpr size_t kMostPixels = 16 << 20;
  size_t side = kLargestPagePicture;
  while (world.family == Family::Source && world.textures.size() * side * side > kMostPixels) side /= 2;
  return static_cast<int>(side);
}

std::string whereIs(const SourceRef& source) {
  std::string text = std::filesystem::path(source.file).filename().string();
  if (source.line > 0) text += fmt::format(":{}", source.line);
  if (source.editorId >= 0) text += fmt::format(", id {}", source.editorId);
  return text;
}

Json messagesOf(std::span<const Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const auto& [severity, code, message, source, place] : diagnostics) {
    list.push_back({{"severity", nameOf(severity)},
                    {"code", code},
                    {"message", message},
                    {"hint", hintFor(code)},
                    {"where", whereIs(source)}});
    if (place && Vec3(place->data()).allFinite()) list.back()["place"] = *place;
  }
  return list;
}

Json entitiesOf(const World& world, const Scene& scene) {
  Json list = Json::array();
  for (const Entity& entity : world.entities) {
    Json pairs = Json::array();
    for (const auto& [key, value] : entity.pairs) pairs.push_back(Json::array({key, value}));
    list.push_back(
        {{"className", entity.className()}, {"name", entity.value("targetname")}, {"pairs", std::move(pairs)}});
    if (entity.source.line > 0) list.back()["where"] = whereIs(entity.source);
    if (!entity.vector("origin") || entity.brushModel()) continue;
    list.back()["place"] = placeOf(entity.origin());
    list.back()["isPoint"] = true;
  }
  for (const Scene::Instance& instance : scene.instances) {
    if (instance.entity > 0 && !scene.isProp(instance) && !instance.bounds.isEmpty())
      list[instance.entity]["place"] = placeOf(instance.bounds.center());
  }
  return list;
}

}  // namespace

std::string writePage(const World& world, const Target& target, const PageNotes& notes, SearchPaths& content,
                      std::optional<int> pictureSide, Runner& runner, Diagnostics& diagnostics) {
  PictureShelf pictures(world, content, pictureSide.value_or(usualPictureSide(world)), diagnostics);
  const Scene scene = sceneOf(world, pictures, content, diagnostics);
  PageData data;
  page::addGeometry(scene, world, notes.origins, data);
  page::addMaterials(scene, data);
  page::addLight(scene, world, pictures, runner, data);
  page::addVisibility(scene, world, notes, runner, data);
  data.addPointLists("holes", notes.holes);
  data.addPointLists("trails", notes.trails);

  Diagnostics all;
  for (const Diagnostic& said : notes.messages) all.add(said);
  for (const Diagnostic& said : diagnostics.all()) {
    if (said.severity != Severity::Note) all.add(said);
  }
  Json& manifest = data.manifest;
  manifest["name"] = notes.name;
  manifest["target"] = target.name;
  manifest["messages"] = messagesOf(all.all());
  manifest["entities"] = entitiesOf(world, scene);
  manifest["limits"] = Json::array();
  for (const auto& [what, count, limit] : notes.limits)
    manifest["limits"].push_back({{"what", what}, {"count", count}, {"limit", limit}});
  if (const std::optional<Camera> spawn = spawnCamera(world)) {
    const auto [x, y, z] = placeOf(spawn->position);
    manifest["spawn"] = {x, y, z, spawn->angles.x(), spawn->angles.y()};
  }
  return std::move(data).toHtml(runner);
}

}  // namespace mapc
