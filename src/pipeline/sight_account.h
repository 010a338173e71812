#pragma once

#include "pipeline/job.h"
#include "pvs/sight_chain.h"
#include "world/world.h"

namespace mapc {

/// Why the game does or does not draw what is at one point from another.
struct SightAccount {
  struct End {
    int leaf;
    int cluster;  ///< Negative in a wall or outside the map, when there is no more to say.
    int area;
  };

  struct Step {
    Winding portal;
    int cluster;     ///< That it leads to.
    bool isVisible;  ///< That cluster, from the first point.
  };

  std::array<End, 2> ends{};
  std::array<bool, 2> sees{};  ///< By the PVS: the first the second, and the other way round.
  SightChain::Kind kind = SightChain::Kind::None;
  std::vector<Step> chain = {};
  std::array<Vec3, 2> line = {Vec3::Zero(), Vec3::Zero()};  ///< See SightChain::ends.
};

SightAccount explainSight(const World& world, const std::array<Vec3, 2>& points, Job& job);

}  // namespace mapc
