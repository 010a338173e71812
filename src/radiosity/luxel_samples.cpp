// A lightmap's grid overhangs its face. A luxel beyond the edge is sampled where it really is, as long as the surface
// goes on that far and nothing is in the way: then two faces on one plane agree on the luxels that they share, and no
// seam shows. Otherwise it is sampled at the nearest point on the face, so that no light comes through a wall or round
// a corner.

#include "radiosity/luxel_samples.h"

#include <algorithm>

namespace mapc {
namespace {

using Kind = LuxelKind;

/// Moves the samples that were pulled onto the face back to their luxels where nothing is in the way.
void restoreReachable(const LitScene& scene, const Receiver& receiver, std::span<const int> moved,
                      std::span<const ShadowBrush* const> brushes, LuxelSamples& samples) {
  RayPacket packet;
  std::array<Vec3f, kPacketSize> homes;
  for (size_t first = 0; first < moved.size(); first += kPacketSize) {
    LaneMask lanes = 0;
    for (int lane = 0; lane < kPacketSize && first + lane < moved.size(); ++lane) {
      const int luxel = moved[first + lane];
      const auto [t, s] = std::div(luxel, receiver.width);
      const Vec3f& home = homes[lane] = receiver.pointAt(static_cast<float>(s), static_cast<float>(t));
      const Vec3f way = home - samples.positions[luxel];
      const float length = way.norm();
      if (length < 1e-3F || std::ranges::any_of(brushes, [&](const ShadowBrush* brush) { return brush->buries(home); }))
        continue;
      packet.set(lane, samples.positions[luxel], way / length, length + kWallClearance);
      lanes |= 1U << lane;
    }

    forEachBitOfWord(scene.rays.unblocked(packet, lanes),
                     [&](int lane) { samples.positions[moved[first + lane]] = homes[lane]; });
  }
}

/// A luxel that is only just inside a brush still shows beside it, where the brush's shadow is deepest.
/// So it is sampled at the nearest point of the face that is out in the open.
void digOut(int luxel, const Receiver& receiver, LuxelSamples& samples) {
  const Vec3f buried = samples.positions[luxel];
  float nearest = receiver.luxelSize();
  for (const ShadowBrush* brush : samples.standing) {
    if (!brush->buries(buried)) continue;
    for (const Eigen::Vector4f& plane : brush->planes) {
      const Vec3f outward = plane.head<3>() - plane.head<3>().dot(receiver.normal) * receiver.normal;
      const float depth = -plane.dot(buried.homogeneous());
      if (depth >= nearest * outward.norm()) continue;
      const Vec3f open = buried + outward * ((depth + kWallClearance) / outward.squaredNorm());
      if ((open - buried).norm() > 2 * receiver.luxelSize() ||
          samples.surface.own().depthOf(receiver.luxelsOfSample(open)).least <= 0 || samples.buries(open))
        continue;
      nearest = depth / outward.norm();
      samples.positions[luxel] = open;
      samples.kinds[luxel] = Kind::Rim;
    }
  }
}

}  // namespace

LuxelSamples placeSamples(const LitScene& scene, const Receiver& receiver) {
  const InnerOutline outline(receiver);
  const Vec3 lift = kSampleLift * receiver.normal.cast<double>();
  const Bounds onFace = receiver.bounds.translated(lift);
  const std::vector<const ShadowBrush*> nearby = scene.brushesTouching(receiver.boundsWithin(1, 0).translated(lift));

  LuxelSamples samples;
  samples.surface = FlatSurface(scene, receiver);
  samples.positions.reserve(receiver.luxelCount());
  samples.kinds.reserve(receiver.luxelCount());
  std::vector<int> moved;
  for (int t = 0; t < receiver.height; ++t) {
    for (int s = 0; s < receiver.width; ++s) {
      const Vec2f luxel(static_cast<float>(s), static_cast<float>(t));
      const Edges::Depth depth = samples.surface.own().depthOf(luxel);
      Vec3f position = receiver.pointAt(luxel.x(), luxel.y());
      if (depth.least < kWallClearance) {
        position = outline.nearestTo(position);
        if (depth.kind != Kind::Unseen && samples.surface.holds(luxel)) moved.push_back(countOf(samples.kinds));
      }
      samples.positions.push_back(position);
      samples.kinds.push_back(depth.kind);
    }
  }

  // A brush that only borders on the face cannot hold a sample that is on it.
  const Vec3 inset =
      (1 - receiver.normal.cast<double>().array().abs()).min(onFace.sizes().array() / 4) * kWallClearance / 2;
  const Eigen::AlignedBox3f core = Bounds(onFace.min() + inset, onFace.max() - inset).cast<float>();
  std::ranges::copy_if(nearby, std::back_inserter(samples.standing),
                       [&](const ShadowBrush* brush) { return brush->bounds.intersects(core); });
  for (const ShadowBrush* brush : samples.standing) {
    for (int luxel = 0; luxel < receiver.luxelCount(); ++luxel) {
      if (brush->buries(samples.positions[luxel])) samples.kinds[luxel] = Kind::Buried;
    }
  }
  std::erase_if(moved, [&](int luxel) { return samples.kinds[luxel] == Kind::Buried; });
  for (int luxel = 0; luxel < receiver.luxelCount() && samples.isObstructed(); ++luxel) {
    if (samples.kinds[luxel] == Kind::Buried) digOut(luxel, receiver, samples);
  }

  restoreReachable(scene, receiver, moved, nearby, samples);
  return samples;
}

void fillUnsampled(const Receiver& receiver, const LuxelSamples& samples, std::span<Rgb> maps) {
  const int count = receiver.luxelCount();
  if (std::ranges::all_of(samples.kinds, [](Kind kind) { return kind <= Kind::Rim; })) return;
  const auto forEachNeighbour = [&](int luxel, const auto& visit) {
    const int s = luxel % receiver.width;
    if (s > 0) visit(luxel - 1);
    if (s + 1 < receiver.width) visit(luxel + 1);
    if (luxel >= receiver.width) visit(luxel - receiver.width);
    if (luxel + receiver.width < count) visit(luxel + receiver.width);
  };

  // Outward from the sampled luxels, ring by ring.
  constexpr int kUnreached = std::numeric_limits<int>::max();
  std::vector<int> ring(count, kUnreached);
  std::vector<int> queue;
  queue.reserve(count);
  for (int luxel = 0; luxel < count; ++luxel) {
    if (!samples.isSampled(luxel)) continue;
    ring[luxel] = 0;
    queue.push_back(luxel);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    const int luxel = queue[next];
    float sources = 0;
    forEachNeighbour(luxel, [&](int other) {
      if (ring[other] == kUnreached) {
        ring[other] = ring[luxel] + 1;
        queue.push_back(other);
      }
      sources += ring[other] < ring[luxel] ? 1.0F : 0.0F;
    });
    for (size_t map = 0; sources > 0 && map < maps.size(); map += count) {
      Rgb sum = Rgb::Zero();
      forEachNeighbour(luxel, [&](int other) {
        if (ring[other] < ring[luxel]) sum += maps[map + other];
      });
      maps[map + luxel] = sum / sources;
    }
  }
}

}  // namespace mapc
