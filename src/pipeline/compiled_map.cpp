#include "pipeline/compiled_map.h"

#include "frontend/light_styles.h"
#include "frontend/texture_shelf.h"
#include "lumps/bsp.h"
#include "pipeline/game_content.h"
#include "support/files.h"
#include "support/text.h"
#include "world/format.h"
#include "world/texels.h"

namespace mapc {

void fetchPictures(World& world, Job& job) {
  const BuildOptions& options = job.options;
  const WadSet wads = wadsOf(world.entities.front(), job);
  TextureShelf shelf(wads, options.embedding, job.target(), job.diagnostics());
  for (Texture& texture : world.textures) {
    if (texture.palette.empty()) texture.palette = wads.palette;
    if (hasPixels(texture) || texture.name.empty()) continue;
    const Texture found = shelf.fetch(lowerCase(texture.name), {options.source.string()}, false);
    if (!found.isStandIn && found.width == texture.width && found.height == texture.height)
      std::tie(texture.mips, texture.palette) = std::tie(found.mips, found.palette);
  }
  shelf.reportMissing();
}

World openCompiledMap(Job& job) {
  const BuildOptions& options = job.options;
  const std::string file = options.source.string();
  World world = readBsp(readFile(file), file);
  if (world.entities.empty()) throw MapError("damaged-file", "the map has no entities", {file});
  for (Entity& entity : world.entities) entity.source = {file, 0, parseInteger(entity.value("hammerid")).value_or(-1)};
  loadContent(world.family, job);
  const auto fits = [&](const Target* target) { return target != nullptr && hasFormatOf(world, *target); };
  const Target* target = options.target;
  if (target != nullptr && !fits(target)) target = findTarget(target->roomier);
  if (options.target == nullptr) target = findTargetOfApp(job.game.knownApp().value_or(0));
  for (size_t i = 0; i < allTargets().size() && options.target == nullptr && !fits(target); ++i)
    target = &allTargets()[i];
  if (!fits(target)) throw MapError("other-target", "the BSP's version is not that of the target, or of any", {file});
  job.setTarget(*target, options.target != nullptr ? "as asked" : "by the BSP's version (--target sets another)");
  if (!options.redo.light) return world;

  assignLightStyles(world.entities, std::vector(world.entities), *target, job.diagnostics());
  if (world.family == Family::Source) return world;
  // These hold more of the old light.
  std::erase_if(world.namedLumps, [](const auto& lump) { return lump.first.find("LIGHT") != std::string::npos; });
  if (world.namedLumps.contains("DECOUPLED_LM") || world.namedLumps.contains("LMSHIFT"))
    throw MapError("needs-full-build", "the BSP's lightmaps have sizes of their own, which mapc does not bake", {file});
  fetchPictures(world, job);
  return world;
}

}  // namespace mapc
