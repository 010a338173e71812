#include "pipeline/prop_stage.h"

#include <fmt/format.h>

#include "combine/combine.h"
#include "frontend/detail_props.h"
#include "frontend/static_props.h"
#include "lumps/prop_light_files.h"
#include "lumps/prop_lumps.h"
#include "pipeline/baked_prop_light.h"
#include "pipeline/former_props.h"
#include "pipeline/usage.h"
#include "surfaces/detail_scatter.h"
#include "surfaces/prop_leaves.h"

namespace mapc {
namespace {

void checkCounts(const std::vector<StaticProp>& props, const Level& level, const Target& target) {
  int leaves = 0;
  for (const StaticProp& prop : props) leaves += countOf(prop.leaves);
  if (countOf(props) > target.limits.staticProps) {
    throw MapError("limit", wordsForExcess({"static props", countOf(props), target.limits.staticProps}, target),
                   {level.file});
  }
  if (leaves <= kMostPropLeaves) return;
  const StaticProp& largest =
      *std::ranges::max_element(props, {}, [](const StaticProp& prop) { return prop.leaves.size(); });
  throw MapError(
      "limit",
      fmt::format("the static props are in {} leaves altogether, and a map holds at most {}; one '{}' is in {}", leaves,
                  kMostPropLeaves, largest.model, largest.leaves.size()),
      {level.file}, placeOf(largest.origin.cast<double>()));
}

/// None where the lump cannot be read, so that nothing is taken to have stayed the same.
std::vector<StaticProp> storedPropsOf(const World& world) {
  try {
    return readStaticProps(world);
  } catch (const MapError&) {
    return {};
  }
}

/// The leaves that a prop has in the BSP are better than a guess: its model may have been there then.
void keepLeavesOfUnknownModels(std::vector<PropDraft>& drafts, std::span<const StaticProp> before, const Tree& tree) {
  FormerProps former(before);
  for (PropDraft& draft : drafts) {
    const std::optional<int> same = draft.hull ? std::nullopt : former.take(draft.prop);
    if (same && std::ranges::all_of(before[*same].leaves, [&](int leaf) { return leaf < countOf(tree.leaves); }))
      draft.prop.leaves = before[*same].leaves;
  }
}

/// Brings the packed files that belong to props into line with them.
void updatePakfile(World& world, std::span<const StaticProp> before, PropSet set, const Level& level, Job& job) {
  if (set.files.empty() && std::ranges::equal(set.props, before)) return;
  std::vector<PakEntry> files = readPakEntries(world.pakfile);
  const bool isLit = world.isBaked() || std::ranges::any_of(files, [](const PakEntry& file) {
                       return propNumberIn(file.name).has_value();
                     });
  Diagnostics unheard;
  const bool isRelit = carryOverPropLight(files, before, set.props, {level.file},
                                          isLit && !job.options.redo.light ? job.diagnostics() : unheard);
  // A cluster's name says what is in it, so one that is there already can stay.
  const size_t unused = std::erase_if(
      files, [&](const PakEntry& file) { return isClusterFile(file.name) && set.files.erase(file.name) == 0; });
  for (auto& [name, bytes] : set.files) files.push_back(PakEntry::of(name, std::move(bytes)));
  if (isRelit || unused > 0 || !set.files.empty()) world.pakfile = writePakEntries(files);
}

std::vector<DetailProp> growDetailProps(const World& world, const Level& level, const Tree& tree, PropModels& models,
                                        Job& job) {
  const DetailPlan plan = planDetailProps(level, world, job.game.content, models, job.diagnostics());
  return scatterDetailProps(world, tree, plan, job.runner, job.diagnostics());
}

void placeStaticProps(World& world, const Level& level, const Tree& tree, PropModels& models, Job& job) {
  const std::vector<StaticProp> before = storedPropsOf(world);
  std::vector<PropDraft> drafts = draftStaticProps(level, models, job.target(), job.diagnostics());
  keepLeavesOfUnknownModels(drafts, before, tree);
  listPropLeaves(drafts, tree, job.runner, job.diagnostics());
  PropSet set;
  // The models of a cluster's parts may never have been packed.
  const auto isCluster = [](const StaticProp& prop) { return isClusterFile(prop.model); };
  if (job.options.combineProps || std::ranges::any_of(before, isCluster)) {
    set = combineProps(drafts, tree, job.game.content, job.runner, job.diagnostics());
  } else {
    for (PropDraft& draft : drafts) set.props.push_back(std::move(draft.prop));
  }
  checkCounts(set.props, level, job.target());
  writeStaticProps(world, set.props, job.target().staticPropVersion);
  updatePakfile(world, before, std::move(set), level, job);
}

}  // namespace

void replaceDetailProps(World& world, const Level& level, Job& job) {
  PropModels models(job.game.content, job.diagnostics());
  std::vector<DetailProp> props = growDetailProps(world, level, world.treeOf(world.models.front()), models, job);
  const std::vector<DetailProp> before = readDetailProps(world);
  std::map<std::array<double, 3>, const DetailProp*> byPlace;
  for (const DetailProp& prop : before) byPlace[placeOf(prop.origin.cast<double>())] = &prop;
  std::vector<const DetailProp*> unlit;
  for (DetailProp& prop : props) {
    const auto same = byPlace.find(placeOf(prop.origin.cast<double>()));
    if (same == byPlace.end()) {
      unlit.push_back(&prop);
    } else {
      std::tie(prop.light, prop.styles) = std::tie(same->second->light, same->second->styles);
    }
  }
  if (!unlit.empty() && !job.options.redo.light && world.isBaked()) {
    job.diagnostics().warn("stale-prop-light",
                           fmt::format("{} new detail props are at full brightness until --only-light", unlit.size()),
                           {level.file}, placeOf(unlit.front()->origin.cast<double>()));
  }
  writeDetailProps(world, props);
}

void addProps(World& world, const Level& level, Job& job) {
  const Tree tree = world.treeOf(world.models.front());
  PropModels models(job.game.content, job.diagnostics());
  placeStaticProps(world, level, tree, models, job);
  writeDetailProps(world, growDetailProps(world, level, tree, models, job));
  models.warnOfMissing();
}

void replaceStaticProps(World& world, const Level& level, Job& job) {
  PropModels models(job.game.content, job.diagnostics());
  placeStaticProps(world, level, world.treeOf(world.models.front()), models, job);
  models.warnOfMissing();
}

}  // namespace mapc
