#pragma once

#include <map>

#include "support/runner.h"
#include "world/light_plan.h"
#include "world/quality.h"
#include "world/target.h"
#include "world/world.h"

namespace mapc {

class BakeWatcher;

/// All that is baked for one dynamic range.
struct BakedLight {
  Lighting lighting;
  std::vector<std::vector<Rgb>> props;      ///< Per prop of the plan, the steady light at each of its points.
  std::vector<std::map<int, Rgb>> details;  ///< Per detail of the plan, by style.
};

/// For each range of the plan: lightmaps and, where the plan lists lights, those, ambient cubes and the light on props.
/// Uses the world's PVS where it has one. A bake that is watched makes only the lightmaps.
std::vector<BakedLight> bakeLighting(const World& world, const LightPlan& plan, Quality quality, const Target& target,
                                     Runner& runner, Diagnostics& diagnostics, BakeWatcher* watcher = nullptr);

}  // namespace mapc
