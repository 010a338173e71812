// Classic radiosity works out how much each patch sees of each other patch, which is quadratic. Here each patch
// fires a fixed number of rays, spread by the cosine, and keeps the patch that each hit. The mean of the light that
// those patches send is then the light that it receives, so a bounce is one pass over the table and needs no rays.
//
// Sixteen neighbouring patches are traced as a packet. The rays of one packet all come from one small piece of the
// hemisphere, so they stay together in the tracer, but each lane has its own point in that piece. So neighbours err
// independently, and averaging them (see indirect_filter.cpp) is as good as more rays. This is interleaved sampling
// (Keller and Heidrich, 2001), on the first two dimensions of Sobol's sequence.

#include "radiosity/transfers.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <numbers>

#include "support/hash.h"
#include "world/share_out.h"

namespace mapc {
namespace {

/// Point `index` of Sobol's sequence, as fractions of 2^32.
std::array<uint32_t, 2> sobol(uint32_t index) {
  std::array<uint32_t, 2> point{};
  for (uint32_t first = 1U << 31, second = first; index != 0; index /= 2, first /= 2, second ^= second / 2) {
    if (index % 2 != 0) point = {point[0] ^ first, point[1] ^ second};
  }
  return point;
}

/// Each run of `rays` points of the sequence has one point in each cell of a grid. A lane gets a run for each round,
/// and a packet a cell. Both counts are powers of two.
std::vector<Transfers::Directions> directionTable(int rays, int rounds) {
  const int bits = std::countr_zero(static_cast<unsigned>(rays));
  const int ringBits = std::max(bits / 2 - 1, 1);
  const auto cellOf = [&](std::array<uint32_t, 2> point) {
    return (point[0] >> (32 - ringBits)) << (bits - ringBits) | point[1] >> (32 - bits + ringBits);
  };
  // Packets are in the order of the first run, so that any aligned part of them is itself well spread.
  std::vector<int> packetOfCell(rays);
  for (int ray = 0; ray < rays; ++ray) packetOfCell[cellOf(sobol(ray))] = ray;

  std::vector<Transfers::Directions> table(static_cast<size_t>(rays) * rounds);
  const double halfStep = 0.5 / (rays * rounds * kPacketSize);
  for (int run = 0; run < rounds * kPacketSize; ++run) {
    // A lane's runs follow each other in the sequence, which spreads its own rays best. Each lane starts at a
    // different one of them, which spreads the first rays of all lanes too.
    const int lane = run % kPacketSize;
    const int round = (run / kPacketSize) ^ (lane % rounds);
    for (int ray = 0; ray < rays; ++ray) {
      const std::array<uint32_t, 2> point = sobol((lane * rounds + run / kPacketSize) * rays + ray);
      const double squaredRadius = point[0] * 0x1p-32 + halfStep;
      const double angle = 2 * std::numbers::pi * point[1] * 0x1p-32;
      const Vec3 direction(std::sqrt(squaredRadius) * std::cos(angle), std::sqrt(squaredRadius) * std::sin(angle),
                           std::sqrt(1 - squaredRadius));
      Transfers::Directions& packet = table[round * rays + packetOfCell[cellOf(point)]];
      for (int axis = 0; axis < 3; ++axis) packet[axis][lane] = static_cast<float>(direction[axis]);
    }
  }
  return table;
}

/// Sorts patches by the way that they face, then by the room that they are in, and then along a Morton curve.
uint64_t groupingKey(const Patch& patch, int cluster) {
  const Eigen::Array3i facing = (patch.normal.array() * 2 + 2.5F).cast<int>();
  const Eigen::Array3i cell = (patch.position.array() / 8 + 8192).cast<int>();
  auto key = static_cast<uint64_t>(facing.x()) * 25 + static_cast<uint64_t>(facing.y()) * 5 + facing.z();
  key = key << 15 | (cluster & 0x7FFF);
  for (int bit = 13; bit >= 0; --bit) {
    for (int axis = 0; axis < 3; ++axis) key = key << 1 | (cell[axis] >> bit & 1);
  }
  return key;
}

}  // namespace

Transfers::Transfers(const LitScene& scene, const Patches& patches, int raysPerPatch, int rounds, Runner& runner)
    : scene_(scene), patches_(patches), rays_(raysPerPatch), directions_(directionTable(raysPerPatch, rounds)) {
  std::vector<std::pair<uint64_t, int>> order(patches.all().size());
  runner.forEach("", countOf(order), [&](int i) {
    order[i] = {groupingKey(patches.all()[i], scene.clusterAt(patches.all()[i].position)), i};
  });
  tbb::parallel_sort(order);
  for (const auto& [key, patch] : order) {
    if (groups_.empty() || groups_.back().count == kPacketSize) {
      // Each group is turned by an angle of its own, so that no pattern repeats.
      const Vec3f& normal = patches.all()[patch].normal;
      references_.push_back(Eigen::AngleAxisf(2 * std::numbers::pi_v<float> * keyedRandom(groups_.size()), normal) *
                            normal.unitOrthogonal());
      groups_.push_back({{}, 0});
    }
    Group& group = groups_.back();
    std::fill(group.patches.begin() + group.count++, group.patches.end(), patch);
  }
  hits_.resize(groups_.size());
  shareOut(
      runner, "transfers", countOf(groups_), [&](int group) { return trace(group, 0); }, into(hits_));
}

Eigen::Matrix3f Transfers::frameOf(int group, int lane) const {
  const Vec3f& normal = patches_.all()[groups_[group].patches[lane]].normal;
  const Vec3f across = normal.cross(references_[group]);
  const Vec3f y = across.squaredNorm() > 0.01F ? across.normalized() : normal.unitOrthogonal();
  Eigen::Matrix3f frame;
  frame << y.cross(normal), y, normal;
  return frame;
}

std::vector<Transfers::Hits> Transfers::trace(int group, int round) const {
  using Lanes = Eigen::Array<float, kPacketSize, 1>;
  RayPacket packet{};
  std::array<std::array<Lanes, 3>, 3> frames;
  for (int lane = 0; lane < kPacketSize; ++lane) {
    const Eigen::Matrix3f frame = frameOf(group, lane);
    for (int axis = 0; axis < 3; ++axis) {
      packet.origin[axis][lane] = patches_.all()[groups_[group].patches[lane]].position[axis];
      for (int column = 0; column < 3; ++column) frames[axis][column][lane] = frame(axis, column);
    }
  }
  std::vector<Hits> found;
  found.reserve(rays_);
  for (const Directions& directions : directionsOf(round)) {
    const auto local = [&](int axis) { return Lanes::Map(directions[axis].data()); };
    for (int axis = 0; axis < 3; ++axis) {
      Lanes::Map(packet.direction[axis].data()) =
          frames[axis][0] * local(0) + frames[axis][1] * local(1) + frames[axis][2] * local(2);
    }
    packet.far.fill(std::numeric_limits<float>::infinity());
    scene_.lookOut(packet, firstLanes(kPacketSize));
    Hits& hits = found.emplace_back();
    for (int lane = 0; lane < kPacketSize; ++lane) hits[lane] = patches_.hitBy(packet, lane);
  }
  return found;
}

void Transfers::gather(std::span<const Indirect> sent, Range rays, std::span<Indirect> received, Runner& runner) const {
  runner.forEach("", countOf(groups_), [&](int group) {
    constexpr int kAtOnce = 8;  // as many sums as stay in registers
    for (int firstLane = 0; firstLane < kPacketSize; firstLane += kAtOnce) {
      std::array<Indirect, kAtOnce> sums;
      sums.fill(Indirect::Zero());
      for (const Hits& packet : rays.of(hits_[group])) {
        for (int i = 0; i < kAtOnce; ++i) sums[i] += sent[packet[firstLane + i]];
      }
      for (int i = 0; i < std::min(kAtOnce, groups_[group].count - firstLane); ++i) {
        received[groups_[group].patches[firstLane + i]] = sums[i] / static_cast<float>(rays.count);
      }
    }
  });
}

}  // namespace mapc
