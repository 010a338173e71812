#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/runner.h"
#include "world/world.h"

// What changed from one compiled map to another. They are compared place by place and never number by number, so two
// compilers' cuts of one surface are no change.
namespace mapc {

/// An amount of something, and where most of it is.
struct Change {
  struct Place {
    Vec3 point = Vec3::Zero();
    std::string_view material = {};  ///< Where it is on a face; in that face's World.
  };

  double amount = 0;
  std::vector<Place> places = {};  ///< A few, the greatest first.
};

/// In square units.
struct SurfaceDiff {
  double areaBefore = 0;
  Change removed;
  Change added;
  Change retextured;
  Change realigned;
};

/// Of the surfaces that both maps have and light, as displayed, from 0 to 255.
struct LightDiff {
  double area = 0;
  std::array<double, 2> means{};
  double meanDifference = 0;
  Change brighter;  ///< In square units, by more than kLightStep in some channel.
  Change darker;
};
inline constexpr float kLightStep = 4;

struct FaceDiff {
  SurfaceDiff surfaces;
  std::array<std::optional<LightDiff>, 2> light;  ///< By dynamic range, where both have it.
};
FaceDiff diffFaces(const World& before, const World& after, Runner& runner);

/// Of random points in the space of either map.
struct SolidDiff {
  int points = 0;
  Change filled;  ///< Those at which a player is newly stopped,
  Change opened;  ///< and those at which one no longer is.
};
SolidDiff diffSolids(const World& before, const World& after, Runner& runner);

/// Of ordered pairs of random points that are open in both maps. A map without a PVS sees everything.
struct VisDiff {
  int64_t pairs = 0;
  std::array<int64_t, 2> visible{};
  Change gained;  ///< By where they are seen from.
  Change lost;
};
VisDiff diffVis(const World& before, const World& after);

struct EntityChange {
  struct Key {
    std::string name;
    std::optional<std::string> before;
    std::optional<std::string> after;
  };

  std::optional<Entity> before;  ///< Nothing for one that was added,
  std::optional<Entity> after;   ///< or removed.
  std::vector<Key> keys = {};
};
/// Static props count as entities. A brush entity's model is told by its bounds, since its number means nothing.
std::vector<EntityChange> diffEntities(const World& before, const World& after);

}  // namespace mapc
