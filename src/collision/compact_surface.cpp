// The layout is described in docs/formats.md.

#include "collision/compact_surface.h"

#include <algorithm>

#include "support/bytes.h"
#include "support/bytewise_map.h"
#include "support/indices.h"

namespace mapc {
namespace {

using Floats = std::array<float, 3>;

constexpr int kSurfaceHeaderSize = 48;
constexpr uint32_t kVirtual = 1U << 31;

/// The physics engine works in metres, with y pointing down.
Vec3 toPhysics(const Vec3& point) { return kMetresPerUnit * Vec3(point.x(), -point.z(), point.y()); }

Floats floatsOf(const Vec3& v) {
  return {static_cast<float>(v.x()) + 0.0F, static_cast<float>(v.y()) + 0.0F, static_cast<float>(v.z()) + 0.0F};
}

/// A length as a share of a radius, rounded up to a byte.
uint8_t shareByte(double length, double radius) { return static_cast<uint8_t>(std::floor(250 * length / radius) + 1); }

class SurfaceWriter {
 public:
  std::string write(std::span<const Ledge* const> ledges, const ConvexMesh& hull) && {
    bytes_.resize(kSurfaceHeaderSize);
    std::vector<Placed> placed;
    for (const Ledge* ledge : ledges) placed.push_back(addLedge(ledge->mesh, ledge->brush, ledge->materials, false));
    const int hullOffset = hull.triangles.empty() ? 0 : addLedge(hull, 0, {}, true).offset;

    const int poolOffset = countOf(bytes_);
    for (const int offset : ledgeOffsets_) overwrite<int32_t>(bytes_, offset, poolOffset - offset);
    for (const Floats& point : pool_) append<std::array<float, 4>>(bytes_, {point[0], point[1], point[2], 0});

    const int root = countOf(bytes_);
    addNode(placed, hullOffset);
    if (hullOffset != 0) overwrite<int32_t>(bytes_, hullOffset + 4, root - hullOffset);
    fillHeader(ledges, root);
    return std::move(bytes_);
  }

 private:
  struct Placed {
    int offset;
    Bounds bounds;
  };

  Placed addLedge(const ConvexMesh& mesh, int brush, const std::vector<uint8_t>& materials, bool isHull) {
    Placed placed{countOf(bytes_), {}};
    ledgeOffsets_.push_back(placed.offset);
    std::vector<uint32_t> pooled;
    for (const Vec3& point : mesh.points) {
      const Floats stored = floatsOf(toPhysics(point));
      const auto [entry, isNew] = poolIndices_.try_emplace(stored, countOf(pool_));
      if (isNew) pool_.push_back(stored);
      pooled.push_back(entry->second);
      placed.bounds.extend(Vec3(stored[0], stored[1], stored[2]));
    }
    const auto count = static_cast<uint32_t>(mesh.triangles.size());
    append<std::array<int32_t, 2>>(bytes_, {0, brush});
    append<uint32_t>(bytes_, (isHull ? 5U : 4U) | (1 + count + static_cast<uint32_t>(mesh.points.size())) << 8);
    append<uint32_t>(bytes_, count);

    const std::vector<int> opposites = mesh.oppositeTriangles();
    // Nothing collides with a hull: a virtual triangle or edge sends the engine on to the ledges inside.
    const uint32_t flag = isHull ? kVirtual : 0;
    const auto wordOf = [](int edge) { return edge / 3 * 4 + 1 + edge % 3; };
    for (uint32_t t = 0; t < count; ++t) {
      const uint32_t material = materials.empty() ? 0 : materials[t];
      append<uint32_t>(bytes_, t | static_cast<uint32_t>(opposites[t]) << 12 | material << 24 | flag);
      for (int e = 0; e < 3; ++e) {
        const int edge = static_cast<int>(3 * t) + e;
        const uint32_t toTwin = static_cast<uint32_t>(wordOf(mesh.twins[edge]) - wordOf(edge)) & 0x7FFF;
        append<uint32_t>(bytes_, pooled[mesh.triangles[t][e]] | toTwin << 16 | flag);
      }
    }
    return placed;
  }

