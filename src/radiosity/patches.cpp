#include "radiosity/patches.h"

#include <algorithm>

namespace mapc {
namespace {

/// A cell with less of the face than this share of a luxel is left to its neighbour.
constexpr float kSmallestCell = 0.5F;

/// Cuts a winding along lines that are `step` apart, the first through `start + step`.
std::vector<Winding> strips(Winding rest, const Vec3& start, const Vec3& step, const Vec3& along, int count) {
  const Vec3 across = (step - along * step.dot(along) / along.squaredNorm()).normalized();
  std::vector<Winding> parts;
  parts.reserve(count);
  for (int line = 1; line < count; ++line) {
    SplitWinding halves = split(std::move(rest), Plane::through(start + line * step, across));
    parts.push_back(std::move(halves.back));
    rest = std::move(halves.front);
  }
  parts.push_back(std::move(rest));
  return parts;
}

/// The nearest sampled luxel's position within `reach`, if any.
std::optional<Vec3f> nearestSample(const LuxelSamples& samples, const Vec3f& point, float reach) {
  std::optional<Vec3f> nearest;
  float least = reach * reach;
  for (int luxel = 0; luxel < countOf(samples.kinds); ++luxel) {
    const float distance = (samples.positions[luxel] - point).squaredNorm();
    if (distance < least && samples.isSampled(luxel)) std::tie(least, nearest) = std::pair(distance, samples.positions[luxel]);
  }
  return nearest;
}

struct ReceiverPatches {
  std::vector<Patch> patches;
  std::vector<int> patchOfCell;  ///< -1 throughout where the face is wholly buried.
};

ReceiverPatches patchesOf(const LitScene& scene, int index, const LuxelSamples& samples, int luxelsPerSide) {
  const Receiver& receiver = scene.receivers[index];
  const std::array<int, 2> counts = cellCounts(receiver, luxelsPerSide);
  const std::vector<Cell> cells = cutIntoCells(receiver, counts);
  const float largest = std::ranges::max(cells, {}, &Cell::area).area;
  const float smallest = std::min(kSmallestCell * receiver.stepS.cross(receiver.stepT).norm(), largest);

  ReceiverPatches result{{}, std::vector<int>(cells.size(), -1)};
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].area < smallest || cells[i].area == 0) continue;
    std::optional<Vec3f> position = cells[i].middle + kSampleLift * receiver.normal;
    if (samples.isObstructed && scene.isBuried(*position)) {
      position = nearestSample(samples, *position, 0.75F * static_cast<float>(luxelsPerSide) * receiver.luxelSize());
    }
    if (!position) continue;
    result.patchOfCell[i] = countOf(result.patches);
    result.patches.push_back({*position, receiver.normal, cells[i].area, index});
  }
  for (size_t i = 0; i < cells.size() && !result.patches.empty(); ++i) {
    if (result.patchOfCell[i] >= 0 || cells[i].area == 0) continue;
    const auto nearest = std::ranges::min_element(result.patches, {}, [&](const Patch& patch) { return (patch.position - cells[i].middle).squaredNorm(); });
    result.patchOfCell[i] = static_cast<int>(nearest - result.patches.begin());
  }
  return result;
}

}  // namespace

std::array<int, 2> cellCounts(const Receiver& receiver, int luxelsPerSide) {
  const auto count = [&](int luxels) { return std::max(1, (luxels - 1 + luxelsPerSide / 2) / luxelsPerSide); };
  return {count(receiver.width), count(receiver.height)};
}

std::vector<Cell> cutIntoCells(const Receiver& receiver, std::array<int, 2> counts) {
  const Vec3 start = receiver.corner.cast<double>();
  const Vec3 stepS = receiver.stepS.cast<double>() * std::max(receiver.width - 1, 1) / counts[0];
  const Vec3 stepT = receiver.stepT.cast<double>() * std::max(receiver.height - 1, 1) / counts[1];
  std::vector<Cell> cells;
  cells.reserve(static_cast<size_t>(counts[0]) * counts[1]);
  for (Winding& row : strips(receiver.winding, start, stepT, stepS, counts[1])) {
    for (const Winding& part : strips(std::move(row), start, stepS, stepT, counts[0])) {
      cells.push_back(part.empty() ? Cell() : Cell{centre(part).cast<float>(), static_cast<float>(area(part))});
    }
  }
  return cells;
}

Patches::Patches(const LitScene& scene, std::span<const LuxelSamples> samples, int luxelsPerSide, Runner& runner)
    : scene_(scene), luxelsPerSide_(luxelsPerSide) {
  std::vector<ReceiverPatches> found(scene.receivers.size());
  runner.forEach("patches", countOf(found), [&](int i) { found[i] = patchesOf(scene, i, samples[i], luxelsPerSide); });

  for (size_t i = 0; i < found.size(); ++i) {
    const Receiver& receiver = scene.receivers[i];
    const std::array<int, 2> cells = cellCounts(receiver, luxelsPerSide);
    const Vec2f perLuxel = Eigen::Array2i(cells[0], cells[1]).cast<float>() / Eigen::Array2i(receiver.width - 1, receiver.height - 1).max(1).cast<float>();
    grids_.push_back({cells, perLuxel, countOf(patchOfCell_), {countOf(patches_), countOf(found[i].patches)}});
    for (const int patch : found[i].patchOfCell) patchOfCell_.push_back(patch < 0 ? -1 : countOf(patches_) + patch);
    patches_.insert(patches_.end(), found[i].patches.begin(), found[i].patches.end());
  }
  std::ranges::replace(patchOfCell_, -1, black());
}

void Patches::average(int index, const LuxelSamples& samples, std::span<const Rgb> luxels, std::span<Rgb> perPatch) const {
  const Receiver& receiver = scene_.receivers[index];
  const Range own = grids_[index].patches;
  std::vector<Eigen::Array4f> sums(own.count, Eigen::Array4f::Zero());
  for (int t = 0; t < receiver.height; ++t) {
    for (int s = 0; s < receiver.width; ++s) {
      const int luxel = t * receiver.width + s;
      if (!samples.isSampled(luxel)) continue;
      const Eigen::Array4f value(luxels[luxel][0], luxels[luxel][1], luxels[luxel][2], 1);
      // A luxel on the line between cells counts for each of them, and one on the face's edge for less.
      for (const float dt : {-0.25F, 0.25F}) {
        for (const float ds : {-0.25F, 0.25F}) {
          const Vec2f quarter(static_cast<float>(s) + ds, static_cast<float>(t) + dt);
          const bool overhangs = quarter.minCoeff() < 0 || quarter.x() > static_cast<float>(receiver.width - 1) || quarter.y() > static_cast<float>(receiver.height - 1);
          if (const int patch = at(index, quarter); patch != black()) sums[patch - own.first] += overhangs ? 1e-3F * value : value;
        }
      }
    }
  }
  for (int i = 0; i < own.count; ++i) perPatch[own.first + i] = sums[i].head<3>() / std::max(sums[i][3], 1e-9F);
}

}  // namespace mapc
