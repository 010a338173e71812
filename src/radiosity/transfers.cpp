// Classic radiosity works out how much each patch sees of each other patch, which is quadratic. Here each patch
// fires a fixed number of rays, spread by the cosine, and keeps the patch that each hit. The mean of the light that
// those patches send is then the light that it receives, so a bounce is one pass over the table and needs no rays.
//
// Sixteen neighbouring patches are traced as a packet. The rays of one packet all come from one small piece of the
// hemisphere, so they stay together in the tracer, but each lane has its own point in that piece. So neighbours err
// independently, and averaging them (see indirect.cpp) is as good as more rays. This is interleaved sampling
// (Keller and Heidrich, 2001), on the first two dimensions of Sobol's sequence.

#include "radiosity/transfers.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "support/hash.h"

namespace mapc {
namespace {

constexpr int kMostBounces = 100;
/// Bouncing ends when the rest, extrapolated, can be wrong by no more than this share of the light.
constexpr double kConvergence = 0.002;

/// Point `index` of Sobol's sequence, as fractions of 2^32.
std::array<uint32_t, 2> sobol(uint32_t index) {
  std::array<uint32_t, 2> point{};
  for (uint32_t first = 1U << 31, second = first; index != 0; index /= 2, first /= 2, second ^= second / 2) {
    if (index % 2 != 0) point = {point[0] ^ first, point[1] ^ second};
  }
  return point;
}

/// Each run of `rays` points of the sequence has one point in each cell of a grid. A lane gets a run, and a packet a
/// cell.
std::vector<std::array<RayPacket::Lanes, 3>> directionTable(int rays) {
  const int bits = std::countr_zero(static_cast<unsigned>(rays));
  const int ringBits = std::max(bits / 2 - 1, 1);
  const auto cellOf = [&](std::array<uint32_t, 2> point) {
    return (point[0] >> (32 - ringBits)) << (bits - ringBits) | point[1] >> (32 - bits + ringBits);
  };
  // Packets are in the order of the first run, so that any aligned part of them is itself well spread.
  std::vector<int> packetOfCell(rays);
  for (int ray = 0; ray < rays; ++ray) packetOfCell[cellOf(sobol(ray))] = ray;

  std::vector<std::array<RayPacket::Lanes, 3>> table(rays);
  const double halfStep = 0.5 / (rays * kPacketSize);
  for (int index = 0; index < rays * kPacketSize; ++index) {
    const std::array<uint32_t, 2> point = sobol(index);
    const double squaredRadius = point[0] * 0x1p-32 + halfStep;
    const double angle = 2 * std::numbers::pi * point[1] * 0x1p-32;
    const Vec3 direction(std::sqrt(squaredRadius) * std::cos(angle), std::sqrt(squaredRadius) * std::sin(angle),
                         std::sqrt(1 - squaredRadius));
    for (int axis = 0; axis < 3; ++axis)
      table[packetOfCell[cellOf(point)]][axis][index / rays] = static_cast<float>(direction[axis]);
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

double sumOf(std::span<const Indirect> light, const std::vector<Patch>& patches, int channel) {
  double sum = 0;
  for (size_t i = 0; i < patches.size(); ++i) sum += double{light[i][channel]} * patches[i].area;
  return sum;
}

}  // namespace

Transfers::Transfers(const LitScene& scene, const Patches& patches, int raysPerPatch, Runner& runner)
    : scene_(scene), patches_(patches), rays_(raysPerPatch), directions_(directionTable(raysPerPatch)) {
  std::vector<std::pair<uint64_t, int>> order;
  order.reserve(patches.all().size());
  for (const Patch& patch : patches.all())
    order.emplace_back(groupingKey(patch, scene.clusterAt(patch.position)), countOf(order));
  std::ranges::sort(order);
  for (const auto& [key, patch] : order) {
    if (groups_.empty() || groups_.back().count == kPacketSize) groups_.push_back({{}, 0});
    groups_.back().patches[groups_.back().count++] = patch;
  }
  hits_ = std::make_unique_for_overwrite<Hits[]>(groups_.size() * rays_);  // NOLINT(modernize-avoid-c-arrays)
  runner.forEach("transfers", countOf(groups_), [&](int group) { trace(group); });
}

Eigen::Matrix3f Transfers::frameOf(int group, int lane) const {
  const Vec3f& normal = patches_.all()[groups_[group].patches[lane]].normal;
  // Each group is turned by an angle of its own, so that no pattern repeats; its lanes are turned alike.
  const Vec3f& leader = patches_.all()[groups_[group].patches[0]].normal;
  const Vec3f reference =
      Eigen::AngleAxisf(2 * std::numbers::pi_v<float> * keyedRandom(group), leader) * leader.unitOrthogonal();
  const Vec3f across = normal.cross(reference);
  const Vec3f y = across.squaredNorm() > 0.01F ? across.normalized() : normal.unitOrthogonal();
  Eigen::Matrix3f frame;
  frame << y.cross(normal), y, normal;
  return frame;
}

void Transfers::trace(int group) {
  using Lanes = Eigen::Array<float, kPacketSize, 1>;
  const Group& members = groups_[group];
  RayPacket packet{};
  std::array<std::array<Lanes, 3>, 3> frames;
  for (int lane = 0; lane < kPacketSize; ++lane) {
    const int member = std::min(lane, members.count - 1);
    const Eigen::Matrix3f frame = frameOf(group, member);
    for (int axis = 0; axis < 3; ++axis) {
      packet.origin[axis][lane] = patches_.all()[members.patches[member]].position[axis];
      for (int column = 0; column < 3; ++column) frames[axis][column][lane] = frame(axis, column);
    }
  }
  for (int ray = 0; ray < rays_; ++ray) {
    const auto local = [&](int axis) { return Lanes::Map(directions_[ray][axis].data()); };
    for (int axis = 0; axis < 3; ++axis) {
      Lanes::Map(packet.direction[axis].data()) =
          frames[axis][0] * local(0) + frames[axis][1] * local(1) + frames[axis][2] * local(2);
    }
    packet.far.fill(std::numeric_limits<float>::infinity());
    scene_.rays.intersect(packet, firstLanes(kPacketSize));
    Hits& hits = hits_[static_cast<size_t>(group) * rays_ + ray];
    for (int lane = 0; lane < kPacketSize; ++lane) hits[lane] = patches_.hitBy(packet, lane);
  }
}

void Transfers::gather(std::span<const Indirect> sent, int first, int count, std::span<Indirect> received,
                       Runner& runner) const {
  runner.forEach("", countOf(groups_), [&](int group) {
    const std::span<const Hits> hits(&hits_[static_cast<size_t>(group) * rays_ + first], count);
    constexpr int kAtOnce = 8;  // as many sums as stay in registers
    for (int firstLane = 0; firstLane < groups_[group].count; firstLane += kAtOnce) {
      std::array<Indirect, kAtOnce> sums;
      sums.fill(Indirect::Zero());
      for (const Hits& packet : hits) {
        for (int i = 0; i < kAtOnce; ++i) sums[i] += sent[packet[firstLane + i]];
      }
      for (int i = 0; i < std::min(kAtOnce, groups_[group].count - firstLane); ++i) {
        received[groups_[group].patches[firstLane + i]] = sums[i] / static_cast<float>(count);
      }
    }
  });
}

void Transfers::addTilts(int group, int lane, std::span<const Indirect> sent, PatchLight& light) const {
  const Patch& patch = patches_.all()[groups_[group].patches[lane]];
  const Receiver& receiver = scene_.receivers[patch.receiver];
  light.tiltedMean = kTiltedShare * light.flat;
  if (receiver.maps == 1 && !receiver.isSmooth()) return;

  const std::array<Vec3f, kMostMaps> normals = receiver.mapNormals(patch.normal);
  Eigen::Matrix<float, 4, 3> facing = Eigen::Matrix<float, 4, 3>::Zero();
  for (int map = 1; map < kMostMaps; ++map) facing.row(map) = normals[map].transpose() * frameOf(group, lane);
  std::array<Indirect, kMostMaps> sums;
  sums.fill(Indirect::Zero());
  Eigen::Array4f totals = Eigen::Array4f::Zero();
  for (int ray = 0; ray < rays_; ++ray) {
    const auto& [x, y, z] = directions_[ray];
    // The rays were spread by the flat cosine, which this takes back out, short of making one grazing ray count for
    // all.
    const Eigen::Array4f weights =
        (facing * Vec3f(x[lane], y[lane], z[lane])).array().max(0.0F) / std::max(z[lane], 0.15F);
    const Indirect& arriving = sent[hits_[static_cast<size_t>(group) * rays_ + ray][lane]];
    for (int map = 1; map < kMostMaps; ++map) sums[map] += weights[map] * arriving;
    totals += weights;
  }
  light.tiltedMean.setZero();
  for (int map = 1; map < kMostMaps; ++map) {
    const Indirect tilted = sums[map] * (kTiltedShare / totals[map]);
    const Vec3f tilt = normals[map] - normals[map].dot(patch.normal) * patch.normal;
    light.tiltedMean += tilted / 3;
    for (int axis = 0; axis < 3; ++axis) light.slopes[axis] += tilted * tilt[axis];
  }
}

std::vector<PatchLight> Transfers::bounce(std::span<const Rgb> direct, const Rgb& skyLight, std::optional<int> bounces,
                                          Runner& runner) const {
  const std::vector<Patch>& patches = patches_.all();
  const auto reflectivityOf = [&](size_t patch) {
    const Rgb& reflectivity = scene_.receivers[patches[patch].receiver].reflectivity;
    return Indirect(reflectivity[0], reflectivity[1], reflectivity[2], 0);
  };
  std::vector<Indirect> fresh(patches.size() + 2, Indirect::Zero());  // what each patch has yet to send
  std::vector<Indirect> received(patches.size(), Indirect::Zero());
  fresh[patches_.sky()][3] = 1;
  std::vector<Indirect> total = fresh;  // and all that it sends

  // The sky's light counts as direct.
  if ((skyLight > 0).any()) gather(fresh, 0, rays_, received, runner);
  fresh[patches_.sky()][3] = 0;
  for (size_t i = 0; i < patches.size(); ++i) received[i].head<3>() = direct[i] + received[i][3] * skyLight;

  const int rounds = std::min(bounces.value_or(kMostBounces), kMostBounces * 10);
  Eigen::Array3d sum = Eigen::Array3d::Zero();
  Eigen::Array3d last = Eigen::Array3d::Zero();
  Eigen::Array3d lastRatio = Eigen::Array3d::Zero();
  for (int round = 0; round < rounds; ++round) {
    // Later bounces are faint and smooth, so each makes do with a quarter of the rays.
    const int count = round <= 1 ? rays_ : rays_ / 4;
    if (round > 0) gather(fresh, round * count % rays_, count, received, runner);
    for (size_t i = 0; i < patches.size(); ++i) total[i] += fresh[i] = received[i] * reflectivityOf(i);
    if (bounces) continue;

    // In the end each bounce is a fixed share of the one before, and the rest is a geometric series.
    const Eigen::Array3d added(sumOf(fresh, patches, 0), sumOf(fresh, patches, 1), sumOf(fresh, patches, 2));
    const Eigen::Array3d ratio = (added / last.max(1e-30)).min(0.99);
    const Eigen::Array3d rest = ratio / (1 - ratio);
    sum += added;
    const bool settled = round >= 3 && (added * (0.1 * rest + (rest - lastRatio / (1 - lastRatio)).abs()) <=
                                        kConvergence * (sum + added * rest))
                                           .all();
    if (settled || round + 1 == rounds) {
      const Indirect scale = Eigen::Array4d(rest[0], rest[1], rest[2], 0).cast<float>();
      for (size_t i = 0; i < patches.size(); ++i) total[i] += fresh[i] * scale;
      break;
    }
    last = added;
    lastRatio = ratio;
  }

  gather(total, 0, rays_, received, runner);
  std::vector<PatchLight> light(patches.size());
  runner.forEach("bounce", countOf(groups_), [&](int group) {
    for (int lane = 0; lane < groups_[group].count; ++lane) {
      const int patch = groups_[group].patches[lane];
      light[patch].flat = received[patch];
      addTilts(group, lane, total, light[patch]);
    }
  });
  return light;
}

}  // namespace mapc
