#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lumps/fields.h"
#include "lumps/vbsp/fitting_records.h"

// The layout of each record of a Source BSP.
namespace mapc::vbsp {

enum Lump : int {
  kEntities = 0,
  kPlanes = 1,
  kTexdata = 2,
  kVertices = 3,
  kVisibility = 4,
  kNodes = 5,
  kTexinfo = 6,
  kFaces = 7,
  kLighting = 8,
  kOccluders = 9,
  kLeaves = 10,
  kFaceIds = 11,
  kEdges = 12,
  kSurfaceEdges = 13,
  kModels = 14,
  kWorldlights = 15,
  kLeafFaces = 16,
  kLeafBrushes = 17,
  kBrushes = 18,
  kBrushSides = 19,
  kAreas = 20,
  kAreaPortals = 21,
  kFaceBrushRuns = 22,
  kFaceBrushes = 23,
  kDisplacements = 26,
  kOriginalFaces = 27,
  kDisplacementHulls = 28,
  kPhysics = 29,
  kNormals = 30,
  kCornerNormals = 31,
  kDisplacementVertices = 33,
  kDisplacementLuxels = 34,
  kGameLumps = 35,
  kWaters = 36,
  kPrimitives = 37,
  kPrimitiveIndices = 39,
  kPakfile = 40,
  kAreaPortalVertices = 41,
  kCubemaps = 42,
  kTextureNames = 43,
  kTextureNameOffsets = 44,
  kOverlays = 45,
  kLeafWaterDistances = 46,
  kFaceMacroTextures = 47,
  kDisplacementTags = 48,
  kWaterOverlays = 50,
  kLeafAmbientHdr = 51,
  kLeafAmbient = 52,
  kLightingHdr = 53,
  kWorldlightsHdr = 54,
  kAmbientHdr = 55,
  kAmbient = 56,
  kFacesHdr = 58,
  kMapFlags = 59,
  kOverlayFades = 60,
  kOverlayLevels = 61,
  kPhysicsLevel = 62,
  kMultiblends = 63,
  kLumpCount = 64,
};

inline constexpr int kHeaderSize = 8 + 16 * kLumpCount + 4;
inline constexpr int kCompressedGameLump = 1;  ///< A flag.
inline constexpr int kLuxelBytes = 4;
inline constexpr size_t kMostVisibilityBytes = 16 << 20;

/// The lumps that each dynamic range has of its own.
struct LightingLumps {
  Lump faces, luxels, lights, leafAmbient, ambient;
};
inline constexpr std::array<LightingLumps, 2> kLightingLumps{
    LightingLumps{kFaces, kLighting, kWorldlights, kLeafAmbient, kAmbient},
    LightingLumps{kFacesHdr, kLightingHdr, kWorldlightsHdr, kLeafAmbientHdr, kAmbientHdr}};

/// A texture as the file has it: with the number of its name.
struct NamedTexture {
  Texture texture;
  int name = 0;
};

inline constexpr auto kTexture = [](auto& io, NamedTexture& record) {
  io.vector(record.texture.reflectivity);
  io.i32(record.name);
  for (int copy = 0; copy < 2; ++copy) {
    io.i32(record.texture.width);
    io.i32(record.texture.height);
  }
};

inline constexpr auto kTexinfoRecord = [](auto& io, Texinfo& texinfo) {
  for (Projection* projection : {&texinfo.texels, &texinfo.luxels}) {
    kProjection(io, *projection);
  }
  io.u32(texinfo.flags);
  io.i32(texinfo.texture);
};

inline constexpr auto kEdge = [](auto& io, std::array<int, 2>& ends) {
  for (int& vertex : ends) io.u16(vertex);
};

inline constexpr auto kFace = [](auto& io, LitFace& record) {
  World::Face& face = record.face;
  io.u16(face.plane);
  io.u8(face.backOfPlane);
  io.u8(face.onNode);
  io.i32(face.edges.first);
  io.i16(face.edges.count);
  io.i16(face.texinfo);
  io.i16(face.displacement);
  io.i16(face.fogVolume);
  for (uint8_t& style : record.light.styles) io.u8(style);
  int offset = record.light.firstLuxel < 0 ? -1 : record.light.firstLuxel * kLuxelBytes;
  io.i32(offset);
  record.light.firstLuxel = offset < 0 ? -1 : offset / kLuxelBytes;
  io.f32(face.area);
  for (int& least : face.luxelMin) io.i32(least);
  for (int& span : face.luxelSpan) io.i32(span);
  io.i32(face.originalFace);
  int primitives = face.primitives.count | (face.noDynamicShadows ? 0x8000 : 0);
  io.u16(primitives);
  face.primitives.count = primitives & 0x7FFF;
  face.noDynamicShadows = primitives >= 0x8000;
  io.u16(face.primitives.first);
  io.u32(face.smoothingGroups);
};

inline constexpr auto kPrimitive = [](auto& io, World::Primitive& primitive) {
  io.u8(primitive.type);
  io.padding(1);
  kRange16(io, primitive.indices);
  kRange16(io, primitive.vertices);
};

inline constexpr auto kNode = [](auto& io, World::Node& node) {
  io.i32(node.plane);
  for (TreeRef& child : node.children) io.i32(child.code);
  kBox(io, node.box);
  kRange16(io, node.faces);
  io.i16(node.area);
  io.padding(2);
};

inline constexpr auto kLeaf = [](auto& io, World::Leaf& leaf) {
  io.u32(leaf.contents);
  io.i16(leaf.cluster);
  int areaAndFlags = leaf.area | leaf.flags << 9;
  io.u16(areaAndFlags);
  leaf.area = areaAndFlags & 0x1FF;
  leaf.flags = areaAndFlags >> 9;
  kBox(io, leaf.box);
  kRange16(io, leaf.faces);
  kRange16(io, leaf.brushes);
  io.i16(leaf.water);
  io.padding(2);
};

inline constexpr auto kModel = [](auto& io, World::Model& model) {
  io.vector(model.min);
  io.vector(model.max);
  io.vector(model.origin);
  io.i32(model.root.code);
  kRange32(io, model.faces);
};

inline constexpr auto kBrush = [](auto& io, World::Brush& brush) {
  kRange32(io, brush.sides);
  io.u32(brush.contents);
};

inline constexpr auto kBrushSide = [](auto& io, World::BrushSide& side) {
  io.u16(side.plane);
  io.i16(side.texinfo);
  io.i16(side.displacement);
  io.u8(side.bevel);
  io.u8(side.thin);
};

inline constexpr auto kArea = [](auto& io, World::Area& area) {
  io.i32(area.portals.count);
  io.i32(area.portals.first);
};

constexpr auto worldlightRecord(int lumpVersion) {
  return [lumpVersion](auto& io, Light& light) {
    io.vector(light.origin);
    io.vector(light.intensity);
    io.vector(light.direction);
    if (lumpVersion >= 1) io.vector(light.shadowOffset);
    io.i32(light.cluster);
    io.i32(light.kind);
    io.i32(light.style);
    for (float* number : {&light.cosInner, &light.cosOuter, &light.exponent, &light.radius, &light.falloff.constant,
                          &light.falloff.linear, &light.falloff.quadratic}) {
      io.f32(*number);
    }
    if (lumpVersion == 0) light.flags &= ~Light::kCastsEntityShadows;
    io.i32(light.flags);
    io.i32(light.texinfo);
    io.i32(light.owner);
  };
}

inline constexpr auto kLeafAmbientRecord = [](auto& io, Range& samples) {
  io.u16(samples.count);
  io.u16(samples.first);
};

inline constexpr auto kAmbientSample = [](auto& io, AmbientSample& sample) {
  for (Rgbe& colour : sample.cube) {
    for (uint8_t& mantissa : colour.mantissas) io.u8(mantissa);
    io.i8(colour.exponent);
  }
  for (uint8_t& share : sample.position) io.u8(share);
  io.padding(1);
};

/// Calls `visit(lump, version, list, layout)` for each lump that is simply one of the world's lists.
void forEachListLump(auto& world, const auto& visit) {
  visit(kPlanes, 0, world.planes, kPlane);
  visit(kVertices, 0, world.vertices, kVector);
  visit(kNodes, 0, world.nodes, kNode);
  visit(kTexinfo, 0, world.texinfos, kTexinfoRecord);
  visit(kLeaves, 1, world.leaves, kLeaf);
  visit(kFaceIds, 0, world.faceSideIds, kU16);
  visit(kEdges, 0, world.edges, kEdge);
  visit(kSurfaceEdges, 0, world.surfaceEdges, kI32);
  visit(kModels, 0, world.models, kModel);
  visit(kLeafFaces, 0, world.leafFaces, kU16);
  visit(kLeafBrushes, 0, world.leafBrushes, kU16);
  visit(kBrushes, 0, world.brushes, kBrush);
  visit(kBrushSides, 0, world.brushSides, kBrushSide);
  visit(kAreas, 0, world.areas, kArea);
  visit(kAreaPortals, 0, world.areaPortals, kAreaPortal);
  visit(kAreaPortalVertices, 0, world.areaPortalVertices, kVector);
  visit(kWaters, 0, world.waters, kWaterVolume);
  visit(kLeafWaterDistances, 0, world.waterDistances, kU16);
  visit(kCubemaps, 0, world.cubemaps, kCubemap);
  visit(kOverlays, 0, world.overlays, overlayRecord(kMostOverlayFaces));
  visit(kOverlayFades, 0, world.overlayFades, kFloats);
  visit(kOverlayLevels, 0, world.overlayLevels, kBytes);
  visit(kWaterOverlays, 0, world.waterOverlays, overlayRecord(kMostWaterOverlayFaces));
  visit(kDisplacements, 0, world.displacements, kDisplacement);
  visit(kDisplacementVertices, 0, world.displacementVertices, kDisplacementVertex);
  visit(kDisplacementTags, 0, world.displacementTags, kU16);
  visit(kMultiblends, 0, world.multiblends, kFloats);
  visit(kNormals, 0, world.normals, kVector);
  visit(kCornerNormals, 0, world.cornerNormals, kU16);
  visit(kPrimitives, 0, world.primitives, kPrimitive);
  visit(kPrimitiveIndices, 0, world.primitiveIndices, kU16);
}

}  // namespace mapc::vbsp
