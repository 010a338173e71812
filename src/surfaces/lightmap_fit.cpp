#include "surfaces/lightmap_fit.h"

#include <algorithm>

#include "world/luxel_extents.h"

namespace mapc {
namespace {

Plane planeAt(const ProjectionAxis& axis, double luxel) {
  const double density = axis.vector().norm();
  return {axis.vector() / density, (luxel - axis.offset) / density};
}

/// Any piece of `span` luxels will do. On luxel lines where that takes no more pieces.
std::optional<double> freeCut(double least, double greatest, double span) {
  const double count = std::ceil((greatest - least) / span - 1e-5);
  if (count <= 1) return std::nullopt;
  // Cutting near the middle keeps the recursion shallow.
  const double before = std::floor(count / 2);
  const double even = least + (greatest - least) * before / count;
  return std::min(std::max(std::round(even), greatest - (count - before) * span), least + before * span);
}

/// Whether the luxel lines fall on numbers that floats hold exactly, so that every engine finds a cut to be on one.
bool isExact(const ProjectionAxis& axis) {
  const Vec3 direction = axis.vector();
  if ((direction.array() != 0).count() != 1) return false;
  const auto isCoarse = [](double number) { return std::fmod(number * 16, 1) == 0; };
  return isCoarse(1 / direction.sum()) && isCoarse(axis.offset / direction.sum());
}

/// A piece may touch `span` luxel steps. A cut that is not on a line costs one of them, as both pieces touch it.
std::optional<double> gridCut(double least, double greatest, double span, bool isOnLines) {
  constexpr double kRounding = 1e-7;
  const double first = std::floor(least + kRounding);
  const double shared = isOnLines ? 0 : 1;
  const double steps = std::ceil(greatest - kRounding) - first - shared;
  const double count = std::ceil(steps / (span - shared));
  if (count <= 1) return std::nullopt;
  return first + std::round(steps * std::floor(count / 2) / count) + shared / 2;
}

}  // namespace

std::optional<Plane> lightmapCut(const Winding& face, const Projection& luxels, const Target& target) {
  for (const ProjectionAxis& axis : luxels) {
    const auto [least, greatest] = distancesTo({axis.vector(), -axis.offset}, face);
    const double span = target.limits.lightmapSpan;
    const std::optional<double> cut = target.geometry.lightmapsFollowTextures
                                          ? gridCut(least, greatest, span, isExact(axis))
                                          : freeCut(least, greatest, span);
    if (cut) return planeAt(axis, *cut);
  }
  return std::nullopt;
}

std::optional<Plane> rescueCut(const Winding& stored, const Texinfo& texinfo, const Target& target) {
  for (size_t axis = 0; axis < 2 && texinfo.isLit(); ++axis) {
    const Range extent = luxelExtent(texinfo.texels[axis], stored);
    // Settling a doubt may take a row.
    const int spare = extent == luxelExtent(texinfo.texels[axis], stored, Arithmetic::Floats) ? 0 : 1;
    if (extent.count + spare > target.limits.lightmapSpan)
      return planeAt(texinfo.luxels[axis], extent.first + extent.count / 2.0 + 0.25);
  }
  return std::nullopt;
}

Texinfo unambiguous(const Texinfo& texinfo, const Winding& stored, const Target& target) {
  Texinfo shifted = texinfo;
  for (size_t axis = 0; axis < 2 && texinfo.isLit(); ++axis) {
    for (const float shift : {0.0F, 0x1p-6F, -0x1p-6F, 0x1p-4F, -0x1p-4F}) {
      const ProjectionAxis tried{texinfo.texels[axis].direction, texinfo.texels[axis].offset + shift};
      const Range extent = luxelExtent(tried, stored);
      if (extent.count > target.limits.lightmapSpan || extent != luxelExtent(tried, stored, Arithmetic::Floats))
        continue;
      shifted.texels[axis] = tried;
      break;
    }
  }
  shifted.luxels = luxelsOfTexels(shifted.texels);
  return shifted;
}

}  // namespace mapc
