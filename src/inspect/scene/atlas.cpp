#include "inspect/scene/atlas.h"

#include <stb_rect_pack.h>

#include <cmath>
#include <stdexcept>

#include "support/indices.h"

namespace mapc {
namespace {

/// Block compression works on squares of this side.
constexpr int kBlock = 4;
/// The search for a last page's shape ends at this share.
constexpr double kFullEnough = 0.9;

int roundedUp(int length) { return (length + kBlock - 1) / kBlock * kBlock; }

/// Places as many as fit, and returns the page that those need.
Atlas::Page pack(std::vector<stbrp_rect>& rectangles, int width, int height) {
  std::vector<stbrp_node> skyline(width);
  stbrp_context packer;
  stbrp_init_target(&packer, width, height, skyline.data(), width);
  stbrp_pack_rects(&packer, rectangles.data(), countOf(rectangles));
  Atlas::Page page;
  for (const stbrp_rect& each : rectangles) {
    if (each.was_packed == 0) continue;
    page.width = std::max(page.width, roundedUp(each.x + each.w));
    page.height = std::max(page.height, roundedUp(each.y + each.h));
    page.used += int64_t{each.w} * each.h;
  }
  return page;
}

/// The last page may hold little, and what is wasted along its top then depends on its width.
void tighten(std::vector<stbrp_rect>& rectangles, Atlas::Page& page, int side) {
  const auto share = [](const Atlas::Page& each) {
    return static_cast<double>(each.used) / static_cast<double>(each.area());
  };
  const int widest = std::ranges::max(rectangles, {}, &stbrp_rect::w).w;
  for (int width = roundedUp(widest); width <= side && share(page) < kFullEnough;
       width = roundedUp(width * 17 / 16 + 1)) {
    if (int64_t{width} * side < page.used || int64_t{16} * width * width < page.used) continue;
    std::vector<stbrp_rect> trial = rectangles;
    const Atlas::Page tried = pack(trial, width, side);
    if (tried.used == page.used && tried.area() < page.area()) std::tie(rectangles, page) = std::tie(trial, tried);
  }
}

}  // namespace

double Atlas::fill() const {
  double used = 0;
  double area = 0;
  for (const Page& page : pages) {
    used += static_cast<double>(page.used);
    area += static_cast<double>(page.area());
  }
  return pages.empty() ? 0 : used / area;
}

Atlas packAtlas(std::span<const std::array<int, 2>> sizes, int side) {
  Atlas atlas{{}, std::vector<Atlas::Place>(sizes.size())};
  std::vector<stbrp_rect> pending;
  int64_t left = 0;
  for (int i = 0; i < countOf(sizes); ++i) {
    const auto [width, height] = sizes[i];
    if (std::max(width, height) > side) throw std::invalid_argument("a lightmap is larger than its atlas");
    if (width > 0 && height > 0) pending.push_back({i, width, height, 0, 0, 0});
    left += int64_t{width} * height;
  }
  while (!pending.empty()) {
    // What is left may fit a square, which suits other programs better than a strip.
    const int width = std::min(roundedUp(std::max(static_cast<int>(1.1 * std::sqrt(static_cast<double>(left))),
                                                  std::ranges::max(pending, {}, &stbrp_rect::w).w)),
                               side);
    Atlas::Page page = pack(pending, width, side);
    if (page.used == left) tighten(pending, page, side);
    for (const stbrp_rect& each : pending) {
      if (each.was_packed != 0) atlas.places[each.id] = {countOf(atlas.pages), each.x, each.y};
    }
    std::erase_if(pending, [](const stbrp_rect& each) { return each.was_packed != 0; });
    atlas.pages.push_back(page);
    left -= page.used;
  }
  return atlas;
}

}  // namespace mapc
