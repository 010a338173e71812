// The engines take the faces in order. Each goes on the first page that has room, at the lowest place on its skyline,
// and of those the leftmost. They never try the place that touches the right edge.

#include "lumps/lightmap_pages.h"

#include <algorithm>

#include "support/text.h"

namespace mapc {
namespace {

constexpr int kPageSide = 128;

class Page {
 public:
  bool take(int width, int height) {
    if (width >= kPageSide || height >= refused_[width]) return false;
    int lowest = kPageSide;
    int place = 0;
    for (int left = 0; left + width < kPageSide; ++left) {
      const int floor = *std::max_element(&skyline_[left], &skyline_[left + width]);
      if (floor < lowest) std::tie(lowest, place) = std::pair(floor, left);
    }
    if (lowest + height > kPageSide) {
      refused_[width] = kPageSide - lowest + 1;
      return false;
    }
    std::fill_n(&skyline_[place], width, lowest + height);
    return true;
  }

 private:
  std::array<int, kPageSide> skyline_{};
  std::vector<int> refused_ = std::vector<int>(kPageSide, kPageSide + 1);  ///< Per width, a height that no longer fits.
};

bool getsLightmap(const Texinfo& texinfo, const World& world) {
  const std::string name = lowerCase(world.textures[texinfo.texture].name);
  const bool isDrawnAsWater =
      world.family == Family::GoldSrc && (name.starts_with("water") || name.starts_with("laser"));
  return texinfo.isLit() && !hasAny(texinfo.flags, SurfaceFlags::Warp) && !isDrawnAsWater;
}

}  // namespace

int countLightmapPages(const World& world) {
  std::vector<Page> pages;
  for (const World::Face& face : world.faces) {
    if (!getsLightmap(world.texinfos[face.texinfo], world)) continue;
    const auto take = [&](Page& page) { return page.take(face.luxelSpan[0] + 1, face.luxelSpan[1] + 1); };
    if (std::ranges::none_of(pages, take)) take(pages.emplace_back());
  }
  return countOf(pages);
}

}  // namespace mapc
