#include "dungeon/brush.h"

namespace mapc::dungeon {

Brush Brush::ofBox(const Box& box, Surface surface) {
  return swept({box.corner(Box::BottomLeftFloor), box.corner(Box::BottomRightFloor), box.corner(Box::TopRightFloor),
                box.corner(Box::TopLeftFloor)},
               Point(0, 0, box.sizes().z()), surface);
}

Brush Brush::swept(std::vector<Point> outline, const Point& sweep, Surface surface) {
  std::vector<Point> cap = outline;
  for (Point& corner : cap) corner += sweep;
  return {std::move(outline), std::move(cap), surface};
}

std::array<Point, 3> Brush::cornersOf(int side) const {
  const auto facingAwayFrom = [](const Point& inner, std::array<Point, 3> corners) {
    if (normalOf(corners).dot((inner - corners[0]).cast<double>()) > 0) std::swap(corners[0], corners[2]);
    return corners;
  };
  if (side == 0) return facingAwayFrom(base[0], {cap[0], cap[1], cap[2]});
  if (side == 1) return facingAwayFrom(cap[0], {base[0], base[1], base[2]});
  const size_t next = (side - 1) % base.size();
  return facingAwayFrom(base[side % base.size()], {base[side - 2], base[next], cap[next]});
}

Box Brush::bounds() const {
  Box box;
  for (size_t i = 0; i < base.size(); ++i) box.extend(base[i]).extend(cap[i]);
  return box;
}

Vec3 normalOf(const std::array<Point, 3>& corners) {
  return (corners[0] - corners[1]).cast<double>().cross((corners[2] - corners[1]).cast<double>());
}

}  // namespace mapc::dungeon
