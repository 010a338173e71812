#pragma once

#include <array>
#include <cstdint>

#include "pvs/flow_graph.h"

namespace mapc {

/// How to clip a LanePolygon without branches: corner i of the result lies on the way from the old corner from[i]
/// to the old corner to[i], where the plane is crossed. A corner that stays has both the same.
struct ClipRecipe {
  std::array<uint8_t, kPolygonCorners> from{};
  std::array<uint8_t, kPolygonCorners> to{};
  int count = 0;  ///< 0 where the result would have too many corners.
};

/// Indexed by a bit for each corner that stays, below a 1 whose position is the number of corners.
inline constexpr auto kClipRecipes = [] {
  std::array<ClipRecipe, 2 << kPolygonCorners> recipes{};
  for (int corners = 1; corners <= kPolygonCorners; ++corners) {
    for (int staying = 1; staying < 1 << corners; ++staying) {
      ClipRecipe& recipe = recipes[1 << corners | staying];
      int count = 0;
      const auto add = [&](int from, int to) {
        for (int lane = count++; lane < kPolygonCorners; ++lane) {
          recipe.from[lane] = static_cast<uint8_t>(from);
          recipe.to[lane] = static_cast<uint8_t>(to);
        }
      };
      for (int here = 0; here < corners; ++here) {
        const int next = (here + 1) % corners;
        const bool hereStays = (staying >> here & 1) != 0;
        const bool nextStays = (staying >> next & 1) != 0;
        if (hereStays) add(here, here);
        if (hereStays != nextStays) add(hereStays ? here : next, hereStays ? next : here);
      }
      recipe.count = count <= kPolygonCorners ? count : 0;
    }
  }
  return recipes;
}();

/// By a polygon's number of corners, the one that follows each.
inline constexpr auto kNextCorners = [] {
  std::array<std::array<uint8_t, kPolygonCorners>, kPolygonCorners + 1> next{};
  for (int count = 1; count <= kPolygonCorners; ++count) {
    for (int corner = 0; corner + 1 < count; ++corner) next[count][corner] = static_cast<uint8_t>(corner + 1);
  }
  return next;
}();

}  // namespace mapc
