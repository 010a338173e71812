#include "collision/convex_mesh.h"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "support/indices.h"

namespace mapc {
namespace {

/// The physics engine loses its footing on edges shorter than this.
constexpr double kMergeDistance = 0.01;

int pointIndex(std::vector<Vec3>& points, const Vec3& point) {
  const auto near = std::ranges::find_if(
      points, [&](const Vec3& other) { return (other - point).squaredNorm() < kMergeDistance * kMergeDistance; });
  if (near != points.end()) return static_cast<int>(near - points.begin());
  points.push_back(point);
  return countOf(points) - 1;
}

/// Returns whether the triangles make a closed surface, like a sphere's, that uses every point.
bool findTwins(ConvexMesh& mesh) {
  if (mesh.triangles.size() < 4 || mesh.points.size() != mesh.triangles.size() / 2 + 2) return false;
  std::vector<std::array<int, 3>> edges;  // from, to, number
  edges.reserve(3 * mesh.triangles.size());
  for (const auto& corners : mesh.triangles) {
    for (size_t e = 0; e < 3; ++e) edges.push_back({corners[e], corners[(e + 1) % 3], countOf(edges)});
  }
  std::ranges::sort(edges);
  mesh.twins.assign(edges.size(), -1);
  for (const auto& [from, to, number] : edges) {
    const auto twin = std::ranges::lower_bound(edges, std::array{to, from, 0});
    if (twin == edges.end() || (*twin)[0] != to || (*twin)[1] != from || mesh.twins[(*twin)[2]] >= 0) return false;
    mesh.twins[(*twin)[2]] = number;
  }
  return true;
}

/// Merging points can fold a narrow triangle over, and the engine takes its plane from its corners.
bool facesAlong(const ConvexMesh& mesh, size_t triangle, const Vec3& normal) {
  const Vec3 cross = mesh.crossOf(triangle);
  return cross.norm() > kMergeDistance && cross.normalized().dot(normal) > 0.9999999;
}

/// Triangles that all wind one way or all the other. None where the points lie in a plane.
std::vector<std::array<int, 3>> hullTriangles(std::span<const Vec3> points, int mostPoints, bool merges) {
  std::vector<double> coordinates(points.front().data(), points.back().data() + 3);
  // Qt: triangles only. C-0.002: merge facets that are all but coplanar.
  std::string command = merges ? "qhull Qt Pp C-0.002" : "qhull Qt Pp";
  // Q9: the farthest point first. TA: stop after so many, besides the first four.
  if (mostPoints > 0 && countOf(points) > mostPoints) command += " Q9 TA" + std::to_string(mostPoints - 4);
  const std::unique_ptr<FILE, int (*)(FILE*)> unread(std::tmpfile(), std::fclose);
  const auto state = std::make_unique<qhT>();
  qhT* const qh = state.get();
  qh_zero(qh, unread.get());
  std::vector<std::array<int, 3>> triangles;
  if (qh_new_qhull(qh, 3, countOf(points), coordinates.data(), False, command.data(), nullptr, unread.get()) == 0) {
    for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
      std::array<int, 3>& corners = triangles.emplace_back();
      for (int i = 0; i < 3; ++i) corners[i] = qh_pointid(qh, SETelemt_(facet->vertices, i, vertexT)->point);
      if (facet->toporient == 0) std::swap(corners[0], corners[1]);
    }
  }
  qh_freeqhull(qh, False);
  int unfreed = 0;
  qh_memfreeshort(qh, &unfreed, &unfreed);
  return triangles;
}

/// Whether the points are all on one side of each triangle, or all but.
bool isConvex(std::span<const std::array<int, 3>> triangles, std::span<const Vec3> points) {
  return std::ranges::all_of(triangles, [&](const std::array<int, 3>& corners) {
    const Vec3& first = points[corners[0]];
    const Vec3 normal = (points[corners[1]] - first).cross(points[corners[2]] - first).normalized();
    const auto [least, greatest] = distancesTo(Plane::through(first, normal), points);
    return std::min(-least, greatest) <= kContactDistance;
  });
}

}  // namespace

