#include "pipeline/usage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "lumps/entity_text.h"
#include "lumps/lightmap_pages.h"
#include "lumps/qbsp.h"

namespace mapc {
namespace {

/// What a count is shared out among, to find what uses it most.
enum class Blame { World, Faces, Nodes, ClipNodes, Texinfos, Luxels, Pictures, Classes, ModelClasses, Nothing };

struct Counted {
  Usage usage;
  Blame blame;
};

template <class Node>
int countNodes(const std::vector<Node>& nodes, std::span<const TreeRef> roots, std::vector<bool>& isCounted) {
  int count = 0;
  for (std::vector<TreeRef> pending(roots.begin(), roots.end()); !pending.empty();) {
    const TreeRef at = pending.back();
    pending.pop_back();
    if (at.isLeaf() || isCounted[at.index()]) continue;
    isCounted[at.index()] = true;
    ++count;
    std::ranges::copy(nodes[at.index()].children, std::back_inserter(pending));
  }
  return count;
}

std::vector<Counted> countsOf(const World& world, const Limits& limits) {
  const auto& [low, high] = world.lightings;
  const bool isSource = world.family == Family::Source;
  const QbspLeafCounts leaves = isSource ? QbspLeafCounts{countOf(world.leaves), 0} : countStoredLeaves(world);
  std::vector<Counted> counts{
      {{"brushes", countOf(world.brushes), limits.brushes}, Blame::Faces},
      {{"brush sides", countOf(world.brushSides), limits.brushSides}, Blame::Faces},
      {{"planes", countOf(world.planes) / (isSource ? 1 : 2), limits.planes}, Blame::Faces},
      {{"vertices", countOf(world.vertices), limits.vertices}, Blame::Faces},
      {{"edges", countOf(world.edges), limits.edges}, Blame::Faces},
      {{"surface edges", countOf(world.surfaceEdges), limits.surfaceEdges}, Blame::Faces},
      {{"faces", countOf(world.faces), limits.faces}, Blame::Faces},
      {{"world faces", world.models.front().faces.count, limits.worldFaces}, Blame::World},
      {{"nodes", countOf(world.nodes), limits.nodes}, Blame::Nodes},
      {{"clip nodes", countOf(world.clipNodes), limits.clipNodes}, Blame::ClipNodes},
      {{"leaves", leaves.all, limits.leaves}, Blame::Nodes},
      {{"world leaves", leaves.ofWorld, limits.worldLeaves}, Blame::World},
      {{"clusters", world.clusterCount(), limits.clusters}, Blame::World},
      {{"leaf faces", countOf(world.leafFaces), limits.leafFaces}, Blame::Faces},
      {{"leaf brushes", countOf(world.leafBrushes), limits.leafBrushes}, Blame::Faces},
      {{"texinfos", countOf(world.texinfos), limits.texinfos}, Blame::Texinfos},
      {{"materials", countOf(world.textures), limits.textures}, Blame::Nothing},
      {{"models", countOf(world.models), limits.models}, Blame::ModelClasses},
      {{"entities", countOf(world.entities), limits.entities}, Blame::Classes},
      {{"areas", countOf(world.areas), limits.areas}, Blame::Nothing},
      {{"lights", std::max(countOf(low.lights), countOf(high.lights)), limits.lights}, Blame::Nothing},
  };
  if (isSource) {
    counts.insert(counts.end(),
                  {{{"areaportal sides", countOf(world.areaPortals), limits.areaPortals}, Blame::Nothing},
                   {{"displacements", countOf(world.displacements), limits.displacements}, Blame::Nothing},
                   {{"overlays", countOf(world.overlays), limits.overlays}, Blame::Nothing},
                   {{"cubemaps", countOf(world.cubemaps), limits.cubemaps}, Blame::Nothing}});
  }
  if (limits.lightmapPages != kNoLimit)
    counts.push_back({{"lightmap pages", countLightmapPages(world), limits.lightmapPages}, Blame::Luxels});
  if (limits.textureBytes != kNoLimit) {
    const QbspSizes sizes = sizesOfLumps(world);
    counts.insert(counts.end(),
                  {{{"texture bytes", sizes.textures, limits.textureBytes}, Blame::Pictures},
                   {{"light bytes", sizes.light, limits.lightBytes}, Blame::Luxels},
                   {{"vis bytes", sizes.visibility, limits.visBytes}, Blame::World},
                   {{"entity bytes", countOf(writeEntities(world.entities)), limits.entityBytes}, Blame::Classes}});
  }
  std::erase_if(counts, [](const Counted& counted) { return counted.usage.limit == kNoLimit; });
  return counts;
}

/// The middle of the faces in the room-sized cube that has the most of the model's.
Diagnostics::Place busiestPlace(const World& world, const World::Model& model, const Vec3& origin) {
  constexpr double kCube = 256;
  std::map<std::array<double, 3>, Winding> cubes;
  for (const World::Face& face : model.faces.of(world.faces)) {
    const Vec3 middle = centre(world.windingOf(face));
    cubes[placeOf((middle / kCube).array().floor())].push_back(middle);
  }
  if (cubes.empty()) return std::nullopt;
  const auto busiest = std::ranges::max_element(cubes, {}, [](const auto& cube) { return cube.second.size(); });
  return placeOf((centre(busiest->second) + origin).array().round());
}

void blameModel(const World& world, Blame blame, Diagnostic& error) {
  std::vector<bool> isCounted(blame == Blame::ClipNodes ? world.clipNodes.size() : world.nodes.size());
  std::vector<int> shares;
  double total = 0;
  for (const World::Model& model : std::span(world.models).first(blame == Blame::World ? 1 : world.models.size())) {
    total += shares.emplace_back(blame <= Blame::Faces   ? model.faces.count
                                 : blame == Blame::Nodes ? countNodes(world.nodes, {&model.root, 1}, isCounted)
                                                         : countNodes(world.clipNodes, model.hulls, isCounted));
  }
  const auto model = std::ranges::max_element(shares) - shares.begin();
  const Entity* entity = world.modelEntities()[model];
  if (entity == nullptr || total == 0) return;
  error.message +=
      fmt::format("; {} has {:.0f}% of them, and is most intricate here",
                  model == 0 ? "the world" : fmt::format("this {}", entity->className()), 100 * shares[model] / total);
  if (model > 0 && entity->source.line > 0) error.source = entity->source;
  error.place = busiestPlace(world, world.models[model], model == 0 ? Vec3::Zero() : entity->origin());
}

void blameName(const World& world, Blame blame, Diagnostic& error) {
  std::map<std::string, double> shares;
  const auto nameOf = [&](const Texinfo& texinfo) {
    return fmt::format("the texture '{}'", world.textures[texinfo.texture].name);
  };
  if (blame == Blame::Texinfos) {
    for (const Texinfo& texinfo : world.texinfos) shares[texinfo.texture < 0 ? "overlays" : nameOf(texinfo)] += 1;
  } else if (blame == Blame::Luxels) {
    for (const World::Face& face : world.faces) {
      if (world.texinfos[face.texinfo].isLit()) shares[nameOf(world.texinfos[face.texinfo])] += face.luxelCount();
    }
  } else if (blame == Blame::Pictures) {
    for (const Texture& texture : world.textures)
      shares[fmt::format("the texture '{}'", texture.name)] += texture.isEmbedded ? countOf(texture.mips) : 1;
  } else {
    for (const Entity& entity : world.entities) {
      if (blame == Blame::Classes || entity.brushModel()) shares[std::string(entity.className())] += 1;
    }
  }
  double total = 0;
  for (const auto& [name, share] : shares) total += share;
  const auto most = std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second; });
  if (total > 0) error.message += fmt::format("; {} takes the most, {:.0f}%", most->first, 100 * most->second / total);
}

