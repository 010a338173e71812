#include "lumps/editor_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "world/tree.h"

namespace mapc {
namespace {

/// To a thousandth of a unit, and never with an exponent.
std::array<double, 3> rounded(const Vec3& point) { return placeOf((point * 1000).array().round() / 1000); }

}  // namespace

std::string writePortalFile(const PortalGraph& graph, bool isSigned) {
  std::string text = fmt::format("{}{}\n{}\n", isSigned ? "PRT1\n" : "", graph.clusterCount, graph.portals.size());
  const auto out = std::back_inserter(text);
  for (const Portal& portal : graph.portals) {
    // The points run clockwise as seen from the first cluster.
    fmt::format_to(out, "{} {} {} ", portal.winding.size(), portal.cells[kBack], portal.cells[kFront]);
    for (const Vec3& point : portal.winding) fmt::format_to(out, "({} ) ", fmt::join(rounded(point), " "));
    text += '\n';
  }
  return text;
}

std::string writeLeakFile(std::span<const Vec3> trail) {
  std::string text;
  for (const Vec3& point : trail) text += fmt::format("{}\n", fmt::join(rounded(point), " "));
  return text;
}

std::string writeSegmentFile(std::span<const Vec3> trail) {
  std::string text;
  for (size_t i = 1; i < trail.size(); ++i)
    text += fmt::format("{} - {}\n", fmt::join(rounded(trail[i - 1]), " "), fmt::join(rounded(trail[i]), " "));
  return text;
}

std::string writePointFile(std::span<const Vec3> trail) {
  constexpr double kSpacing = 4;
  std::vector<Vec3> points{trail.front()};
  for (size_t i = 1; i < trail.size(); ++i) {
    const Vec3 way = trail[i] - trail[i - 1];
    const int steps = static_cast<int>(std::ceil(way.norm() / kSpacing));
    for (int step = 1; step <= steps; ++step) points.emplace_back(trail[i - 1] + way * step / steps);
  }
  return writeLeakFile(points);
}

}  // namespace mapc
