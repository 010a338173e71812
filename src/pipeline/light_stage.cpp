#include "pipeline/light_stage.h"

#include <algorithm>

#include "frontend/light_extras.h"
#include "frontend/light_plans.h"
#include "frontend/light_props.h"
#include "pipeline/long_stages.h"
#include "pipeline/remembered.h"
#include "props/lit_props.h"
#include "support/files.h"
#include "support/input_limits.h"
#include "surfaces/embedded_lightmaps.h"

namespace mapc {
namespace {

constexpr std::array kRanges{DynamicRange::Low, DynamicRange::High};

std::vector<DynamicRange> rangesToBake(const World& world, const Job& job) {
  if (job.target().family != Family::Source) return {DynamicRange::Low};
  std::vector<DynamicRange> ranges = job.options.ranges;
  if (ranges.empty())
    std::ranges::copy_if(kRanges, std::back_inserter(ranges),
                         [&](DynamicRange range) { return world.lighting(range).isBaked(); });
  if (ranges.empty()) ranges.push_back(job.target().defaultRange);
  return ranges;
}

/// Later files override earlier ones: lights.rad, then the map's own, then those on the command line.
RadRules readRadFiles(DynamicRange range, Job& job) {
  const Family family = job.target().family;
  RadRules rules;
  const auto add = [&](std::string_view text, const std::string& file) {
    addRadFile(text, file, range, rules, job.diagnostics(), family);
  };
  const auto addFile = [&](const std::filesystem::path& file) {
    job.report.inputs.insert(file.string());
    add(readFile(file), file.string());
  };
  const std::filesystem::path source = std::filesystem::absolute(job.options.source);
  CaselessFinder finder;
  const auto general = family == Family::GoldSrc ? finder.find(source.parent_path(), "lights.rad") : std::nullopt;
  if (general) {
    addFile(*general);
  } else if (const std::optional<std::string> text = job.game.content.read("lights.rad")) {
    add(*text, "lights.rad");
  } else if (family == Family::GoldSrc) {
    std::optional<std::filesystem::path> file = finder.find(job.options.programFolder, "lights.rad");
    if (!file) file = finder.find(".", "lights.rad");
    if (file) addFile(*file);
  }
  // An editor may compile a copy of the map, under another name.
  auto own = finder.find(source.parent_path(), source.stem().string() + ".rad");
  if (!own) own = finder.find(source.parent_path(), job.options.mapName() + ".rad");
  if (own) addFile(*own);
  for (const std::filesystem::path& file : job.options.radFiles) addFile(file);
  return rules;
}

LightPlan planOf(const World& world, DynamicRange range, Job& job) {
  switch (job.target().family) {
    case Family::Quake:
      return planQuakeLight(world, job.options.light.texturedBounce, job.diagnostics());
    case Family::GoldSrc:
      return planGoldSrcLight(world, readRadFiles(range, job).glows, job.diagnostics());
    default:
      return planSourceLight(world, readRadFiles(range, job).glows, range, job.diagnostics());
  }
}

/// For two dynamic ranges of one world.
bool shineAlike(const LightPlan& a, const LightPlan& b) {
  return std::ranges::equal(a.lights, b.lights, [](const Light& x, const Light& y) { return shineAlike(x, y); }) &&
         std::ranges::equal(a.faces, b.faces, [](const FaceRules& x, const FaceRules& y) {
           return (x.glow.colour == y.glow.colour).all();
         });
}

/// A game that lists its lights is also told which textures glow.
void markGlowingTextures(const LightPlan& plan, World& world) {
  std::vector<bool> glows(world.textures.size());
  for (size_t face = 0; face < world.faces.size() && plan.listsLights; ++face) {
    const Glow& glow = plan.faces[face].glow;
    if ((glow.colour + glow.secondColour > 0).any()) glows[world.texinfos[world.faces[face].texinfo].texture] = true;
  }
  for (Texinfo& texinfo : world.texinfos) {
    if (texinfo.texture >= 0 && glows[texinfo.texture]) texinfo.flags |= SurfaceFlags::Light;
  }
}

/// With whether any range has light.
std::pair<LightPlan, bool> wholePlanOf(const World& world, const std::vector<DynamicRange>& ranges, Job& job) {
  uint64_t luxels = 0;
  for (const World::Face& face : world.faces) luxels += world.texinfos[face.texinfo].isLit() ? face.luxelCount() : 0;
  requireAtMost(luxels, kMostLuxels, "luxels", {job.options.source.string()});
  LightPlan plan = planOf(world, ranges.front(), job);
  bool hasLight = plan.hasLight();
  if (ranges.size() > 1) {
    const LightPlan high = planOf(world, ranges.back(), job);
    hasLight |= high.hasLight();
    if (!shineAlike(plan, high)) plan.addRange(high);
  }
  if (plan.tone) plan.tone->ceiling = job.target().limits.luxelByte;
  if (job.options.bounces) plan.bounces = job.options.bounces;
  addLightExtras(world, job.options.light, job.game.content, plan, job.diagnostics());
  if (job.target().family == Family::GoldSrc)
    addModelShadows(world.entities, job.game.content, plan, job.diagnostics());
  return {std::move(plan), hasLight};
}

void addProps(const World& world, const RadRules& rad, Job& job, LightPlan& plan, std::optional<LitProps>& props) {
  if (job.target().family != Family::Source) return;
  LightOptions options = job.options.light;
  options.propVertices |= job.target().needsPropLight;
  props.emplace(world, options, job.game.content, job.diagnostics()).addTo(plan, rad);
}

void bake(World& world, LightPlan& plan, bool hasLight, const std::vector<DynamicRange>& ranges, const RadRules& rad,
          Job& job) {
  std::optional<LitProps> props;
  addProps(world, rad, job, plan, props);
  std::vector<BakedLight> baked;
  if (hasLight) baked = runLighting(world, plan, job);
  if (hasLight && baked.size() < ranges.size()) baked.push_back(baked.front());
  if (props) props->store(ranges, baked, world);
  for (size_t i = 0; i < baked.size(); ++i) world.lighting(ranges[i]) = std::move(baked[i].lighting);
}

}  // namespace

void checkLights(const std::vector<Entity>& entities, Job& job) {
  World bare;
  bare.entities = entities;
  for (const DynamicRange range : rangesToBake(bare, job)) planOf(bare, range, job);
}

std::vector<LuxelAccount> explainLight(World& world, DynamicRange range, std::span<const Vec3> points, bool listsMissed,
                                       Job& job) {
  const std::vector<DynamicRange> ranges = rangesToBake(world, job);
  if (world.family == Family::GoldSrc) removeEmbeddedLightmaps(world);
  LightPlan plan = wholePlanOf(world, ranges, job).first;
  if (job.diagnostics().hasErrors()) return {};
  std::optional<LitProps> props;
  addProps(world, world.family == Family::Source ? readRadFiles(ranges.front(), job) : RadRules(), job, plan, props);
  const AccountRequest request{points, range == ranges.front() ? 0 : plan.ranges - 1, world.lighting(range),
                               listsMissed};
  return accountForLight(world, plan, job.options.quality, job.target(), request, job.runner);
}

void lightWorld(World& world, Job& job) {
  const std::vector<DynamicRange> ranges = rangesToBake(world, job);
  for (const DynamicRange range : kRanges) {
    if (!world.lighting(range).isBaked() || std::ranges::count(ranges, range) > 0) continue;
    job.diagnostics().warn("stale-light", range == DynamicRange::Low ? "the LDR light is kept as it was"
                                                                     : "the HDR light is kept as it was");
  }
  for (Texinfo& texinfo : world.texinfos) texinfo.flags = without(texinfo.flags, SurfaceFlags::Light);

  const bool isGoldSrc = job.target().family == Family::GoldSrc;
  if (isGoldSrc) removeEmbeddedLightmaps(world);

  LightPlan plan;
  bool hasLight = false;
  std::tie(plan, hasLight) = wholePlanOf(world, ranges, job);
  if (job.diagnostics().hasErrors()) return;
  markGlowingTextures(plan, world);
  if (!hasLight && job.options.hasNoSource() && world.isBaked()) {
    // Authors strip the lights out of a finished map, and then nothing could bring its light back.
    throw MapError("no-lights", "the BSP has light but no lights, so to light it again would only erase that",
                   {job.options.source.string()});
  }
  if (!hasLight) {
    job.diagnostics().warn("no-lights", "the map has no lights, so the game will show it at full brightness",
                           {job.options.source.string()});
  }

  const RadRules rad = job.target().family == Family::Source ? readRadFiles(ranges.front(), job) : RadRules();
  for (const DynamicRange range : ranges) world.lighting(range) = {};
  // All that the entities say of light is in the plan.
  auto aside = std::tuple(std::exchange(world.entities, {}), std::exchange(world.groups, {}),
                          std::exchange(world.revision, 0), std::exchange(world.brushPrints, {}));
  const StageKey key = keyOf(job, world, plan, ranges, job.options.quality, job.options.light, rad.withoutShadow,
                             rad.withTextureShadows);
  remembered("light", key, job, std::tie(world.lightings, world.gameLumps, world.pakfile, world.otherLumps), [&] {
    bake(world, plan, hasLight, ranges, rad, job);
    return true;
  });
  std::tie(world.entities, world.groups, world.revision, world.brushPrints) = std::move(aside);
  if (isGoldSrc && world.lighting(DynamicRange::Low).isBaked()) embedLightmaps(world, job.runner, job.diagnostics());
}

}  // namespace mapc
