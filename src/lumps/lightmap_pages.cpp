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
    // Each pass widens the runs whose highest columns are known, in a loop that compilers vectorise.
    Skyline floors = skyline_;
    for (int known = 1; known < width; known = std::min(2 * known, width)) {
      const Skyline narrower = floors;
      const int step = std::min(known, width - known);
      for (int left = 0; left < kPageSide; ++left) floors[left] = std::max(narrower[left], narrower[left + step]);
    }
    std::fill_n(&floors[kPageSide - width], width, kPageSide);
    uint8_t lowest = kPageSide;
    for (int left = 0; left < kPageSide; ++left) lowest = std::min(lowest, floors[left]);
    if (lowest + height > kPageSide) {
      refused_[width] = kPageSide - lowest + 1;
      return false;
    }
    std::fill_n(&skyline_[std::ranges::find(floors, lowest) - floors.begin()], width, lowest + height);
    return true;
  }

 private:
  using Skyline = std::array<uint8_t, kPageSide + kPageSide / 2>;  ///< With room to read past the edge.

  Skyline skyline_{};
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
  std::vector<bool> isLit;
  for (const Texinfo& texinfo : world.texinfos) isLit.push_back(getsLightmap(texinfo, world));
  std::vector<Page> pages;
  for (const World::Face& face : world.faces) {
    if (!isLit[face.texinfo]) continue;
    const auto take = [&](Page& page) { return page.take(face.luxelSpan[0] + 1, face.luxelSpan[1] + 1); };
    if (std::ranges::none_of(pages, take)) take(pages.emplace_back());
  }
  return countOf(pages);
}

}  // namespace mapc