bool isPassed(const Counted& counted) { return counted.usage.count > counted.usage.limit; }

}  // namespace

void checkLimits(World& world, Job& job) {
  std::vector<Counted> counts = countsOf(world, job.target().limits);
  if (const auto passed = std::ranges::find_if(counts, isPassed);
      passed != counts.end() && !job.target().roomier.empty()) {
    const auto& [what, count, limit] = passed->usage;
    const std::string reason =
        fmt::format("instead, as the map has {} {} and {} holds at most {}; only newer engines load it", count, what,
                    job.target().name, limit);
    job.setTarget(*findTarget(job.target().roomier), reason, Severity::Warning);
    world.version = job.target().bspVersion;
    counts = countsOf(world, job.target().limits);
  }
  job.report.usages.clear();
  for (const Counted& counted : counts) job.report.usages.push_back(counted.usage);
  if (std::ranges::none_of(counts, isPassed)) return;
  for (Diagnostic& error : passedLimits(world, job.target(), job.options.source.string()))
    job.diagnostics().add(std::move(error));
}

std::vector<Usage> usagesOf(const World& world, const Target& target) {
  std::vector<Usage> usages;
  std::ranges::transform(countsOf(world, target.limits), std::back_inserter(usages), &Counted::usage);
  return usages;
}

std::string wordsForExcess(const Usage& usage, const Target& target) {
  return fmt::format("the map has {} {}, and {} loads at most {}", usage.count, usage.what, target.name, usage.limit);
}

std::vector<Diagnostic> passedLimits(const World& world, const Target& target, const std::string& file) {
  std::vector<Diagnostic> errors;
  for (const Counted& counted : countsOf(world, target.limits)) {
    if (!isPassed(counted)) continue;
    const std::string message = wordsForExcess(counted.usage, target);
    Diagnostic& error = errors.emplace_back(Diagnostic{Severity::Error, "limit", message, {file}});
    if (counted.blame <= Blame::ClipNodes) {
      blameModel(world, counted.blame, error);
    } else if (counted.blame != Blame::Nothing) {
      blameName(world, counted.blame, error);
    }
  }
  return errors;
}

}  // namespace mapc
