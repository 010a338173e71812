#pragma once

#include <map>

#include "lumps/fields.h"

// The layout of each record of a Quake or GoldSrc BSP.
namespace mapc::qbsp {

enum Lump : int {
  kEntities,
  kPlanes,
  kTextures,
  kVertices,
  kVisibility,
  kNodes,
  kTexinfo,
  kFaces,
  kLighting,
  kClipNodes,
  kLeaves,
  kLeafFaces,
  kEdges,
  kSurfaceEdges,
  kModels,
  kLumpCount,
};

inline constexpr int kHeaderSize = 4 + 8 * kLumpCount;
inline constexpr size_t kLumpNameSize = 24;

/// The file's number for each kind of leaf, the strongest first. Any other is empty, -1.
inline constexpr std::array<std::pair<Contents, int>, 14> kContentsCodes{{
    {Contents::Solid, -2},
    {Contents::Sky, -6},
    {Contents::Window, -2},
    {Contents::Grate, -2},
    {Contents::Lava, -5},
    {Contents::Slime, -4},
    {Contents::Water | Contents::CurrentEast, -9},
    {Contents::Water | Contents::CurrentNorth, -10},
    {Contents::Water | Contents::CurrentWest, -11},
    {Contents::Water | Contents::CurrentSouth, -12},
    {Contents::Water | Contents::CurrentUp, -13},
    {Contents::Water | Contents::CurrentDown, -14},
    {Contents::Water, -3},
    {Contents::VisBlocker | Contents::Translucent, -15},
}};

struct StoredLeaf {
  int contents = -2;
  int row = -1;  ///< Where its visibility starts; -1 where it sees everything.
  World::Box box = {};
  Range faces = {};
  std::array<uint8_t, 4> sounds{};
};

struct StoredModel {
  World::Model model;
  int leafCount = 0;  ///< For the world, the number of bits in a row of visibility.
};

/// The file lists one of each pair of opposite planes.
void planeNumber(auto& plane, const auto& field) {
  int pair = plane / 2;
  field(pair);
  if (pair != plane / 2) plane = 2 * std::clamp(pair, -1, 1 << 29);
}

/// The records that are wider in BSP2, or that count light in other units in GoldSrc.
class Layouts {
 public:
  explicit Layouts(const World& world)
      : isWide_(world.version == kBsp2Version), luxelBytes_(world.family == Family::GoldSrc ? 3 : 1) {}

  [[nodiscard]] int luxelBytes() const { return luxelBytes_; }

  void operator()(auto& io, int& number) const { isWide_ ? io.i32(number) : io.u16(number); }

  void operator()(auto& io, std::array<int, 2>& edge) const {
    for (int& vertex : edge) (*this)(io, vertex);
  }

  void operator()(auto& io, Range& range) const { isWide_ ? kRange32(io, range) : kRange16(io, range); }

  void operator()(auto& io, World::Box& box) const {
    if (!isWide_) return kBox(io, box);
    Vec3f min = box.bounds().min().cast<float>();
    Vec3f max = box.bounds().max().cast<float>();
    io.vector(min);
    io.vector(max);
    constexpr float kFarthest = 1e9F;
    if (min.cwiseAbs().sum() + max.cwiseAbs().sum() < kFarthest)
      box = World::Box::around({min.cast<double>(), max.cast<double>()});
  }

  void operator()(auto& io, World::Node& node) const {
    planeNumber(node.plane, [&](int& pair) { io.i32(pair); });
    for (TreeRef& child : node.children) isWide_ ? io.i32(child.code) : io.i16(child.code);
    (*this)(io, node.box);
    (*this)(io, node.faces);
  }

  void operator()(auto& io, World::ClipNode& node) const {
    planeNumber(node.plane, [&](int& pair) { io.i32(pair); });
    for (TreeRef& child : node.children) {
      if (isWide_) {
        io.i32(child.code);
        continue;
      }
      // Engines take all but the last 16 of the negative numbers for nodes.
      int stored = child.code < 0 ? child.code + 0x10000 : child.code;
      io.u16(stored);
      child.code = stored >= 0xFFF0 ? stored - 0x10000 : stored;
    }
  }

  void operator()(auto& io, LitFace& record) const {
    World::Face& face = record.face;
    planeNumber(face.plane, [&](int& pair) { (*this)(io, pair); });
    int side = face.plane % 2;
    (*this)(io, side);
    face.backOfPlane = side != 0;
    face.plane |= side != 0 ? 1 : 0;
    io.i32(face.edges.first);
    (*this)(io, face.edges.count);
    (*this)(io, face.texinfo);
    for (uint8_t& style : record.light.styles) io.u8(style);
    int offset = record.light.firstLuxel < 0 ? -1 : record.light.firstLuxel * luxelBytes_;
    io.i32(offset);
    record.light.firstLuxel = offset < 0 ? -1 : offset / luxelBytes_;
  }

  void operator()(auto& io, StoredLeaf& leaf) const {
    io.i32(leaf.contents);
    io.i32(leaf.row);
    (*this)(io, leaf.box);
    (*this)(io, leaf.faces);
    for (uint8_t& level : leaf.sounds) io.u8(level);
  }

  void operator()(auto& io, StoredModel& record) const {
    io.vector(record.model.min);
    io.vector(record.model.max);
    io.vector(record.model.origin);
    io.i32(record.model.root.code);
    for (TreeRef& hull : record.model.hulls) io.i32(hull.code);
    io.i32(record.leafCount);
    kRange32(io, record.model.faces);
  }

  void operator()(auto& io, Texinfo& texinfo) const {
    kProjection(io, texinfo.texels);
    io.i32(texinfo.texture);
    int isUnlit = texinfo.isLit() ? 0 : 1;
    io.i32(isUnlit);
    if ((isUnlit & 1) != 0) texinfo.flags |= SurfaceFlags::NoLight;
  }

 private:
  bool isWide_;
  int luxelBytes_;
};

}  // namespace mapc::qbsp
