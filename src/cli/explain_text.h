#pragma once

#include "pipeline/sight_account.h"
#include "radiosity/light_account.h"

// What `mapc explain` prints.
namespace mapc {

/// A sum that misses the stored luxel by no more than this share explains it.
inline constexpr float kExplained = 0.02F;

/// Without `listsAll`, the faint and the distant are summed up in a line.
void printLightAccount(const World& world, const LuxelAccount& account, bool listsAll);
/// How well the sums of many luxels match the map.
void printAgreement(std::span<const LuxelAccount> accounts);
void printSightAccount(const World& world, const std::array<Vec3, 2>& points, const SightAccount& account);

}  // namespace mapc
