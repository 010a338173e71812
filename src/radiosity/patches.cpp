#include "radiosity/patches.h"

#include <algorithm>

#include "radiosity/prop_patches.h"
#include "world/share_out.h"

namespace mapc {
Patches::Patches(const LitScene& scene, std::span<const LuxelSamples> samples, int luxelsPerSide, Runner& runner)
    : scene_(scene), samples_(samples) {
  const auto sideOf = [&](size_t receiver) {
    const FaceRules& rules = *scene.receivers[receiver].rules;
    const float side = static_cast<float>(luxelsPerSide) * rules.patchScale * (rules.isCoarse ? 3.0F : 1.0F);
    return static_cast<int>(std::lround(std::clamp(side, 1.0F, 64.0F)));
  };
  std::vector<PatchLayout> found(scene.receivers.size());
  const auto lay = [&](int i) { return layPatches(scene, i, samples[i], sideOf(i)); };
  shareOut(runner, "patches", countOf(found), lay, into(found), {0, 1}, scene.pools());

  Range cellRun;
  Range patchRun;
  grids_.reserve(found.size());
  for (size_t i = 0; i < found.size(); ++i) {
    const Receiver& receiver = scene.receivers[i];
    const CellCounts cells = found[i].cells;
    const Vec2f perLuxel = Eigen::Array2i(cells[0], cells[1]).cast<float>() /
                           Eigen::Array2i(receiver.width - 1, receiver.height - 1).max(1).cast<float>();
    cellRun = {cellRun.end(), countOf(found[i].patchOfCell)};
    patchRun = {patchRun.end(), countOf(found[i].patches)};
    grids_.push_back(
        {cells, perLuxel, found[i].isByLuxel, cellRun.first, patchRun, sideOf(i), std::move(found[i].walls)});
  }
  patchOfCell_.resize(cellRun.end());
  patches_.resize(patchRun.end());
  runner.forEach("", countOf(found), [&](int i) {
    const PatchLayout own = std::move(found[i]);
    const int first = grids_[i].patches.first;
    std::ranges::transform(own.patchOfCell, patchOfCell_.begin() + grids_[i].firstCell,
                           [&](int patch) { return patch < 0 ? -1 : first + patch; });
    std::ranges::copy(own.patches, patches_.begin() + first);
  });
  firstOnProps_ = countOf(patches_);
  addProps(8 * static_cast<float>(luxelsPerSide), runner);
  std::ranges::replace(patchOfCell_, -1, black());
  std::ranges::replace(patchOfTriangle_, -1, black());
}

void Patches::addProps(float spacing, Runner& runner) {
  const std::vector<PlacedProp>& props = scene_.plan.props;
  const auto bounces = [](const PlacedProp& prop) { return prop.bounces && prop.shape >= 0; };
  if (std::ranges::none_of(props, bounces)) return;
  std::vector<PatchLayout> found(props.size());
  runner.forEach("", countOf(props), [&](int i) {
    if (bounces(props[i])) found[i] = layPropPatches(scene_.plan, props[i], spacing);
  });
  for (int i = 0; i < countOf(props); ++i) {
    for (const int patch : found[i].patchOfCell) patchOfTriangle_.push_back(patch < 0 ? -1 : countOf(patches_) + patch);
    patchOfTriangle_.resize(scene_.props.firstTriangleOf(i + 1) - scene_.props.firstTriangleOf(0), -1);
    patches_.insert(patches_.end(), found[i].patches.begin(), found[i].patches.end());
  }
}

int Patches::besideWall(int index, const Vec3f& point) const {
  const Receiver& receiver = scene_.receivers[index];
  const Vec2f place = receiver.toLuxels(point);
  const int first = std::clamp(static_cast<int>(place.y()), 0, receiver.height - 2) * receiver.width +
                    std::clamp(static_cast<int>(place.x()), 0, receiver.width - 2);
  const ShadowBrush* wall = grids_[index].walls[first];
  if (wall == nullptr) return at(index, place);
  const Vec3f lifted = point + kSampleLift * receiver.normal;
  std::pair nearest(std::numeric_limits<float>::max(), black());
  for (const int luxel : {first, first + 1, first + receiver.width, first + receiver.width + 1}) {
    const Vec3f& sample = samples_[index].positions[luxel];
    if (samples_[index].kinds[luxel] != LuxelKind::Buried && !wall->parts(lifted, sample))
      nearest = std::min(nearest, {(sample - lifted).squaredNorm(), patchOfCell_[grids_[index].firstCell + luxel]});
  }
  return nearest.second;
}

void Patches::average(int index, const LuxelSamples& samples, std::span<const Rgb> luxels,
                      std::span<Rgb> perPatch) const {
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
          const bool overhangs = quarter.minCoeff() < 0 || quarter.x() > static_cast<float>(receiver.width - 1) ||
                                 quarter.y() > static_cast<float>(receiver.height - 1);
          if (const int patch = at(index, quarter); patch != black())
            sums[patch - own.first] += overhangs ? 1e-3F * value : value;
        }
      }
    }
  }
  for (int i = 0; i < own.count; ++i) perPatch[own.first + i] = sums[i].head<3>() / std::max(sums[i][3], 1e-9F);
}

}  // namespace mapc