  void addNode(std::span<Placed> below, int hullOffset) {
    Bounds bounds;
    for (const Placed& ledge : below) bounds.extend(ledge.bounds);
    const int self = countOf(bytes_);
    const int ledgeOffset = below.size() == 1 ? below.front().offset : hullOffset;
    const Vec3 half = bounds.sizes() / 2;
    const double radius = half.norm();
    append<std::array<int32_t, 2>>(bytes_, {0, ledgeOffset == 0 ? 0 : ledgeOffset - self});
    append<Floats>(bytes_, floatsOf(bounds.center()));
    append<float>(bytes_, static_cast<float>(radius));
    append<std::array<uint8_t, 4>>(
        bytes_, {shareByte(half.x(), radius), shareByte(half.y(), radius), shareByte(half.z(), radius), 0});
    if (below.size() == 1) return;

    Bounds centres;
    for (const Placed& ledge : below) centres.extend(ledge.bounds.center());
    int axis = 0;
    centres.sizes().maxCoeff(&axis);
    const size_t middle = below.size() / 2;
    std::ranges::nth_element(below, below.begin() + static_cast<std::ptrdiff_t>(middle), {},
                             [&](const Placed& ledge) { return ledge.bounds.center()[axis]; });
    addNode(below.first(middle), 0);
    overwrite<int32_t>(bytes_, self, countOf(bytes_) - self);
    addNode(below.subspan(middle), 0);
  }

  void fillHeader(std::span<const Ledge* const> ledges, int root) {
    MassProperties mass = massPropertiesOf(ledges);
    if (ledges.front()->mesh.triangles.size() == 2) {
      // Terrain has no volume, so its box stands in for it.
      Bounds bounds;
      for (const Ledge* ledge : ledges) bounds.extend(boundsOf(ledge->mesh.points));
      mass = {0, 0, bounds.center(), bounds.sizes().cwiseAbs2() / 12};
    }
    double radius = 0;
    double deviation = 0;
    for (const Ledge* ledge : ledges) {
      for (size_t t = 0; t < ledge->mesh.triangles.size(); ++t) {
        const Vec3 normal = ledge->mesh.crossOf(t).normalized();
        for (const int corner : ledge->mesh.triangles[t]) {
          const Vec3 arm = ledge->mesh.points[corner] - mass.centre;
          radius = std::max(radius, arm.norm());
          deviation = std::max(deviation, arm.cross(normal).norm());
        }
      }
    }
    // The game was tuned with this root of squares where physics has a sum.
    const Vec3 m = kMetresPerUnit * toPhysics(mass.secondMoments).cwiseAbs();
    const Vec3 inertia(std::hypot(m.y(), m.z()), std::hypot(m.x(), m.z()), std::hypot(m.x(), m.y()));

    std::string header;
    append<Floats>(header, floatsOf(toPhysics(mass.centre)));
    append<Floats>(header, floatsOf(inertia));
    append<float>(header, static_cast<float>(radius * kMetresPerUnit));
    append<uint32_t>(header, shareByte(deviation, radius) | static_cast<uint32_t>(bytes_.size()) << 8);
    append<std::array<int32_t, 3>>(header, {root, 0, 0});
    bytes_.replace(0, kSurfaceHeaderSize, header + "IVPS");
  }

  std::string bytes_;
  std::vector<int> ledgeOffsets_;
  std::vector<Floats> pool_;
  BytewiseMap<Floats, int> poolIndices_;
};

/// Along each axis, the share of the bounding box that the solid's silhouette covers, overlaps counted twice.
Vec3 dragOf(std::span<const Ledge* const> ledges, const Bounds& bounds) {
  Vec3 silhouette = Vec3::Zero();
  for (const Ledge* ledge : ledges) {
    for (size_t t = 0; t < ledge->mesh.triangles.size(); ++t) silhouette += ledge->mesh.crossOf(t).cwiseAbs() / 4;
  }
  return (silhouette.cwiseProduct(bounds.sizes()) / bounds.volume()).cwiseMin(1.0);
}

}  // namespace

MassProperties massPropertiesOf(std::span<const Ledge* const> ledges) {
  std::vector<const ConvexMesh*> meshes;
  for (const Ledge* ledge : ledges) meshes.push_back(&ledge->mesh);
  return massPropertiesOf(std::span<const ConvexMesh* const>(meshes));
}

std::string encodeSolid(std::span<const Ledge* const> ledges, bool canMove) {
  ConvexMesh hull;
  Vec3 drag = Vec3::Ones();
  if (canMove) {
    std::vector<Vec3> points;
    for (const Ledge* ledge : ledges) points.insert(points.end(), ledge->mesh.points.begin(), ledge->mesh.points.end());
    if (ledges.size() > 1) hull = hullOf(points);
    if (hull.triangles.size() > kMostLedgeTriangles) hull = {};
    drag = dragOf(ledges, boundsOf(points));
  }
  const std::string surface = SurfaceWriter().write(ledges, hull);
  std::string solid = "VPHY";
  append<std::array<uint16_t, 2>>(solid, {0x100, 0});
  append<int32_t>(solid, countOf(surface));
  append<Floats>(solid, floatsOf(drag));
  append<int32_t>(solid, 0);
  return solid + surface;
}

}  // namespace mapc
