#pragma once

namespace mapc {

/// Engines that share a file format, and the meanings of their textures and entities.
enum class Family { Source, Quake, GoldSrc };

/// The version of Quake's format with 32-bit numbers: "BSP2".
inline constexpr int kBsp2Version = 0x32505342;

/// Besides the drawn tree, which is the hull of a point.
inline constexpr int kMostClipHulls = 3;
inline constexpr int kHullOpen = 0;
inline constexpr int kHullSolid = 1;

}  // namespace mapc
