#pragma once

#include "pipeline/job.h"
#include "radiosity/radiosity.h"
#include "world/portal_graph.h"

// Visibility and light, as work that a checkpoint can resume and other machines can join in.
namespace mapc {

Visibility runVisibility(const PortalGraph& graph, Quality quality, const BitMatrix& inRange, Job& job);
std::vector<BakedLight> runLighting(const World& world, const LightPlan& plan, Job& job);

}  // namespace mapc
