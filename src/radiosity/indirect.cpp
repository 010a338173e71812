// The light at a point is the mean of the patches near it in space, on whichever face they are, as long as they face
// the same way and can be seen from it. So it is the same on both sides of a cut between faces, and does not pass
// walls. It changes slowly, so it is worked out at the corners of the patch grid and blended in between.

#include "radiosity/indirect.h"

#include <algorithm>
#include <utility>

namespace mapc {
namespace {

/// In patch widths: a corner of the grid reaches the four patches round it, and a point between corners a few more.
constexpr float kRadius = 1.45F;
/// Patches that are turned further away than this count for nothing.
constexpr float kLeastCosine = 0.65F;

/// A slight tilt changes the light this many times faster than the bump maps' steep one does, where the light
/// varies evenly across the view.
constexpr float kSlopeAtNormal = 1.25F;

using Maps = std::array<Indirect, kMostMaps>;

class IndirectFilter {
 public:
  IndirectFilter(const LitScene& scene, const Patches& patches, std::span<const PatchLight> light, int index,
                 bool isObstructed)
      : scene_(scene),
        patches_(patches),
        light_(light),
        receiver_(scene.receivers[index]),
        index_(index),
        isObstructed_(isObstructed),
        radius_(kRadius * static_cast<float>(patches.luxelsPerSide()) * receiver_.luxelSize()),
        across_((receiver_.width > receiver_.height ? receiver_.stepS : receiver_.stepT).normalized()) {
    const Vec3 thin = 1 - receiver_.normal.cast<double>().array().square();
    const Vec3 margin = receiver_.isSmooth() ? Vec3::Constant(radius_)
                                             : Vec3(radius_ * thin.cwiseMax(0.0).cwiseSqrt().array() + 2 * kSampleLift);
    const Bounds reach(receiver_.bounds.min() - margin, receiver_.bounds.max() + margin);
    const Eigen::AlignedBox3f box = reach.cast<float>();
    scene.forEachReceiverTouching(reach, [&](int other) {
      const float cosine = scene.receivers[other].normal.dot(receiver_.normal);
      if (cosine < (receiver_.isSmooth() ? kLeastCosine : 0.999F)) return;
      const Range own = patches.gridOf(other).patches;
      for (int number = own.first; number < own.end(); ++number) {
        const Patch& patch = patches.all()[number];
        // It must lie on the same surface, not on a step above or below.
        const float offPlane = std::abs(receiver_.normal.dot(patch.position - receiver_.corner));
        const float allowed = kSampleLift + radius_ * std::sqrt(std::max(0.0F, 1 - cosine * cosine));
        if (box.contains(patch.position) && offPlane <= allowed) {
          const float radius = std::min(kRadius * patch.spacing, radius_);
          nearby_.push_back({patch.position.dot(across_), patch.position, 1 / (radius * radius),
                             std::sqrt(patch.area) / radius, number});
        }
      }
    });
    std::ranges::sort(nearby_, {}, &Nearby::across);
  }

  [[nodiscard]] Maps at(int luxel, const Vec3f& point) {
    const Vec3f normal = receiver_.normalAt(luxel);
    chooseNearest(point, normal);
    RayPacket ways;
    LaneMask inDoubt = 0;
    const Range own = patches_.gridOf(index_).patches;
    for (int lane = 0; lane < countOf(chosen_); ++lane) {
      // A face is convex, so nothing comes between its own patches unless it stands on it.
      const int patch = chosen_[lane].second;
      if (!isObstructed_ && patch >= own.first && patch < own.end()) continue;
      ways.set(lane, point, patches_.all()[patch].position - point, 1);
      inDoubt |= 1U << lane;
    }
    const LaneMask seen = (firstLanes(countOf(chosen_)) & ~inDoubt) | scene_.rays.unblocked(ways, inDoubt);

    PatchLight sum;
    float total = 0;
    const auto add = [&](int patch, float weight) {
      total += weight;
      sum.flat += weight * light_[patch].flat;
      if (receiver_.isSmooth()) {
        const Vec3f turn = weight * kSlopeAtNormal * (normal - patches_.all()[patch].normal);
        for (int axis = 0; axis < 3; ++axis) sum.flat += turn[axis] * light_[patch].slopes[axis];
      }
      if (receiver_.maps == 1) return;
      sum.tiltedMean += weight * light_[patch].tiltedMean;
      for (size_t axis = 0; axis < 3; ++axis) sum.slopes[axis] += weight * light_[patch].slopes[axis];
    };
    forEachBitOfWord(seen, [&](int lane) { add(chosen_[lane].second, chosen_[lane].first); });
    if (total == 0) {
      const int beneath = patches_.at(index_, receiver_.luxelsOfSample(point));
      if (beneath != patches_.black()) add(beneath, 1);
    }

    Maps maps;
    const float scale = total > 0 ? 1 / total : 0;
    maps.fill((sum.flat * scale).max(0.0F));
    if (receiver_.maps == 1) return maps;
    const std::array<Vec3f, kMostMaps> normals = receiver_.mapNormals(normal);
    for (int map = 1; map < receiver_.maps; ++map) {
      const Vec3f tilt = normals[map] - normals[map].dot(normal) * normal;
      maps[map] =
          (scale * (sum.tiltedMean + tilt.x() * sum.slopes[0] + tilt.y() * sum.slopes[1] + tilt.z() * sum.slopes[2]))
              .max(0.0F);
      // An open sky lights every map alike.
      maps[map][3] /= kTiltedShare;
    }
    return maps;
  }

