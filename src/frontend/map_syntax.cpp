#include "frontend/map_syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/untidy_text.h"
#include "frontend/entity_keys.h"
#include "frontend/map_scanner.h"
#include "frontend/message_places.h"
#include "frontend/trenchbroom.h"
#include "geometry/winding.h"
#include "support/indices.h"
#include "support/input_limits.h"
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
    try {
      for (int id = 0; !in_.atEnd(); ++id) readEntity(id);
    } catch (const MapError& error) {
      if (error.diagnostic().code == "too-large") throw;
      held_.push_back(error.diagnostic());
    }
    sayHeld();
    if (!hasWorld_) throw MapError("not-a-map", "this is not a map: it has no worldspawn entity", {map_.name});
    if (patches_ > 0)
      diagnostics_.warn("left-out", fmt::format("left out, as only Quake 3 has them: {} x patch", patches_),
                        firstPatch_);
    return std::move(map_);
  }

 private:
  /// Throws the last syntax error, if there is one: what was read round a broken line is not fit to be judged further.
  void sayHeld() {
    const auto last = std::ranges::find(held_.rbegin(), held_.rend(), "syntax", &Diagnostic::code);
    for (const Diagnostic& message : held_) {
      if (last == held_.rend() || &message != &*last) diagnostics_.add(message);
    }
    if (last != held_.rend()) throw MapError(last->code, last->message, last->source, last->place);
  }

  /// Reads a key or a side. Editors give each a line, so after a broken one the next can be found.
  void readLine(char opener, int editorId, const auto& read) {
    const int line = in_.line();
    // A line of another kind means a brace too many or too few, after which every line would seem wrong.
    const bool isExpected = in_.peek() == opener;
    try {
      read();
    } catch (const MapError& error) {
      SourceRef source = error.diagnostic().source;
      source.editorId = editorId;
      skipLine(line);
      // An open quote runs on into the next key.
      if (std::string_view("\"({}").find(in_.peek()) == std::string_view::npos) skipLine(in_.line());
      if (!isExpected || in_.atEnd()) throw MapError(error.diagnostic().code, error.what(), source);
      held_.push_back({Severity::Error, error.diagnostic().code, error.what(), std::move(source)});
      isBroken_ = true;
    }
  }

  void skipLine(int line) {
    while (!in_.atEnd() && in_.line() == line) in_.word();
  }

  /// The place of an entity or a brush is known only at its end.
  void placeHeld(size_t first, const auto& findPlace) {
    for (Diagnostic& message : std::span(held_).subspan(first)) {
      if (!message.place) message.place = findPlace();
    }
  }

  void readEntity(int id) {
    const size_t firstHeld = held_.size();
    MapEntity read{{{}, {map_.name, in_.line(), id}}};
    in_.expect('{', "an entity");
    for (int brushes = 0; !in_.closes(read.entity.source.line, "entity");) {
      if (in_.peek() == '{') {
        read.hasBrushes = true;
        readBrush(brushes++, read.brushes);
      } else {
        readLine('"', id, [&] { readPair(read.entity); });
        requireAtMost(read.entity.pairs.size(), kMostKeys, "or more keys in one entity", read.entity.source);
      }
    }
    const bool hasClass = !read.entity.className().empty();
    if (!hasClass && !isBroken_)
      held_.push_back(
          {Severity::Warning, "no-classname", "entity skipped: it has no class of its own", read.entity.source});
    placeHeld(firstHeld, [&] { return placeOfEntity(read); });
    if (!hasClass) return;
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
      held_.push_back({Severity::Warning,
                       "quote-in-value",
                       fmt::format("{} holds a quote, which games cannot read; it becomes '", key),
                       {map_.name, line, entity.source.editorId}});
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
    const size_t firstHeld = held_.size();
    bool isSound = true;
    for (int side = 0; !in_.closes(brush.line, "brush"); ++side)
      readLine('(', id, [&] { isSound &= readSide(side, isWrapped, brush); });
    placeHeld(firstHeld, [&] { return placeOfBrush(brush); });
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
    std::string name = in_.peek() == '"' ? in_.quoted("a texture") : std::string(in_.word());
    std::ranges::replace(name, '\\', '/');
    side.texture = map_.numberOfTexture(lowerCase(name), side.line, brush.editorId);
    if (!isPrimitive) side.texels = in_.peek() == '[' ? valveProjection() : classicProjection(normal, numbers<5>());
    // Quake 2's contents, flags and value mean nothing here.
    while (in_.isNumberOnLine()) in_.numeral();
    if (const size_t note = in_.restOfLine().find("//TX"); note != std::string_view::npos)
      side.texels = quarkProjection(points, in_.restOfLine().substr(note).starts_with("//TX2"));
    if (!hasPoints && holdsNonFinite(*unread_)) {
      held_.push_back({Severity::Warning, "bad-brush", kNonFinitePoint, {map_.name, brush.line, brush.editorId}});
      return false;
    }
    // Editors write these for a texture that they could not keep aligned. It is then reset, like any that is smeared.
    if (unread_ && holdsNonFinite(*unread_)) {
      side.texels = {};
      unread_.reset();
    }
    for (size_t i = 0; i < 2; ++i) side.luxels[i] = axisOf(side.texels[i].vector().normalized() / kDefaultLuxelSize, 0);

    if (!unread_) return map_.addSide(brush, points, side, diagnostics_);
    held_.push_back(
        {Severity::Error,
         "bad-side",
         fmt::format("side {} has '{:.40}', where a finite number with a decimal point belongs", id, *unread_),
         {map_.name, side.line, brush.editorId}});
    return false;
  }

  MapFile map_;
  MapScanner in_;
  Diagnostics& diagnostics_;
  std::optional<std::string_view> unread_;  ///< The first word of this side that should have been a number.
  std::vector<Diagnostic> held_;            ///< Messages that wait for their places.
  bool isBroken_ = false;
  bool hasWorld_ = false;
  int patches_ = 0;
  SourceRef firstPatch_;
};

}  // namespace

MapFile parseMap(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
  MapFile map = MapParser(plainText(text, file), file, diagnostics).read();
  applyTrenchBroomKeys(map, diagnostics);
  checkDecimalCommas(map, diagnostics);
  return map;
}

}  // namespace mapc
