#include "inspect/scene/scene_light.h"

#include "assets/shadow_pictures.h"
#include "geometry/spiral.h"
#include "inspect/drawn_faces.h"
#include "inspect/scene/face_lightmaps.h"
#include "lumps/prop_light_files.h"

namespace mapc {
namespace {

using Probe = SceneLight::Probe;

constexpr int kProbeRays = 4 * kPacketSize;

std::vector<Probe> storedProbes(const World& world, const Lighting& lighting) {
  std::vector<Probe> probes;
  for (size_t leaf = 0; leaf < lighting.leafAmbient.size() && leaf < world.leaves.size(); ++leaf) {
    const Range own = lighting.leafAmbient[leaf];
    if (own.count == 0 || own.end() > countOf(lighting.ambient)) continue;
    const Bounds box = world.leaves[leaf].box.bounds();
    for (const AmbientSample& sample : own.of(lighting.ambient)) {
      const Vec3 shares = Vec3(sample.position[0], sample.position[1], sample.position[2]) / 255;
      Probe& probe = probes.emplace_back(Probe{(box.min() + box.sizes().cwiseProduct(shares)).cast<float>(), {}});
      std::ranges::transform(sample.cube, probe.indirect.sides.begin(), &Rgbe::decode);
    }
  }
  return probes;
}

/// Of the nearest luxel, without the lights that can be switched.
Rgb steadyLightAt(const DrawnFaces::Hit& hit, const World& world, DynamicRange range) {
  const FaceLightmaps face(world, world.lighting(range), hit.face);
  if (!face.isLit()) return Rgb::Ones();
  const auto nearest = [&](size_t axis, int count) {
    return static_cast<int>(
        std::fmin(std::fmax(hit.place[axis] - world.faces[hit.face].luxelMin[axis] + 0.5, 0), count - 1));
  };
  return face.lightAt(nearest(1, face.height) * face.width + nearest(0, face.width));
}

/// Per face, the linear mean of its picture.
std::vector<Rgb> reflectivitiesOf(const Scene& scene, const World& world) {
  std::vector<Rgb> ofMaterials;
  for (const Scene::Material& material : scene.materials) {
    const std::vector<std::array<uint8_t, 4>>& pixels = material.pictures.base->pixels;
    constexpr size_t kSamples = 251;
    Rgb sum = Rgb::Zero();
    for (size_t i = 0; i < kSamples; ++i) sum += colourOf(pixels[i * pixels.size() / kSamples]);
    ofMaterials.emplace_back(material.kind == Scene::Material::Kind::Sky ? Rgb::Zero() : Rgb(sum / kSamples));
  }
  std::vector<Rgb> ofFaces(world.faces.size(), Rgb::Zero());
  for (const Scene::Part& part : scene.parts) {
    if (part.face >= 0) ofFaces[part.face] = ofMaterials[part.material];
  }
  return ofFaces;
}

std::vector<Probe> gatheredProbes(const Scene& scene, const World& world, const DrawnFaces& faces, DynamicRange range,
                                  Runner& runner) {
  constexpr double kThinnest = 16;
  std::vector<Probe> probes;
  const Tree tree = world.treeOf(world.models.front());
  for (int leaf = 0; leaf < countOf(tree.leaves); ++leaf) {
    const Bounds& box = tree.leaves[leaf].bounds;
    if (tree.leaves[leaf].isOpen() && box.sizes().minCoeff() >= kThinnest && tree.leafAt(box.center()) == leaf)
      probes.push_back({box.center().cast<float>(), {}});
  }
  const std::vector<Rgb> reflectivities = reflectivitiesOf(scene, world);
  runner.forEach("", countOf(probes), [&](int index) {
    Probe& probe = probes[index];
    for (int first = 0; first < kProbeRays; first += kPacketSize) {
      RayPacket packet;
      for (int lane = 0; lane < kPacketSize; ++lane)
        packet.set(lane, probe.position, spiralPoint(first + lane, kProbeRays, std::numbers::pi).cast<float>(), 0);
      const auto hits = faces.trace(packet, firstLanes(kPacketSize));
      for (int lane = 0; lane < kPacketSize; ++lane) {
        if (!hits[lane]) continue;
        const Rgb seen = reflectivities[hits[lane]->face] * steadyLightAt(*hits[lane], world, range);
        // Over a whole sphere, the cosines on one side have a mean of a quarter.
        for (int axis = 0; axis < 3; ++axis) {
          const float cosine = packet.directionOf(lane)[axis];
          probe.indirect.sides[2 * axis + (cosine < 0 ? 1 : 0)] += seen * std::abs(cosine) * 4 / kProbeRays;
        }
      }
    }
  });
  return probes;
}

AmbientCube estimateAt(const Vec3f& point, std::span<const Probe> probes, const World& world, const DrawnFaces& faces,
                       DynamicRange range) {
  const auto nearest =
      std::ranges::min_element(probes, {}, [&](const Probe& probe) { return (probe.position - point).squaredNorm(); });
  AmbientCube cube = nearest != probes.end() ? nearest->indirect : AmbientCube();
  RayPacket packet;
  packet.set(0, point, -Vec3f::UnitZ(), 0);
  if (const std::optional<DrawnFaces::Hit> floor = faces.trace(packet, 1).front()) {
    const Rgb direct = (steadyLightAt(*floor, world, range) - cube.sides[4]).max(0.0F);
    constexpr std::array kShares{0.5F, 0.4F, 0.45F, 0.35F, 1.0F, 0.0F};
    for (size_t side = 0; side < kShares.size(); ++side) cube.sides[side] += kShares[side] * direct;
  }
  return cube;
}

}  // namespace

Rgb AmbientCube::facing(const Vec3f& normal) const {
  Rgb sum = Rgb::Zero();
  for (int axis = 0; axis < 3; ++axis)
    sum += normal[axis] * normal[axis] * sides[2 * axis + (normal[axis] < 0 ? 1 : 0)];
  return sum;
}

SceneLight lightOf(const Scene& scene, const World& world, DynamicRange range, Runner& runner) {
  SceneLight light{{}, std::vector<AmbientCube>(scene.instances.size())};
  if (world.lighting(range).luxels.empty()) {
    for (AmbientCube& cube : light.props) cube.sides.fill(Rgb::Ones());
    return light;
  }
  const DrawnFaces faces(world);
  light.probes = storedProbes(world, world.lighting(range));
  if (light.probes.empty()) light.probes = gatheredProbes(scene, world, faces, range, runner);
  runner.forEach("", countOf(scene.instances), [&](int index) {
    const Scene::Instance& instance = scene.instances[index];
    const bool isInRange = !instance.bounds.isEmpty() && instance.bounds.center().norm() < 1e9;
    if (scene.isProp(instance) && isInRange)
      light.props[index] = estimateAt(instance.bounds.center().cast<float>(), light.probes, world, faces, range);
  });
  return light;
}

std::vector<Rgb> propVertexLight(const Scene& scene, const SceneLight& light, DynamicRange range, PictureShelf& files) {
  std::vector<Rgb> colours;
  for (size_t index = 0; index < scene.instances.size(); ++index) {
    const Scene::Instance& instance = scene.instances[index];
    if (!scene.isProp(instance)) continue;
    std::vector<GroupLight> baked;
    try {
      if (const auto file =
              instance.staticProp < 0 ? std::nullopt : files.read(vertexLightName(instance.staticProp, range)))
        baked = readVertexLight(*file, scene.meshes[instance.mesh].checksum);
    } catch (const MapError&) {
      // The estimate stands in, and mapc check reports the file.
      baked.clear();
    }
    const Eigen::Matrix3f turn = instance.placement.rotation().cast<float>();
    for (const Scene::Part& part : scene.partsOf(instance)) {
      const int group = part.stripGroup;
      if (group >= 0 && group < countOf(baked) && countOf(baked[group].light) == part.vertices.count) {
        std::ranges::copy(baked[group].light, std::back_inserter(colours));
        continue;
      }
      for (const Scene::Vertex& vertex : part.vertices.of(scene.vertices))
        colours.push_back(light.props[index].facing(turn * vertex.normal));
    }
  }
  return colours;
}

}  // namespace mapc
