#include "frontend/map_syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/map_scanner.h"
#include "frontend/trenchbroom.h"
#include "geometry/winding.h"
#include "support/indices.h"
#include "support/text.h"

namespace mapc {
namespace {

using Points = std::array<Vec3, 3>;

double scaleOr1(double scale) { return scale == 0 ? 1 : scale; }

/// Quake's own: "shift shift turn scale scale", about the nearest axis.
Projection classicProjection(const Vec3& normal, const std::array<double, 5>& numbers) {
  const auto [shiftS, shiftT, turn, scaleS, scaleT] = numbers;
  const auto [s, t] = paraxialAxes(normal);
  // Right angles must come out exact, or the lightmap gains a row.
  const bool isSquare = std::fmod(turn, 90) == 0;
  const double sine = isSquare ? std::round(std::sin(radians(turn))) : std::sin(radians(turn));
  const double cosine = isSquare ? std::round(std::cos(radians(turn))) : std::cos(radians(turn));
  return {axisOf((cosine * s - sine * t) / scaleOr1(scaleS), shiftS),
          axisOf((sine * s + cosine * t) / scaleOr1(scaleT), shiftT)};
}

/// QuArK's: the three points are the corners of 128 texels each way.
Projection quarkProjection(const Points& points, bool isSwapped) {
  Eigen::Matrix<double, 2, 3> edges;
  edges << (points[isSwapped ? 1 : 2] - points[0]).transpose(), (points[0] - points[isSwapped ? 2 : 1]).transpose();
  const Eigen::Matrix<double, 2, 3> axes = 128 * (edges * edges.transpose()).inverse() * edges;
  return {axisOf(axes.row(0), -axes.row(0).dot(points[0])), axisOf(axes.row(1), -axes.row(1).dot(points[0]))};
}

/// Radiant's brush primitives: a matrix over two axes in the plane, one level and one downhill.
Projection primitiveProjection(const Vec3& normal, const std::array<Vec3, 2>& rows) {
  const Vec3 level = normal.head<2>().norm() < 1e-6 ? Vec3::UnitY() : Vec3::UnitZ().cross(normal).normalized();
  const Vec3 downhill = level.cross(normal);
  const auto axis = [&](const Vec3& row) { return axisOf(row.x() * level + row.y() * downhill, row.z()); };
  return {axis(rows[0]), axis(rows[1])};
}

class MapParser {
 public:
  MapParser(std::string_view text, const std::string& file, Diagnostics& diagnostics)
      : map_{file}, in_(text, file), diagnostics_(diagnostics) {}

  MapFile read() && {
    constexpr std::string_view kGameNote = "// Game: ";
    if (in_.restOfLine().starts_with(kGameNote)) map_.game = in_.restOfLine().substr(kGameNote.size());
    for (int id = 0; !in_.atEnd(); ++id) readEntity(id);
    if (!hasWorld_) throw MapError("not-a-map", "this is not a map: it has no worldspawn entity", {map_.name});
    if (patches_ > 0)
      diagnostics_.warn("left-out", fmt::format("left out, as only Quake 3 has them: {} x patch", patches_),
                        firstPatch_);
    return std::move(map_);
  }

 private:
  void readEntity(int id) {
    MapEntity read{{{}, {map_.name, in_.line(), id}}};
    in_.expect('{', "an entity");
    for (int brushes = 0; !in_.closes(read.entity.source.line, "entity");) {
      if (in_.peek() == '{') {
        read.hasBrushes = true;
        readBrush(brushes++, read.brushes);
      } else {
        readPair(read.entity);
      }
    }
    if (read.entity.className().empty()) {
      diagnostics_.warn("no-classname", "entity skipped: it has no class of its own", read.entity.source);
      return;
    }
    // Pasting from one map into another leaves a second world, which the classic tools merge.
    if (read.entity.is("worldspawn") && std::exchange(hasWorld_, true)) read.entity.set("classname", "func_group");
    map_.entities.push_back(std::move(read));
  }

  void readPair(Entity& entity) {
    const int line = in_.line();
    const std::string key = in_.quoted("a key in quotes, a brush or }");
    if (in_.atEnd() || in_.line() != line) in_.fail(line, "a key on this line has no value, or a quote is not closed");
    std::string value = in_.quoted("a value in quotes");
    if (value.find('"') != std::string::npos) {
      std::ranges::replace(value, '"', '\'');
      diagnostics_.warn("quote-in-value", fmt::format("{} holds a quote, which games cannot read; it becomes '", key),
                        {map_.name, line, entity.source.editorId});
    }
    // To a game, keys that differ in case are two, as a multi_manager's targets may be.
    const auto same = std::ranges::find(entity.pairs, key, &Entity::Pair::key);
    (same == entity.pairs.end() ? entity.pairs.emplace_back(Entity::Pair{key, {}}) : *same).value = std::move(value);
  }

