#include "pipeline/long_stages.h"

#include <fmt/format.h>

#include "pvs/pvs.h"
#include "support/checkpoint.h"
#include "world/archive.h"

namespace mapc {
namespace {

/// Runs a stage whose every input is in `inputs`, as carryOutOrder() reads them.
template <class... Inputs>
void runLong(Stage stage, Job& job, const std::function<void()>& work, const Inputs&... inputs) {
  const auto order = [&] { return ArchiveWriter()(stage, inputs...).take(); };
  if (!job.memory.isOn()) return job.runner.runStage({work, order});

  const std::string_view name = stage == Stage::Pvs ? "vis" : "light";
  const std::filesystem::path file = job.options.besideOutput(fmt::format(".{}.mapc", name));
  Checkpoint checkpoint(
      file, [&] { return digestOf(programSignature() + order()); }, job.options.checkpointAfter, job.options.reuses);
  if (checkpoint.hasResumed()) {
    job.diagnostics().note("resumed", fmt::format("the {} goes on from where an earlier build was stopped", name));
    job.tellListener();
  }
  job.runner.runStage({work, order, &checkpoint});
  if (checkpoint.ownsFile()) job.memory.supersede(file);
  if (checkpoint.failure())
    job.diagnostics().warn("cannot-remember", fmt::format("no checkpoint could be kept: {}", *checkpoint.failure()),
                           {file.string()});
}

template <class... Inputs>
std::tuple<Inputs...> inputsIn(ByteReader& order) {
  std::tuple<Inputs...> inputs;
  unarchive(order, inputs);
  return inputs;
}

}  // namespace

Visibility runVisibility(const PortalGraph& graph, Quality quality, const BitMatrix& inRange, Job& job) {
  Visibility visibility;
  runLong(
      Stage::Pvs, job, [&] { visibility = computeVisibility(graph, quality, job.runner, inRange); }, graph, quality,
      inRange);
  return visibility;
}

std::vector<BakedLight> runLighting(const World& world, const LightPlan& plan, Job& job) {
  const Quality quality = job.options.quality;
  std::vector<BakedLight> baked;
  runLong(
      Stage::Radiosity, job,
      [&] { baked = bakeLighting(world, plan, quality, job.target(), job.runner, job.diagnostics()); }, world, plan,
      quality, job.target().name);
  return baked;
}

void carryOutOrder(std::string_view order, Runner& runner) {
  ByteReader in(order);
  if (in.read<Stage>() == Stage::Pvs) {
    const auto [graph, quality, inRange] = inputsIn<PortalGraph, Quality, BitMatrix>(in);
    computeVisibility(graph, quality, runner, inRange);
  } else {
    const auto [world, plan, quality, target] = inputsIn<World, LightPlan, Quality, std::string>(in);
    Diagnostics saidByTheLeader;
    bakeLighting(world, plan, quality, *findTarget(target), runner, saidByTheLeader);
  }
}

}  // namespace mapc
