#include "cli/map_words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/printable.h"
#include "world/patched_names.h"

namespace mapc {

std::string wordsForPlace(const Vec3& place) {
  return fmt::format("{:g}", fmt::join(placeOf((10 * place).array().round() / 10), " "));
}

std::string wordsForEntity(const Entity& entity) {
  std::string words(entity.className());
  if (const std::string_view name = entity.value("targetname"); !name.empty()) words += fmt::format(" '{}'", name);
  if (const std::string_view id = entity.value("hammerid"); !id.empty()) words += fmt::format(" (id {})", id);
  return printable(words);
}

std::string wordsForFace(const World& world, int face) {
  std::string words = originalMaterialName(world.textures[world.texinfos[world.faces[face].texinfo].texture].name);
  if (world.faces[face].displacement >= 0) words += ", displacement";
  if (face < countOf(world.faceSideIds)) words += fmt::format(", side {}", world.faceSideIds[face]);
  const std::vector<const Entity*> owners = world.modelEntities();
  for (size_t model = 1; model < owners.size(); ++model) {
    const Range faces = world.models[model].faces;
    if (owners[model] != nullptr && face >= faces.first && face < faces.end())
      words += ", of " + wordsForEntity(*owners[model]);
  }
  return printable(fmt::format("face {} ({})", face, words));
}

}  // namespace mapc
