// A lightmap's grid overhangs its face. A luxel beyond the edge is sampled where it really is, as long as it can be
// reached from the face: then two faces on one plane agree on the luxels that they share, and no seam shows.
// If a wall is in the way, it is sampled at the nearest point on the face, so that no light comes through.

#include "radiosity/luxel_samples.h"

#include <algorithm>

namespace mapc {
namespace {

using Kind = LuxelSamples::Kind;

/// Samples stay this far from a wall that stands on the face's edge.
constexpr float kWallClearance = 0.5F;

/// The outline of a receiver at the height of its samples.
class Outline {
 public:
  explicit Outline(const Receiver& receiver) {
    const Vec3 normal = receiver.normal.cast<double>();
    const Winding& corners = receiver.winding;
    const double inset = std::min<double>(kWallClearance, width(corners) / 4);
    Winding inner = corners;
    for (size_t i = 0; i < corners.size(); ++i) {
      const Plane edge = Plane::through(corners[i], (corners[(i + 1) % corners.size()] - corners[i]).cross(normal).normalized());
      keepBehind(inner, {edge.normal, edge.dist - inset});
      const Vec3f inward = -edge.normal.cast<float>();
      const Vec2f perLuxel(inward.dot(receiver.stepS), inward.dot(receiver.stepT));
      edges_.push_back({perLuxel, static_cast<float>(-edge.distanceTo(receiver.corner.cast<double>())), perLuxel.lpNorm<1>()});
    }
    if (inner.empty()) inner.push_back(centre(corners));
    for (const Vec3& point : inner) inner_.emplace_back(point.cast<float>() + kSampleLift * receiver.normal);
  }

  struct Depth {
    float least;  ///< How far inside the outline the luxel is.
    Kind kind;
  };

  [[nodiscard]] Depth depthOf(const Vec2f& luxel) const {
    Depth depth{std::numeric_limits<float>::infinity(), Kind::Inner};
    for (const Edge& edge : edges_) {
      const float inside = edge.atCorner + edge.perLuxel.dot(luxel);
      depth.least = std::min(depth.least, inside);
      if (inside < 0.999F * edge.luxelReach) depth.kind = std::max(depth.kind, inside <= -edge.luxelReach ? Kind::Unseen : Kind::Rim);
    }
    return depth;
  }

  /// The nearest point to one that is outside, or nearly so, which keeps clear of the edges.
  [[nodiscard]] Vec3f nearestTo(const Vec3f& point) const {
    Vec3f nearest = inner_.front();
    const Vec3f* from = &inner_.back();
    for (const Vec3f& to : inner_) {
      const Vec3f along = to - *from;
      const Vec3f onEdge = *from + along * std::clamp(along.dot(point - *from) / (along.squaredNorm() + 1e-12F), 0.0F, 1.0F);
      if ((onEdge - point).squaredNorm() < (nearest - point).squaredNorm()) nearest = onEdge;
      from = &to;
    }
    return nearest;
  }

 private:
  struct Edge {
    Vec2f perLuxel;  ///< Depth inside the edge is linear in luxel space.
    float atCorner;
    float luxelReach;  ///< How far across the edge a luxel's influence goes.
  };

  std::vector<Edge> edges_;
  std::vector<Vec3f> inner_;
};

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
      if (length < 1e-3F || std::ranges::any_of(brushes, [&](const ShadowBrush* brush) { return brush->buries(home); })) continue;
      packet.set(lane, samples.positions[luxel], way / length, length + kWallClearance);
      lanes |= 1U << lane;
    }
    if (lanes == 0) continue;
    forEachBitOfWord(scene.rays.unblocked(packet, lanes), [&](int lane) { samples.positions[moved[first + lane]] = homes[lane]; });
  }
}

}  // namespace

LuxelSamples placeSamples(const LitScene& scene, const Receiver& receiver) {
  const Outline outline(receiver);
  const Vec3 lift = kSampleLift * receiver.normal.cast<double>();
  const Bounds onFace = receiver.bounds.translated(lift);
  const Vec3 overhang = (receiver.stepS.cwiseAbs() + receiver.stepT.cwiseAbs()).cast<double>();
  const std::vector<const ShadowBrush*> nearby = scene.brushesTouching({onFace.min() - overhang, onFace.max() + overhang});

  LuxelSamples samples;
  samples.positions.reserve(receiver.luxelCount());
  samples.kinds.reserve(receiver.luxelCount());
  std::vector<int> moved;
  for (int t = 0; t < receiver.height; ++t) {
    for (int s = 0; s < receiver.width; ++s) {
      const Vec2f luxel(static_cast<float>(s), static_cast<float>(t));
      const Outline::Depth depth = outline.depthOf(luxel);
      Vec3f position = receiver.pointAt(luxel.x(), luxel.y());
      if (depth.least < kWallClearance) {
        position = outline.nearestTo(position);
        if (depth.kind != Kind::Unseen) moved.push_back(countOf(samples.kinds));
      }
      samples.positions.push_back(position);
      samples.kinds.push_back(depth.kind);
    }
  }

  // A brush that only borders on the face cannot hold a sample that is on it.
  const Vec3 inset = (1 - receiver.normal.cast<double>().array().abs()).min(onFace.sizes().array() / 4) * kWallClearance / 2;
  const Eigen::AlignedBox3f core = Bounds(onFace.min() + inset, onFace.max() - inset).cast<float>();
  for (const ShadowBrush* brush : nearby) {
    if (!brush->bounds.intersects(core)) continue;
    samples.isObstructed = true;
    for (int luxel = 0; luxel < receiver.luxelCount(); ++luxel) {
      if (brush->buries(samples.positions[luxel])) samples.kinds[luxel] = Kind::Buried;
    }
  }
  std::erase_if(moved, [&](int luxel) { return samples.kinds[luxel] == Kind::Buried; });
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
