// Settles which textures and texinfos a world lists.

#include <algorithm>
#include <set>

#include "surfaces/surfaces.h"
#include "world/miptex.h"

namespace mapc {
namespace {

/// Keeps the items that `forEachUse` visits a reference to, in order of first use, and renumbers the references.
template <class Item, class ForEachUse>
void keepUsed(std::vector<Item>& items, const ForEachUse& forEachUse) {
  std::vector<Item> kept;
  std::vector<int> numbers(items.size(), -1);
  forEachUse([&](int& reference) {
    if (numbers[reference] < 0) {
      numbers[reference] = countOf(kept);
      kept.push_back(std::move(items[reference]));
    }
    reference = numbers[reference];
  });
  items = std::move(kept);
}

}  // namespace

void addFrames(World& world, const Level& level) {
  std::set<std::string> names;
  std::set<std::string> sets;
  for (const Texture& texture : world.textures) {
    names.insert(texture.name);
    sets.insert(frameSetOf(texture.name));
  }
  sets.erase("");
  const auto add = [&](const Texture& texture) {
    if (sets.contains(frameSetOf(texture.name)) && names.insert(texture.name).second) world.textures.push_back(texture);
  };
  for (const Material& material : level.materials) add(material.texture);
  std::ranges::for_each(level.frames, add);
}

void dropUnusedTexinfos(World& world) {
  keepUsed(world.texinfos, [&](const auto& use) {
    for (World::Face& face : world.faces) use(face.texinfo);
    for (World::Face& face : world.originalFaces) use(face.texinfo);
    for (World::BrushSide& side : world.brushSides) use(side.texinfo);
    for (Overlay& overlay : world.overlays) use(overlay.texinfo);
    for (Overlay& overlay : world.waterOverlays) use(overlay.texinfo);
    for (WaterVolume& water : world.waters) {
      if (water.texinfo >= 0) use(water.texinfo);
    }
  });
  keepUsed(world.textures, [&](const auto& use) {
    for (Texinfo& texinfo : world.texinfos) use(texinfo.texture);
  });
}

}  // namespace mapc