  /// How far apart the patches at a place in luxel space are, in luxels.
  [[nodiscard]] float spacingAt(const Vec2f& luxel) const {
    const int patch = patches_.at(index_, luxel);
    return patch == patches_.black() ? 0 : patches_.all()[patch].spacing / receiver_.luxelSize();
  }

 private:
  struct Nearby {
    float across;  ///< Its place along across_, by which the list is sorted.
    Vec3f position;
    float perSquaredRadius;
    float weight;
    int patch;
  };

  /// The packet's worth of patches with the greatest weights.
  void chooseNearest(const Vec3f& point, const Vec3f& normal) {
    chosen_.clear();
    const float across = point.dot(across_);
    for (auto near = std::ranges::lower_bound(nearby_, across - radius_, {}, &Nearby::across);
         near != nearby_.end() && near->across < across + radius_; ++near) {
      const float closeness = 1 - (near->position - point).squaredNorm() * near->perSquaredRadius;
      if (closeness <= 0) continue;
      const float likeness = receiver_.isSmooth() ? patches_.all()[near->patch].normal.dot(normal) - kLeastCosine : 1;
      if (likeness > 0) chosen_.emplace_back(closeness * closeness * likeness * likeness * near->weight, near->patch);
    }
    if (chosen_.size() <= kPacketSize) return;
    std::ranges::nth_element(chosen_, chosen_.begin() + kPacketSize, std::greater{});
    chosen_.resize(kPacketSize);
  }

  const LitScene& scene_;
  const Patches& patches_;
  std::span<const PatchLight> light_;
  const Receiver& receiver_;
  int index_;
  bool isObstructed_;
  float radius_;
  Vec3f across_;
  std::vector<Nearby> nearby_;
  std::vector<std::pair<float, int>> chosen_;
};

/// The luxel columns or rows at which the cells of a grid meet.
std::vector<int> gridLines(int luxels, int cells) {
  std::vector<int> lines;
  for (int line = 0; line <= cells; ++line) lines.push_back((line * (luxels - 1) + cells / 2) / cells);
  return lines;
}

class Spreader {
 public:
  Spreader(IndirectFilter& filter, const Receiver& receiver, const LuxelSamples& samples)
      : filter_(filter),
        receiver_(receiver),
        samples_(samples),
        isKnown_(receiver.luxelCount()),
        result_(static_cast<size_t>(receiver.luxelCount()) * receiver.maps, Indirect::Zero()) {}

