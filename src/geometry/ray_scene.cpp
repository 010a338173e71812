#include "geometry/ray_scene.h"

#include <hwy/targets.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cstddef>
#include <stdexcept>

namespace mapc {
namespace {

static_assert(sizeof(RayPacket) >= sizeof(RTCRayHit16));
static_assert(offsetof(RayPacket, far) == offsetof(RTCRay16, tfar));
static_assert(offsetof(RayPacket, triangle) == sizeof(RTCRay16) + offsetof(RTCHit16, primID));

struct alignas(64) ValidLanes {
  RayPacket::Ids lanes;
};

/// Fills in what Embree needs and callers do not care about.
ValidLanes prepare(RayPacket& packet, LaneMask lanes) {
  static constexpr RayPacket::Ids kBits{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  ValidLanes valid{};
  for (int lane = 0; lane < kPacketSize; ++lane) {
    // Debian's Embree aborts on a ray that is not finite or whose length is no number, which a damaged map can lead to.
    float size = 0;
    for (int axis = 0; axis < 3; ++axis)
      size += std::abs(packet.origin[axis][lane]) + std::abs(packet.direction[axis][lane]);
    valid.lanes[lane] = -(static_cast<int>((static_cast<int32_t>(lanes) & kBits[lane]) != 0) &
                          static_cast<int>(size < 1e15F) & static_cast<int>(packet.far[lane] >= 0));
    // Without AVX-512, Embree 3 goes by this and ignores the mask.
    packet.far[lane] = valid.lanes[lane] != 0 ? packet.far[lane] : -1;
  }
  packet.near.fill(0);
  packet.time.fill(0);
  packet.mask.fill(-1);
  packet.flags.fill(0);
  return valid;
}

// A packet that is called coherent is walked through the tree as one, to the end.
#if RTC_VERSION_MAJOR >= 4
void trace(const ValidLanes& valid, RTCScene scene, RTCRayHit16* rays, bool isCoherent) {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  if (isCoherent) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(valid.lanes.data(), scene, rays, &arguments);
}
void trace(const ValidLanes& valid, RTCScene scene, RTCRay16* rays, bool isCoherent) {
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  if (isCoherent) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcOccluded16(valid.lanes.data(), scene, rays, &arguments);
}
#else
RTCIntersectContext contextFor(bool isCoherent) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  if (isCoherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  return context;
}
void trace(const ValidLanes& valid, RTCScene scene, RTCRayHit16* rays, bool isCoherent) {
  RTCIntersectContext context = contextFor(isCoherent);
  rtcIntersect16(valid.lanes.data(), scene, &context, rays);
}
void trace(const ValidLanes& valid, RTCScene scene, RTCRay16* rays, bool isCoherent) {
  RTCIntersectContext context = contextFor(isCoherent);
  rtcOccluded16(valid.lanes.data(), scene, &context, rays);
}
#endif

/// Holds Embree to the instruction sets that Highway may use, so that one switch limits both.
const char* instructionSetLimit() {
  const int64_t targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) return "frequency_level=simd512";
  if ((targets & HWY_AVX2) != 0) return "max_isa=avx2";
  return (targets & HWY_SSE4) != 0 ? "max_isa=sse4.2" : "";
}

}  // namespace

struct RayScene::Embree {
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{nullptr, rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{nullptr, rtcReleaseScene};
  /// Walking a packet as one pays where it fits one or two registers.
  bool hasWidePackets = false;
};

RayScene::RayScene() : embree_(std::make_unique<Embree>()) {}

RayScene::~RayScene() = default;

void RayScene::add(const Winding& polygon, int tag) {
  const auto first = static_cast<uint32_t>(vertices_.size());
  for (const Vec3& point : polygon) vertices_.emplace_back(point.cast<float>());
  for (uint32_t i = 2; i < polygon.size(); ++i) {
    triangles_.push_back({first, first + i - 1, first + i});
    tags_.push_back(tag);
  }
}

int RayScene::addVertices(std::span<const Vec3f> vertices) {
  vertices_.insert(vertices_.end(), vertices.begin(), vertices.end());
  return static_cast<int>(vertices_.size() - vertices.size());
}

void RayScene::addTriangle(const std::array<int, 3>& corners, int tag) {
  std::ranges::copy(corners, triangles_.emplace_back().begin());
  tags_.push_back(tag);
}

void RayScene::copy(const RayScene& other) {
  vertices_ = other.vertices_;
  triangles_ = other.triangles_;
  tags_ = other.tags_;
}

void RayScene::commit() {
  embree_->device.reset(rtcNewDevice(instructionSetLimit()));
  RTCDevice device = embree_->device.get();
  if (device == nullptr) throw std::runtime_error("the ray tracer does not support this processor");
  embree_->hasWidePackets = rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) != 0;
  embree_->scene.reset(rtcNewScene(device));
  RTCScene scene = embree_->scene.get();

  if (!triangles_.empty()) {
    const size_t vertexCount = vertices_.size();
    vertices_.emplace_back(Vec3f::Zero());  // Embree reads the last vertex as 16 bytes.
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices_.data(), 0, sizeof(Vec3f),
                               vertexCount);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles_.data(), 0,
                               sizeof(triangles_[0]), triangles_.size());
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
  }
  // This builds in an arena of the device's own, as wide as the caller's. Embree sorts each leaf, so the tree is the
  // same at any width, and settles ties between polygons alike.
  rtcJoinCommitScene(scene);
  if (rtcGetDeviceError(device) != RTC_ERROR_NONE) throw std::runtime_error("the ray tracer could not build its scene");
}

void RayScene::intersect(RayPacket& packet, LaneMask lanes, RaySpread spread) const {
  packet.triangle.fill(-1);
  packet.geometry.fill(-1);
  trace(prepare(packet, lanes), embree_->scene.get(), reinterpret_cast<RTCRayHit16*>(&packet),
        embree_->hasWidePackets && spread == RaySpread::Together);
}

LaneMask RayScene::unblocked(RayPacket& packet, LaneMask lanes, RaySpread spread) const {
  if (lanes == 0) return 0;
  trace(prepare(packet, lanes), embree_->scene.get(), reinterpret_cast<RTCRay16*>(&packet),
        embree_->hasWidePackets && spread == RaySpread::Together);
  LaneMask clear = 0;
  for (int lane = 0; lane < kPacketSize; ++lane) clear |= static_cast<LaneMask>(packet.far[lane] >= 0) << lane;
  return clear & lanes;
}

}  // namespace mapc
