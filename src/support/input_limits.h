#pragma once

#include <cstdint>
#include <string_view>

#include "support/diagnostics.h"

// What mapc itself refuses, so that a small file cannot ask for all of a machine. A game's limits are in its Target.
// docs/limits.md gives these to users.
namespace mapc {

/// Of one file, or one part of a package. A BSP's offsets reach no farther.
inline constexpr uint64_t kMostFileBytes = uint64_t{2} << 30;
/// Of a map's source, a material or a script, which take several times as much once parsed.
inline constexpr uint64_t kMostTextBytes = 512 << 20;
/// Of all of a BSP's compressed lumps, or of one packed file.
inline constexpr uint64_t kMostDecompressedBytes = 1 << 30;
/// Of all of a BSP's packed files, once opened.
inline constexpr uint64_t kMostPackedBytes = kMostFileBytes;
/// Of a name in a model, a VPK or a BSP, and of an instance's.
inline constexpr int kLongestName = 1024;

/// Of keys with a value in one entity or block. Setting a key takes a pass over the others.
inline constexpr int kMostKeys = 4096;

/// Of blocks, of instances and of an FGD's includes.
inline constexpr int kDeepestNesting = 64;
/// Of a tree that is built, which takes a call for each level. The sides of one convex shape are a level each.
inline constexpr int kDeepestTree = 2048;
/// Of materials that include or name each other.
inline constexpr int kDeepestPatch = 16;

inline constexpr int kMostInstances = 1 << 16;
/// Of memory, for what instances or prefabs add to a map.
inline constexpr uint64_t kMostPlacedBytes = 128 << 20;
/// What an instance's variables add to one value.
inline constexpr int kMostSubstitutedBytes = 1 << 16;

/// Of faces, and again of props' lightmaps.
inline constexpr uint64_t kMostLuxels = 1 << 25;
/// Of a Quake or GoldSrc BSP that is read. Its PVS takes a bit for each pair.
inline constexpr int kMostReadClusters = 1 << 18;

/// Throws MapError where `count` is over `most`. `what` is plural, such as "bytes of packed files".
void requireAtMost(uint64_t count, uint64_t most, std::string_view what, const SourceRef& source = {},
                   const Diagnostics::Place& place = {});

}  // namespace mapc
