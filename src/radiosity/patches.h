#pragma once

#include <span>
#include <vector>

#include "radiosity/luxel_samples.h"
#include "support/runner.h"

namespace mapc {

/// A piece of a receiver a few luxels wide: the unit that bounced light is worked out in.
struct Patch {
  Vec3f position;  ///< Where it gathers light: its middle, unless that is inside a brush.
  Vec3f normal;
  float area;
  int receiver;
};

/// Every receiver's lightmap, cut into a grid of cells. A cell that holds some open part of the face is a patch.
class Patches {
 public:
  Patches(const LitScene& scene, std::span<const LuxelSamples> samples, int luxelsPerSide, Runner& runner);

  struct Grid {
    std::array<int, 2> cells;  ///< Each way.
    Vec2f cellsPerLuxel;
    int firstCell;
    Range patches;
  };

  [[nodiscard]] const std::vector<Patch>& all() const { return patches_; }
  [[nodiscard]] const Grid& gridOf(int receiver) const { return grids_[receiver]; }
  [[nodiscard]] int luxelsPerSide() const { return luxelsPerSide_; }

  /// Two numbers after the last patch stand for what is not a patch.
  [[nodiscard]] int sky() const { return countOf(patches_); }
  [[nodiscard]] int black() const { return countOf(patches_) + 1; }

  /// The patch at a point in a receiver's luxel space, or the nearest one.
  [[nodiscard]] int at(int receiver, const Vec2f& luxel) const {
    const Grid& grid = grids_[receiver];
    const int s = std::clamp(static_cast<int>(luxel.x() * grid.cellsPerLuxel.x()), 0, grid.cells[0] - 1);
    const int t = std::clamp(static_cast<int>(luxel.y() * grid.cellsPerLuxel.y()), 0, grid.cells[1] - 1);
    return patchOfCell_[grid.firstCell + t * grid.cells[0] + s];
  }

  /// What a traced ray found.
  [[nodiscard]] int hitBy(const RayPacket& packet, int lane) const {
    const int tag = scene_.tagHit(packet, lane);
    if (tag < 0) return tag == LitScene::kSky ? sky() : black();
    return packet.hitFront(lane) ? at(tag, scene_.receivers[tag].toLuxels(packet.hitPoint(lane))) : black();
  }

  /// Stores for each patch of the receiver the mean of a lightmap over it.
  void average(int receiver, const LuxelSamples& samples, std::span<const Rgb> luxels, std::span<Rgb> perPatch) const;

 private:
  const LitScene& scene_;
  int luxelsPerSide_;
  std::vector<Grid> grids_;
  std::vector<int> patchOfCell_;
  std::vector<Patch> patches_;
};

/// A part of a receiver's face within one cell of a grid over its lightmap.
struct Cell {
  Vec3f middle = Vec3f::Zero();  ///< On the face.
  float area = 0;
};

/// How many cells of about `luxelsPerSide` cover the lightmap each way.
std::array<int, 2> cellCounts(const Receiver& receiver, int luxelsPerSide);
/// The cells, row by row.
std::vector<Cell> cutIntoCells(const Receiver& receiver, std::array<int, 2> counts);

}  // namespace mapc