  /// Fills the luxels from column s0 to s1 and row t0 to t1, inclusive.
  void fillCell(int s0, int s1, int t0, int t1) {
    if (!anySampled(s0, s1, t0, t1)) return;
    const float longest = 1.3F * filter_.spacingAt(Vec2f(s0 + s1, t0 + t1) / 2);
    const int midS = s1 - s0 > std::max(2, static_cast<int>(longest)) ? (s0 + s1) / 2 : s1;
    const int midT = t1 - t0 > std::max(2, static_cast<int>(longest)) ? (t0 + t1) / 2 : t1;
    if (midS < s1 || midT < t1) {
      fillCell(s0, midS, t0, midT);
      if (midS < s1) fillCell(midS, s1, t0, midT);
      if (midT < t1) fillCell(s0, midS, midT, t1);
      if (midS < s1 && midT < t1) fillCell(midS, s1, midT, t1);
      return;
    }

    const std::array corners{luxelAt(s0, t0), luxelAt(s1, t0), luxelAt(s0, t1), luxelAt(s1, t1)};
    Eigen::Array4f isOpen;
    for (int i = 0; i < 4; ++i) isOpen[i] = evaluate(corners[i]) ? 1 : 0;
    // With no corner to blend from, each luxel is worked out by itself.
    if (mayHoldWall(corners)) isOpen.setZero();
    for (int t = t0; t <= t1; ++t) {
      for (int s = s0; s <= s1; ++s) {
        const float across = static_cast<float>(s - s0) / static_cast<float>(std::max(s1 - s0, 1));
        const float down = static_cast<float>(t - t0) / static_cast<float>(std::max(t1 - t0, 1));
        blend(luxelAt(s, t), corners,
              isOpen *
                  Eigen::Array4f((1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down));
      }
    }
  }

  std::vector<Indirect> finish() && { return std::move(result_); }

 private:
  [[nodiscard]] int luxelAt(int s, int t) const { return t * receiver_.width + s; }

  /// Whether a brush stands between the corners, one of which is much brighter than another.
  [[nodiscard]] bool mayHoldWall(const std::array<int, 4>& corners) const {
    if (!samples_.isObstructed()) return false;
    Eigen::AlignedBox3f box;
    Indirect darkest = result_[corners[0]];
    Indirect brightest = darkest;
    for (const int corner : corners) {
      box.extend(samples_.positions[corner]);
      darkest = darkest.min(result_[corner]);
      brightest = brightest.max(result_[corner]);
    }
    return (brightest > 2 * darkest).any() && std::ranges::any_of(samples_.standing, [&](const ShadowBrush* brush) {
             return brush->bounds.intersects(box);
           });
  }

  [[nodiscard]] bool anySampled(int s0, int s1, int t0, int t1) const {
    for (int t = t0; t <= t1; ++t) {
      for (int s = s0; s <= s1; ++s) {
        if (samples_.isSampled(luxelAt(s, t))) return true;
      }
    }
    return false;
  }

  /// Returns false for a luxel that is inside a brush.
  bool evaluate(int luxel) {
    if (samples_.kinds[luxel] == LuxelKind::Buried) return false;
    if (std::exchange(isKnown_[luxel], 1) == 0) {
      const Maps maps = filter_.at(luxel, samples_.positions[luxel]);
      for (int map = 0; map < receiver_.maps; ++map) result_[map * receiver_.luxelCount() + luxel] = maps[map];
    }
    return true;
  }

  void blend(int luxel, const std::array<int, 4>& corners, Eigen::Array4f weights) {
    if (isKnown_[luxel] != 0 || !samples_.isSampled(luxel)) return;
    if (weights.sum() == 0) {
      evaluate(luxel);
      return;
    }
    weights /= weights.sum();
    for (int map = 0; map < receiver_.maps; ++map) {
      Indirect* const plane = &result_[static_cast<size_t>(map) * receiver_.luxelCount()];
      plane[luxel] = weights[0] * plane[corners[0]] + weights[1] * plane[corners[1]] + weights[2] * plane[corners[2]] +
                     weights[3] * plane[corners[3]];
    }
  }

  IndirectFilter& filter_;
  const Receiver& receiver_;
  const LuxelSamples& samples_;
  std::vector<uint8_t> isKnown_;  ///< Worked out where it is, not blended.
  std::vector<Indirect> result_;
};

}  // namespace

std::vector<Indirect> spreadIndirect(const LitScene& scene, const Patches& patches, std::span<const PatchLight> light,
                                     int receiver, const LuxelSamples& samples) {
  const Receiver& face = scene.receivers[receiver];
  IndirectFilter filter(scene, patches, light, receiver, samples.isObstructed());
  Spreader spreader(filter, face, samples);
  const std::array<int, 2> cells = cellCounts(face, patches.luxelsPerSide());
  const std::vector<int> columns = gridLines(face.width, cells[0]);
  const std::vector<int> rows = gridLines(face.height, cells[1]);
  for (size_t row = 1; row < rows.size(); ++row) {
    for (size_t column = 1; column < columns.size(); ++column)
      spreader.fillCell(columns[column - 1], columns[column], rows[row - 1], rows[row]);
  }
  return std::move(spreader).finish();
}

}  // namespace mapc