  void readBrush(int id, std::vector<MapBrush>& brushes) {
    MapBrush brush{{}, {}, in_.line(), id};
    in_.expect('{', "a brush");
    const bool isWrapped = in_.peek() != '(' && in_.peek() != '}';
    if (isWrapped) {
      const std::string_view kind = in_.word();
      if (kind.starts_with("patchDef")) {
        if (patches_++ == 0) firstPatch_ = {map_.name, brush.line, id};
        in_.skipBlocks(brush.line);
        return;
      }
      if (kind != "brushDef") in_.fail(in_.line(), fmt::format("'{:.40}' stands where a brush's side belongs", kind));
      in_.expect('{', "the brush's sides");
    }
    bool isSound = true;
    for (int side = 0; !in_.closes(brush.line, "brush"); ++side) isSound &= readSide(side, isWrapped, brush);
    if (isWrapped) in_.expect('}', "the end of the brush");
    if (isSound) brushes.push_back(std::move(brush));
  }

  template <size_t Count>
  std::array<double, Count> numbers() {
    std::array<double, Count> found{};
    for (double& number : found) {
      const std::string_view word = in_.numeral();
      const std::optional<double> parsed = parseNumber(word);
      if (!parsed && !unread_) unread_ = word;
      number = parsed.value_or(0);
    }
    return found;
  }

  Vec3 point() {
    in_.expect('(', "a side's point");
    Vec3 found(numbers<3>().data());
    in_.expect(')', "the end of a point");
    return found;
  }

  /// "[ x y z shift ] [ x y z shift ] turn scale scale", where the axes already hold the turn.
  Projection valveProjection() {
    std::array<std::array<double, 4>, 2> axes{};
    for (std::array<double, 4>& axis : axes) {
      in_.expect('[', "a texture axis");
      axis = numbers<4>();
      in_.expect(']', "the end of a texture axis");
    }
    const auto [turn, scaleS, scaleT] = numbers<3>();
    return {axisOf(Vec3(axes[0].data()) / scaleOr1(scaleS), axes[0][3]),
            axisOf(Vec3(axes[1].data()) / scaleOr1(scaleT), axes[1][3])};
  }

  bool readSide(int id, bool isPrimitive, MapBrush& brush) {
    MapSide side{.plane = {}, .countsInRepeats = isPrimitive, .line = in_.line(), .editorId = id};
    unread_.reset();
    const Points points{point(), point(), point()};
    const bool hasPoints = !unread_;
    if (hasPoints) brush.bounds.extend(boundsOf(points));
    const Vec3 normal = (points[0] - points[1]).cross(points[2] - points[1]).normalized();
    if (isPrimitive) {
      in_.expect('(', "a texture matrix");
      side.texels = primitiveProjection(normal, {point(), point()});
      in_.expect(')', "the end of a texture matrix");
    }
    const std::string name = in_.peek() == '"' ? in_.quoted("a texture") : std::string(in_.word());
    side.texture = map_.numberOfTexture(lowerCase(name), side.line, brush.editorId);
    if (!isPrimitive) side.texels = in_.peek() == '[' ? valveProjection() : classicProjection(normal, numbers<5>());
    // Quake 2's contents, flags and value mean nothing here.
    while (in_.isNumberOnLine()) in_.numeral();
    if (const size_t note = in_.restOfLine().find("//TX"); note != std::string_view::npos)
      side.texels = quarkProjection(points, in_.restOfLine().substr(note).starts_with("//TX2"));
    // Editors write these for a texture that they could not keep aligned. It is then reset, like any that is smeared.
    const std::string odd = lowerCase(unread_.value_or(""));
    if (hasPoints && (odd.find("nan") != std::string::npos || odd.find("inf") != std::string::npos ||
                      odd.find("#ind") != std::string::npos)) {
      side.texels = {};
      unread_.reset();
    }
    for (size_t i = 0; i < 2; ++i) side.luxels[i] = axisOf(side.texels[i].vector().normalized() / kDefaultLuxelSize, 0);

    if (!unread_) return map_.addSide(brush, points, side, diagnostics_);
    diagnostics_.error(
        "bad-side",
        fmt::format("side {} has '{:.40}', where a finite number with a decimal point belongs", id, *unread_),
        {map_.name, side.line, brush.editorId},
        brush.bounds.isEmpty() ? Diagnostics::Place() : placeOf(brush.bounds.center()));
    return false;
  }

  MapFile map_;
  MapScanner in_;
  Diagnostics& diagnostics_;
  std::optional<std::string_view> unread_;  ///< The first word of this side that should have been a number.
  bool hasWorld_ = false;
  int patches_ = 0;
  SourceRef firstPatch_;
};

}  // namespace

MapFile parseMap(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
  MapFile map = MapParser(plainText(text, file), file, diagnostics).read();
  applyTrenchBroomKeys(map, diagnostics);
  return map;
}

}  // namespace mapc
