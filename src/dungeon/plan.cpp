#include "dungeon/plan.h"

#include <algorithm>

#include "world/palette.h"

namespace mapc::dungeon {
namespace {

constexpr int kGreatestWidth = 4096;

constexpr Colour kPaper{16, 16, 20};
constexpr Colour kRock{40, 40, 48};
constexpr Colour kMasonry{96, 92, 96};
constexpr Colour kRoom{232, 224, 204};
constexpr Colour kCorridor{184, 176, 160};
constexpr Colour kCourtyard{168, 208, 240};
constexpr Colour kTerrain{160, 192, 120};
constexpr Colour kStairsDown{240, 144, 32};
constexpr Colour kStairsUp{160, 112, 224};
/// By role, for those that are drawn.
constexpr std::array<Colour, 4> kMarks{{{0, 160, 48}, {208, 24, 24}, {24, 80, 232}, {200, 160, 0}}};

Box widened(const Box& box, int margin) { return {box.min().array() - margin, box.max().array() + margin}; }

class Plan {
 public:
  explicit Plan(const Layout& layout) : area_(layout.area.min() * kCell, layout.area.max() * kCell) {
    while (columns_ * columns_ < layout.floors) ++columns_;
    // The finest scale that shows a wall whole, unless the picture would then be too large.
    const Cell pitch = area_.sizes().array() + kCell;
    while (columns_ * pitch.x() / unitsPerPixel_ > kGreatestWidth) unitsPerPixel_ *= 2;
    const Cell size = (pitch.cwiseProduct(Cell(columns_, (layout.floors + columns_ - 1) / columns_)).array() + kCell) /
                      unitsPerPixel_;
    image_ = {size.x(), size.y(), {}};
    for (int pixel = 0; pixel < size.prod(); ++pixel) image_.rgb.insert(image_.rgb.end(), kPaper.begin(), kPaper.end());
    const Box whole(Point(area_.min().x(), area_.min().y(), 0), Point(area_.max().x(), area_.max().y(), 0));
    for (int depth = 0; depth < layout.floors; ++depth) fill(depth, whole, kRock);
  }

  void fill(int depth, const Box& box, const Colour& colour) {
    const Cell panel = Cell(depth % columns_, depth / columns_).cwiseProduct(area_.sizes() + Cell::Constant(kCell));
    const Cell corner = panel + Cell(box.min().x() - area_.min().x(), area_.max().y() - box.max().y());
    const Cell first = (corner.array() + kCell) / unitsPerPixel_;
    const Cell last = ((corner + box.sizes().head<2>()).array() + kCell - 1) / unitsPerPixel_;
    for (int y = first.y(); y <= last.y(); ++y) {
      for (int x = first.x(); x <= last.x(); ++x)
        std::ranges::copy(colour, &image_.rgb[size_t{3} * (y * image_.width + x)]);
    }
  }

  void draw(int depth, const Space& space, const Colour& colour) {
    fill(depth, widened(space.air(), kWall), kMasonry);
    fill(depth, space.air(), colour);
    for (const Doorway& doorway : space.doorways) {
      // Stairs are on two floors, with one doorway on each.
      if ((doorway.z == space.level) == (depth > space.depth || space.kind != Space::Kind::Stairs))
        fill(depth, space.gapOf(doorway), kCorridor);
    }
  }

  Image take() && { return std::move(image_); }

 private:
  Rect area_;  ///< In units.
  int columns_ = 1;
  int unitsPerPixel_ = 4;
  Image image_{};
};

}  // namespace

Image planOf(const Dungeon& dungeon) {
  Plan plan(dungeon.layout);
  for (const Space& space : dungeon.layout.spaces) {
    if (space.kind == Space::Kind::Stairs) {
      plan.draw(space.depth, space, kStairsDown);
      plan.draw(space.depth + 1, space, kStairsUp);
    } else {
      plan.draw(space.depth, space,
                space.kind == Space::Kind::Corridor ? kCorridor
                : space.isOpenToSky                 ? kCourtyard
                                                    : kRoom);
    }
    if (space.hasTerrain) plan.fill(space.depth, widened(space.air(), -2 * kWall), kTerrain);
  }
  for (const Dungeon::Detail& detail : dungeon.details) {
    for (const Brush& brush : detail.brushes) {
      // Columns and pilasters: not what is overhead or underfoot, and not steps, which span a passage.
      const Point size = brush.bounds().sizes();
      if (size.z() > kPassage / 2 && size.head<2>().maxCoeff() < kPassage / 2)
        plan.fill(detail.depth, brush.bounds(), kMasonry);
    }
  }
  for (const Thing& thing : dungeon.things) {
    if (const auto role = static_cast<size_t>(thing.role); role < kMarks.size())
      plan.fill(thing.depth, widened(Box(thing.origin), 24), kMarks[role]);
  }
  return std::move(plan).take();
}

}  // namespace mapc::dungeon