std::vector<int> ConvexMesh::oppositeTriangles() const {
  std::vector<Vec3> normals;
  for (size_t t = 0; t < triangles.size(); ++t) normals.push_back(crossOf(t).normalized());
  std::vector<int> opposites;
  for (const Vec3& normal : normals) {
    const auto opposite = std::ranges::min_element(normals, {}, [&](const Vec3& other) { return other.dot(normal); });
    opposites.push_back(static_cast<int>(opposite - normals.begin()));
  }
  return opposites;
}

ConvexMesh meshOf(const Polytope& solid) {
  ConvexMesh mesh;
  bool isSound = true;
  std::vector<int> loop;
  for (const Polytope::Facet& facet : solid.facets()) {
    loop.clear();
    for (const Vec3& corner : facet.winding) {
      if (const int index = pointIndex(mesh.points, corner); std::ranges::count(loop, index) == 0)
        loop.push_back(index);
    }
    for (size_t i = 2; i < loop.size(); ++i) {
      mesh.triangles.push_back({loop[0], loop[i - 1], loop[i]});
      isSound = isSound && facesAlong(mesh, mesh.triangles.size() - 1, facet.plane.normal);
    }
  }
  return isSound && findTwins(mesh) ? mesh : hullOf(mesh.points);
}

ConvexMesh hullOf(std::span<const Vec3> points, int mostPoints) {
  if (points.size() < 4) return {};
  ConvexMesh mesh{{}, hullTriangles(points, mostPoints, true), {}};
  // A narrow triangle of a merged facet may be tilted, and its plane then slices the far end of the hull.
  if (mostPoints == 0 && !isConvex(mesh.triangles, points)) mesh.triangles = hullTriangles(points, 0, false);
  if (mesh.triangles.empty()) return {};
  std::vector<int> indices(points.size(), -1);
  for (std::array<int, 3>& corners : mesh.triangles) {
    for (int& corner : corners) {
      if (indices[corner] < 0) {
        indices[corner] = countOf(mesh.points);
        mesh.points.push_back(points[corner]);
      }
      corner = indices[corner];
    }
  }
  const ConvexMesh* self = &mesh;
  if (massPropertiesOf({&self, 1}).volume < 0) {
    for (auto& corners : mesh.triangles) std::swap(corners[0], corners[1]);
  }
  return findTwins(mesh) ? mesh : ConvexMesh();
}

MassProperties massPropertiesOf(std::span<const ConvexMesh* const> meshes) {
  // Each triangle makes a tetrahedron with one fixed point, and their signed integrals add up to the solid's.
  const Vec3 apex = meshes.front()->points.front();
  MassProperties sum;
  for (const ConvexMesh* mesh : meshes) {
    for (size_t t = 0; t < mesh->triangles.size(); ++t) {
      const auto [i, j, k] = mesh->triangles[t];
      const Eigen::Array3d a = mesh->points[i] - apex;
      const Eigen::Array3d b = mesh->points[j] - apex;
      const Eigen::Array3d c = mesh->points[k] - apex;
      const Vec3 cross = mesh->crossOf(t);
      const double volume = a.matrix().dot(cross) / 6;
      sum.volume += volume;
      sum.area += cross.norm() / 2;
      sum.centre += (volume / 4 * (a + b + c)).matrix();
      sum.secondMoments += (volume / 20 * (a * a + b * b + c * c + (a + b + c).square())).matrix();
    }
  }
  if (sum.volume != 0) {
    sum.centre /= sum.volume;
    sum.secondMoments = sum.secondMoments / sum.volume - sum.centre.cwiseAbs2();
  }
  sum.centre += apex;
  return sum;
}

}  // namespace mapc
