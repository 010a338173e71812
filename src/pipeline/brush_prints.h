#pragma once

#include <functional>
#include <vector>

#include "world/level.h"
#include "world/world.h"

// For a format that keeps no brushes, a hash of each says what a map was built from.
namespace mapc {

struct Difference {
  struct Part {
    SourceRef source;
    Vec3 place;
  };
  std::vector<Part> added;
  std::vector<Vec3> removed;

  [[nodiscard]] bool empty() const { return added.empty() && removed.empty(); }
};

/// Compares a model of the level with one of the world.
using Comparison = std::function<Difference(int model, int stored)>;

/// Whether it adds to what vis finds, so that all its keys go into a print.
bool forcesSight(const Entity& entity);

/// Per model, a print of each brush, and of whatever else only a whole build can change.
std::vector<std::vector<World::BrushPrint>> printsOf(const Level& level);

/// Refers to the world.
Comparison comparisonOfPrints(const Level& level, const World& world);

}  // namespace mapc
