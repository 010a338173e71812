#pragma once

#include <span>
#include <string_view>

#include "world/family.h"
#include "world/flags.h"
#include "world/lighting.h"

namespace mapc {

/// The most of each thing that an engine loads.
struct Limits {
  int planes = 65536;
  int vertices = 65536;
  int edges = 256000;
  int surfaceEdges = 512000;
  int nodes = 65536;
  int leaves = 65536;
  int clusters = 32767;
  int faces = 65536;
  int leafFaces = 65536;
  int leafBrushes = 65536;
  int brushes = 8192;
  int brushSides = 65536;
  int primitives = 32768;
  int primitiveIndices = 65536;
  int texinfos = 12288;
  int textures = 2048;
  int models = 1024;
  int entities = 8192;
  int areas = 256;
  int lights = 8192;
  int ambientSamples = 65535;
  int switchableStyles = 32;
  int textureNameLength = 127;
  int faceCorners = 32;
  int lightmapSpan = 32;  ///< Luxel steps across a face.
  double coordinate = 16384;
};

/// How one game's maps differ from another's. Stages read this and never ask which game it is.
struct Target {
  std::string_view name;
  Family family = Family::Source;
  std::span<const int> appIds = {};  ///< The Steam app ids that its gameinfo.txt may carry.
  int bspVersion = 20;
  bool lumpVersionFirst = false;  ///< The header lists each lump's version before its offset.
  int staticPropVersion = 6;
  int vtfMinorVersion = 4;
  DynamicRange defaultRange = DynamicRange::Low;
  bool escapeSeparatesOutputs = false;  ///< The game reads 0x1B between an output's fields, besides commas.
  bool gratesApart = false;             ///< Grates are a physics solid of their own.
  bool thinSides = false;  ///< Brush sides say whether they are narrow, in what is otherwise half of their bevel field.
  bool faceBrushes = false;  ///< The map lists the brushes behind each face.
  int firstSwitchableStyle = 32;
  Limits limits = {};
};

std::span<const Target> allTargets();
/// Null where there is none.
const Target* findTarget(std::string_view name);
const Target* findTargetOfApp(int appId);

}  // namespace mapc
